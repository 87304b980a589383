// Which of the scripts, targets and tasks that guidance calls the project does not define.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { escapePattern, groupBy, remember, rememberFor, unique, type Problem } from '../../base';
import { RUNNERS, type RunnerName } from '../../observe';
import type { Survey } from '../instructions/survey';
import { isClaimed } from './claims';
import { findLostTask, namedInCode, type Placed, type Stale } from './losses';

/** What all of a runner's files define, at any depth, since a line seldom says where its command is run. */
interface Definitions {
  files: string[];
  names: string[];
  isOpen: boolean;
}

/** Each name costs a search of the history. */
const MOST_TRACED = 30;

/** None when the project has no file that could define one, or when one is broken. */
export function undefinedAmong(survey: Survey, kind: RunnerName, mentions: Placed[]): Placed[] {
  const { names } = definitionsOf(survey)(kind) ?? { names: ['%'] };
  const defined = new RegExp(`^(?:${names.map((name) => escapePattern(name).replaceAll('%', '.*')).join('|')})$`);
  const isInstalled = (name: string): boolean => existsSync(join(survey.tree.root, 'node_modules/.bin', name));
  return mentions.filter(({ name }) => !defined.test(name) && !isInstalled(name));
}

export async function staleTasks(survey: Survey, kind: RunnerName, mentions: Placed[]): Promise<Stale[]> {
  const { files = [], names = [], isOpen } = definitionsOf(survey)(kind) ?? {};
  // A skill may come from elsewhere, but a task in the project's own instructions is meant to run here.
  const claimed = mentions.filter((each) => kind !== 'tool' && each.file.isStanding && isClaimed(each.file, each));
  // Where names can come from outside, one that the project's code or configuration uses is taken to work.
  const known = await namedInCode(survey.tree, isOpen ? unique(claimed.map(({ name }) => name)) : []);
  const stale: Stale[] = [];
  for (const [index, [name, named]] of [...groupBy(mentions, (mention) => mention.name)].entries()) {
    const loss = index < MOST_TRACED ? await findLostTask(survey.tree, kind, name, files) : undefined;
    const isUnknown = !known.has(name) && (!isOpen || names.length > 0) && !named.some(installsIt);
    const found = loss ? named : named.filter((mention) => isUnknown && claimed.includes(mention));
    stale.push(...found.map((mention) => ({ ...mention, ...loss, successor: twinOf(name, names) ?? loss?.successor })));
  }
  return stale;
}

const definitionsOf = rememberFor(({ tree, listing }: Survey) =>
  remember((kind): Definitions | undefined => {
    const runner = RUNNERS[kind as RunnerName];
    const files = listing.files.filter((path) => runner.files.test(path));
    // A broken manifest deep in the project is some test's fixture.
    const report = ({ file, line, message }: Problem): void => {
      if (!file.includes('/'))
        tree.report({ file: join(tree.root, file), line, message: `${message}, so its tasks are not checked` });
    };
    const read = files.map((path) => {
      const text = tree.read(path);
      return runner.read(text ?? '', path, text === undefined ? undefined : report);
    });
    if (files.length === 0 || read.some((each, index) => !each && !files[index]?.includes('/'))) return undefined;
    const names = unique(read.flatMap((each) => Object.keys(each?.tasks ?? {})));
    return { files, names, isOpen: read.some((each) => each?.isOpen) };
  }),
);

/** The one task that differs only in its punctuation, as `type-check` does from `typecheck`. */
function twinOf(name: string, names: readonly string[]): string | undefined {
  const letters = (each: string): string => each.toLowerCase().replace(/[-_:]/g, '');
  const twins = names.filter((each) => letters(each) === letters(name));
  return twins.length === 1 ? twins[0] : undefined;
}

function installsIt({ name, file }: Placed): boolean {
  return new RegExp(String.raw`(?:install|add) (?:-\S+ )*(?:cargo-)?${name}\b|\bcargo-${name}\b`).test(file.text);
}
