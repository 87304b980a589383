import { count, runSkillScripts, skillScripts, unique, type Context } from '../../core/app';
import type { Terminal } from '../terminal/terminal';
import { quotedLines, styled } from '../terminal/text';

/** Shows a proposal's companion scripts, and runs them on their fixtures if the person agrees. */
export async function testScripts({ project }: Context, terminal: Terminal, id: string): Promise<void> {
  const context = { project, work: { progress: (message: string) => terminal.print(`${message}…`) } };
  const { tested, files, hash } = skillScripts(context, id);
  const paths = unique([...tested, ...Object.keys(files)]);
  terminal.show(paths.flatMap((path) => ['', styled('bold', path), ...quotedLines(files[path] ?? '')]));
  terminal.print('', styled('yellow', 'They run in a scratch folder, but with your permissions. This is no sandbox.'));
  if ((await terminal.choose(`Run ${count(tested.length, 'script')}, as shown?`, ['yes', 'no'])) !== 'yes') return;
  const results = await terminal.withoutInterruption(() => runSkillScripts(context, { id, hash }));
  for (const { script, failures } of results) {
    terminal.print(failures.length > 0 ? `${script} failed its test.` : `${script} passed its test.`);
  }
}
