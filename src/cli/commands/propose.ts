import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { ForgeError, MAX_QUEUE_BYTES, decodeText, proposeFromText, readText } from '../../core/app';
import type { CliCommand } from '../command';
import { listProposals } from './proposals';

export const proposeCommand: CliCommand = {
  usage: 'propose <file>',
  description: 'queue a JSON array of proposal records (- reads standard input) and run the gates; approves nothing',
  async run({ project, args: [given = ''], work }) {
    const file = given === '-' ? 'standard input' : resolve(given);
    const text = given === '-' ? decodeText(readFileSync(0), file) : readText(file, MAX_QUEUE_BYTES);
    if (text === undefined) throw new ForgeError('not_found', `${file}: it does not exist`);
    const { proposals, isUnreadable } = await proposeFromText({ project, work }, { text, file });
    const listed = listProposals(proposals);
    return { ...listed, text: listed.text || 'Nothing was queued.', failed: isUnreadable };
  },
};
