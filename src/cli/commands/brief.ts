import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { LONGEST_ADVICE, LONGEST_TITLE, briefFor, pathWithin, quotation } from '../../core/app';
import { collect, type CliCommand } from '../command';

export const briefCommand: CliCommand<{ file?: string[] }> = {
  usage: 'brief [task...]',
  description: 'give the few warnings that matter for a task',
  addOptions: (command) => command.option('--file <path>', 'a file that the task will touch', collect),
  run({ project, args, options }) {
    const files = options.file?.map((path) => fromWorkingFolder(project.root, path));
    const { markdown, ...briefing } = briefFor({ project }, { task: args.join(' '), files });
    const warnings = briefing.warnings.map(({ source, kind, title, ownTitle, support, action }) => ({
      lessonId: 'lessonId' in source ? source.lessonId : null,
      text: ownTitle
        ? `${title} (${support}). ${action}`
        : `${quotation(title, LONGEST_TITLE)} (${support}). ${quotation(action, LONGEST_ADVICE)}`,
      kind,
    }));
    return { json: { warnings, markdown, data: briefing.data, waiting: briefing.waiting }, text: markdown };
  },
};

/** A path is taken from the working folder when that finds a project file, and otherwise from the project's root. */
function fromWorkingFolder(root: string, path: string): string {
  return (existsSync(path) ? pathWithin(root, realpathSync.native(resolve(path))) : undefined) ?? path;
}
