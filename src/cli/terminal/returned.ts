import { plainText, returnedLandmines, type Lesson, type Project } from '../../core/app';
import { visible } from './text';

/** A paragraph for each landmine whose change came back, with the two commands that answer it. */
export function askAbout(returned: readonly Lesson[]): string[] {
  return returned.map(({ id, title, error, statusReason = '' }) =>
    [
      `Back in the code: ${plainText(title)}`,
      ...(error ? [`  It was taken out because: ${error}`] : []),
      `  ${statusReason} Agents are not warned of it until you decide.`,
      `  Run "reopen ${id}" to keep warning, or "resolve ${id}" if it is fine now.`,
    ]
      .map(visible)
      .join('\n'),
  );
}

/** Ends a command's text with those that wait. The scan that finds one is often a hook's, which nobody sees. */
export function withReminders(project: Project, { json }: { json?: boolean }, text: string): string {
  return json ? text : [text, ...askAbout(returnedLandmines({ project }))].join('\n\n');
}
