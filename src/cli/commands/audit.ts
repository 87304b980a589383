import { InvalidArgumentError } from 'commander';
import { auditGuidance, count, listTasks, plainText } from '../../core/app';
import type { CliCommand } from '../command';

export const auditCommand: CliCommand<{ budget?: number }> = {
  usage: 'audit',
  description: 'find what is stale, misleading, ignored, repeated or unread in the instruction files',
  addOptions: (command) => command.option('--budget <tokens>', 'what agents may load at the start', tokensIn),
  async run({ project, options }) {
    const findings = await auditGuidance({ project: { ...project, contextBudget: options.budget } });
    const lines = findings.map(({ file, line, code, message }) => `${file}:${line} ${code}\n  ${message}`);
    const total = findings.length > 0 ? `${count(findings.length, 'finding')}.` : 'The audit found nothing.';
    return { json: findings, text: [...lines, total].join('\n') };
  },
};

export const tasksCommand: CliCommand = {
  usage: 'tasks',
  description: 'list the mistakes that a change to the repository or its settings would cure, each ready for an agent',
  run({ project }) {
    const tasks = listTasks({ project });
    const blocks = tasks.map(({ lessonId, kind, prompt, score }) =>
      [`# ${kind} · ${lessonId}`, prompt, ...(score ? [`Scorecard: ${plainText(score.summary)}`] : [])].join('\n\n'),
    );
    return { json: tasks, text: blocks.join('\n\n') || 'No lesson calls for a task.' };
  },
};

function tokensIn(given: string): number {
  if (/^\d+$/.test(given)) return Number(given);
  throw new InvalidArgumentError('It must be a whole number of tokens.');
}
