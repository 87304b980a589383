import { MAX_QUEUE_BYTES, proposeFromText } from '../../core/app';
import { readInput, type CliCommand } from '../command';
import { listProposals } from './proposals';

export const proposeCommand: CliCommand = {
  usage: 'propose <file>',
  description: 'queue a JSON array of proposal records (- reads standard input) and run the gates; approves nothing',
  async run({ project, args: [given = ''], work }) {
    const { proposals, isUnreadable } = await proposeFromText({ project, work }, readInput(given, MAX_QUEUE_BYTES));
    const listed = listProposals(proposals);
    return { ...listed, text: listed.text || 'Nothing was queued.', failed: isUnreadable };
  },
};
