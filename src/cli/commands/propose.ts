import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import {
  ForgeError,
  MAX_QUEUE_BYTES,
  decodeText,
  drainQueue,
  failedGate,
  parseQueue,
  proposeRecords,
  publish,
  readText,
} from '../../core/app';
import type { CliCommand } from '../command';
import { listProposals } from './proposals';

export const proposeCommand: CliCommand = {
  usage: 'propose <file>',
  description: 'queue a JSON array of proposal records (- reads standard input) and run the gates; approves nothing',
  async run({ project, args: [given = ''], work }) {
    const file = given === '-' ? 'standard input' : resolve(given);
    const text = given === '-' ? decodeText(readFileSync(0), file) : readText(file, MAX_QUEUE_BYTES);
    if (text === undefined) throw new ForgeError('not_found', `${file}: it does not exist`);
    const { records, problems } = parseQueue(text, file);
    problems.forEach((problem) => project.store.report(problem));
    await drainQueue(project, work);
    const proposals = await proposeRecords(project, records, basename(file, '.json'), work);
    for (const proposal of proposals) {
      const failure = failedGate(proposal);
      if (failure?.gate === 'input') project.store.report({ file, message: failure.detail });
    }
    if (proposals.length > 0) await publish(project);
    const listed = listProposals(proposals);
    return {
      ...listed,
      text: listed.text || 'Nothing was queued.',
      failed: problems.length > 0 && records.length === 0,
    };
  },
};
