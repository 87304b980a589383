// Holds a lesson against the project as it is today.
import { existsSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { holdsWord } from '../../calls/blame';
import { isInProject, segmentsOf } from '../../calls/paths';
import { purposeOf } from '../../calls/purpose';
import { loadedInstructions } from '../../project/instructions';
import type { Project } from '../../project/project';
import { readProjectFile, readScripts } from '../../project/scripts';
import { listFolder } from '../../store/files';
import { groupBy } from '../../text/collections';
import { inlineCode } from '../../text/markdown';
import { remember } from '../../text/remember';
import { sharedCount, terms } from '../../text/terms';
import type { Cure } from './cure';
import { commonest, conversationsIn, kindOf, typicalOf, type Change, type Occurrence } from './failure';
import type { Successes } from './foresee';
import { unseen } from './remedy';

export interface Checkout {
  /** A file's size. Null when the path is not there, and undefined when it may be generated or lie elsewhere. */
  sizeOf(path: string): number | null | undefined;
  /** The project's own commands at its root, by name, with what they run. */
  scripts: ReadonlyMap<string, string>;
  /** The text of the instruction files that agents load. */
  instructions: string;
  /** Whether a manifest, a lock file or a page at the root names a tool. Undefined when there are none. */
  names(word: string): boolean | undefined;
}

export interface Holdings {
  checkout: Checkout;
  successes: Successes;
}

export const NO_CHECKOUT: Checkout = {
  sizeOf: () => undefined,
  scripts: new Map(),
  instructions: '',
  names: () => undefined,
};

/** No agent refuses to read a file that is smaller. */
const SMALL_FILE = 30_000;
const DESCRIBES_PROJECT = /\.(?:md|json|toml|ya?ml|lock|mod|gradle|kts|xml|txt)$|file$/i;
const RUNNERS = ['npm', 'pnpm', 'yarn', 'bun', 'make', 'just', 'mise', 'cargo'];
const SCRIPT = /^(?:(?:npm|pnpm|yarn|bun|mise) run|make|just) ([\w:-]+)/;

export function readCheckout(project: Project): Checkout {
  if (listFolder(project.root).every(({ name }) => name === '.git')) return NO_CHECKOUT;
  const sizeOf = (path: string): number | null | undefined => {
    const [top = '', ...rest] = segmentsOf(path);
    if (!isInProject(path) || /[*<$\0]/.test(path) || (rest.length > 0 && !existsSync(join(project.root, top))))
      return undefined;
    return existsSync(join(project.root, path)) ? statSync(join(project.root, path)).size : null;
  };
  const instructions = ['claude-code', 'codex'].map((agent) => loadedInstructions(project.root, agent)).join('\n\n');
  const texts = remember(() => {
    const files = listFolder(project.root).filter((entry) => entry.isFile() && DESCRIBES_PROJECT.test(entry.name));
    return files.map(({ name }) => readProjectFile(project, name) ?? '');
  });
  const names = (word: string): boolean | undefined =>
    texts('').length > 0 ? texts('').some((text) => text.includes(word)) : undefined;
  return { sizeOf, scripts: readScripts(project), instructions, names };
}

/** Why today's checkout shows that a mistake can no longer be made. */
export function whyOver(group: readonly Occurrence[], { sizeOf, scripts }: Checkout): string | undefined {
  const { kind, name = '', noun, failing, shape } = typicalOf(group);
  const fromRoot = !shape.marks.some((mark) => /^in:(?!\.$)|^word:--?(?:filter|workspace|w|C|cwd|prefix)$/.test(mark));
  if (kind === 'path' && !noun && fromRoot && typeof sizeOf(name) === 'number')
    return `${inlineCode(name)} exists now.`;
  if (kind === 'usage' && fromRoot && scripts.has(name) && SCRIPT.test(failing))
    return `The project has a ${inlineCode(name)} ${noun} now.`;
  const isSmall = (each: Occurrence): boolean =>
    (sizeOf(each.name ?? '') ?? (sizeOf(each.name ?? '') === null ? 0 : SMALL_FILE)) < SMALL_FILE;
  return kind === 'size' && name && group.every(isSmall) ? `${inlineCode(name)} is gone or small now.` : undefined;
}

/** What a cure needs that today's checkout lacks. */
export function whatIsMissing(
  group: readonly Occurrence[],
  { kind, value, text = value }: Change,
  checkout: Checkout,
): string | undefined {
  const namesPath = /^(?:move|directory|edit)$/.test(kind) || (kind === 'replace' && kindOf(group).name === 'path');
  const path = namesPath ? value : /^(?:\.\/|(?:bin|scripts)\/)\S+/.exec(text)?.[0];
  if (path && checkout.sizeOf(posix.normalize(path)) === null) return path;
  const tool = /^(?:npx|bunx|pnpm exec)(?: ([\w-]+)|$)/.exec(text);
  const needed = tool && (tool[1] ?? typicalOf(group).shape.program);
  if (needed && checkout.names(needed === 'tsc' ? 'typescript' : needed) === false) return needed;
  const script = SCRIPT.exec(text)?.[1];
  const atRoot = group.every(({ shape }) => shape.marks.includes('in:.'));
  return script && atRoot && checkout.scripts.size > 0 && !checkout.scripts.has(script) ? script : undefined;
}

/** A cure in the project's own terms: its formatter in place of a bare one, or a script that supplies what the command lacks. */
export function ownCure(group: readonly Occurrence[], cure: Cure | undefined, history: Holdings): Cure | undefined {
  const { name: kind, fault } = kindOf(group);
  if (kind === 'format' && cure?.change.kind === 'step') {
    const value = ownCommand(
      cure.change.value,
      history,
      (name, body) => purposeOf(name) === 'format' && !/check/.test(name + body),
      /--write/,
    );
    return value ? { ...cure, change: { kind: 'step', value, text: value } } : cure;
  }
  const { subject } = typicalOf(group);
  const wraps = new RegExp(`(?: -- |=\\S+ |env).*\\b${purposeOf(subject)}\\b`);
  const value =
    !cure &&
    fault === 'setup' &&
    ownCommand('', history, (name, body) => !subject.endsWith(` ${name}`) && wraps.test(body));
  return value ? unseen({ kind: 'instead', value, text: value }, 0) : cure;
}

/**
 * Of the project's scripts that `fit`, the one that agents ran with most success, or else one that plainly runs the `tool`.
 * None, when the `bare` command is itself one.
 */
export function ownCommand(
  bare: string,
  { checkout: { scripts }, successes }: Holdings,
  fits: (name: string, body: string) => boolean,
  tool?: RegExp,
): string | undefined {
  if (scripts.has(bare.replace(/.* /, ''))) return undefined;
  const names = [...scripts].flatMap(([name, body]) => (fits(name, body) ? name : []));
  const runs = RUNNERS.flatMap(successes).flatMap(({ marks, conversationId }) => {
    const [, runner, name = ''] = /^does:(.*) (\S+)$/m.exec(marks.join('\n')) ?? [];
    return runner && scripts.has(name) ? [{ runner, name, conversationId }] : [];
  });
  const fitting = groupBy(
    runs.filter(({ name }) => names.includes(name)),
    ({ runner, name }) => `${runner} ${name}`,
  );
  const [[best, uses = []] = []] = [...fitting].sort(
    ([, left], [, right]) => conversationsIn(right) - conversationsIn(left),
  );
  if (conversationsIn(uses) > 1) return best;
  const plain = names.find((name) => tool?.test(scripts.get(name) ?? ''));
  const [runner] = commonest(
    runs.flatMap((run) => (/^(?:npm|pnpm|yarn|bun) run$|^(?:pnpm|yarn)$/.test(run.runner) ? run.runner : [])),
    1,
  );
  return plain && runner && `${runner} ${plain}`;
}

/** Why a line in the instruction files would not help, because they say it already or say the opposite. */
export function whyRedundant(
  group: readonly Occurrence[],
  change: Change | undefined,
  fix: string,
  { instructions }: Checkout,
): string | undefined {
  const { kind, name = '' } = typicalOf(group);
  // A list of folders gives only the last names of a path.
  const wrong = [name, posix.dirname(name)].map((path) => path.split('/').slice(-2).join('/'));
  const named =
    kind === 'path' &&
    change &&
    wrong.find(
      (tail) => /[./]\w/.test(tail) && !`/${change.value}`.includes(`/${tail}/`) && holdsWord(instructions, tail),
    );
  if (named)
    return `The instruction files name ${inlineCode(named)}, and that line needs correcting more than a new one.`;
  const plain = (text: string): string => text.replaceAll('=', ' ');
  const typed = plain(change?.text ?? change?.value ?? '');
  // A line that gives the command must also say when, which a mere list of commands does not.
  const wanted = new Set([...terms(fix)].filter((term) => !terms(`run pass ${typed}`).has(term)));
  const says = (text: string): boolean =>
    plain(text).includes(typed) && sharedCount(wanted, terms(text)) >= (typed ? 0.3 : 0.8) * wanted.size;
  return instructions.split(typed ? '\n' : /\n(?=\s*(?:\n|[-*] ))/).some(says)
    ? 'The instruction files say so already.'
    : undefined;
}
