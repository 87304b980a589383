import { InvalidArgumentError } from 'commander';
import { AUDIT_CODES, auditGuidance, auditLimit, count, listTasks, oneLine, plainText } from '../../core/app';
import { annotateOption, annotation } from '../annotations';
import type { CliCommand } from '../command';

export const auditCommand: CliCommand<{ budget?: number; failOn?: string[]; annotate?: boolean }> = {
  usage: 'audit',
  description: 'find what is stale, misleading, ignored, repeated or unread in the instruction files',
  addOptions: (command) =>
    command
      .option('--budget <tokens>', 'what agents may load at the start', tokensIn)
      .option(
        '--fail-on <codes>',
        'exit with 1 on findings of these codes, with commas between them, or "any"',
        codesIn,
      )
      .addOption(annotateOption()),
  async run({ project, options: { budget, failOn = [], annotate } }) {
    const findings = await auditGuidance({ project: { ...project, contextBudget: budget } });
    const limit = await auditLimit(project);
    if (limit) console.error(oneLine(limit));
    const lines = findings.map(({ file, line, code, message }) =>
      annotate
        ? annotation({ level: failOn.includes(code) ? 'error' : 'warning', code, file, line, message }, project.root)
        : `${file}:${line} ${code}\n  ${message}`,
    );
    const failing = findings.filter(({ code }) => failOn.includes(code)).length;
    const verdict = failing > 0 ? `, of which ${count(failing, 'fails', 'fail')} the audit` : '';
    const total = findings.length > 0 ? `${count(findings.length, 'finding')}${verdict}.` : 'The audit found nothing.';
    return { json: findings, text: [...lines, total].join('\n'), failed: failing > 0 };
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

function codesIn(given: string, earlier: string[] = []): string[] {
  const known: readonly string[] = AUDIT_CODES;
  const codes = given.split(',').flatMap((code) => (code.trim() === 'any' ? known : code.trim()));
  if (codes.every((code) => known.includes(code))) return [...earlier, ...codes];
  throw new InvalidArgumentError(`The codes are ${known.join(', ')}, and "any" stands for them all.`);
}
