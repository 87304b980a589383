// Holds a lesson against the project as it is today.
import { existsSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isInProject, segmentsOf } from '../../calls/paths';
import { purposeOf } from '../../calls/purpose';
import type { Project } from '../../project/project';
import { readProjectFile, readScripts } from '../../project/scripts';
import { listFolder } from '../../store/files';
import { inlineCode } from '../../text/markdown';
import { remember } from '../../text/remember';
import type { Cure } from './cure';
import { conversationsIn, kindOf, typicalOf, type Change, type Occurrence } from './failure';
import type { Successes } from './foresee';

export interface Checkout {
  /** A file's size. Null when the path is not there, and undefined when it may be generated or lie elsewhere. */
  sizeOf(path: string): number | null | undefined;
  /** The project's own commands at its root, by name, with what they run. */
  scripts: ReadonlyMap<string, string>;
  /** Whether a manifest, a lock file or a page at the root names a tool. Undefined when there are none. */
  names(word: string): boolean | undefined;
}

export const NO_CHECKOUT: Checkout = { sizeOf: () => undefined, scripts: new Map(), names: () => undefined };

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
  const texts = remember(() => {
    const files = listFolder(project.root).filter((entry) => entry.isFile() && DESCRIBES_PROJECT.test(entry.name));
    return files.map(({ name }) => readProjectFile(project, name) ?? '');
  });
  const names = (word: string): boolean | undefined =>
    texts('').length > 0 ? texts('').some((text) => text.includes(word)) : undefined;
  return { sizeOf, scripts: readScripts(project), names };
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

/**
 * The project's own command for a job, as agents have run it with success: its formatter in place of a bare one, or
 * a script that runs the failing command with what that lacks.
 */
export function ownCure(
  group: readonly Occurrence[],
  cure: Cure | undefined,
  { scripts }: Checkout,
  successes: Successes,
): Cure | undefined {
  const runsOf = (name: string): { subject: string; conversationId: string }[] =>
    RUNNERS.flatMap(successes).flatMap(({ marks, conversationId }) => {
      const subject = marks
        .find((mark) => mark.startsWith('does:') && mark.endsWith(` ${name}`))
        ?.slice('does:'.length);
      return subject && !group.some((each) => each.subject === subject) ? [{ subject, conversationId }] : [];
    });
  const { name: kind, fault } = kindOf(group);
  const formats =
    kind === 'format' && cure?.change.kind === 'step' && !scripts.has(cure.change.value.replace(/.* /, ''));
  if (!formats && (cure || fault !== 'setup')) return cure;
  const job = purposeOf(typicalOf(group).subject) ?? '\0';
  const fits = ([name, body]: [string, string]): boolean =>
    formats
      ? purposeOf(name) === 'format' && !/check/.test(name + body)
      : new RegExp(`(?: -- |=\\S+ |env).*\\b${job}\\b`).test(body);
  const [runs = []] = [...scripts]
    .filter(fits)
    .map(([name]) => runsOf(name))
    .sort((left, right) => conversationsIn(right) - conversationsIn(left));
  const [worked, value] = [conversationsIn(runs), runs[0]?.subject];
  if (!value || worked < 2) return cure;
  return cure
    ? { ...cure, change: { kind: 'step', value, text: value } }
    : { change: { kind: 'instead', value, text: value }, cured: [], tried: worked, worked, alone: worked };
}
