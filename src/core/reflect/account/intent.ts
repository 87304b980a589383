import { posix } from 'node:path';
import { clip, count, inlineCode, oneLine, sharedCount, sum, terms, unique } from '../../base';
import type { Episode, ShippedFile } from '../../observe';
import type { Account, CitedText } from './account';

/** A request to change a named file, such as "update README.md". */
const ASKED_FILE =
  /(?<!(?:not|n't|never|to) )\b(?:update|edit|change|modify|create|rewrite) (?:the )?(?:file )?[`@]?((?:[\w.-]+\/){0,8}[\w-]{2,60}\.[a-z]{1,5})\b(?![\w/(])/gi;
/** Files that follow from any change without being asked for. */
const COMPANION =
  /(?:^|[/._-])(?:tests?|specs?|docs?|changelog|readme|snapshots?|fixtures?|lock|generated)(?:[/._-]|$)|\.(?:md|sum|mod)$/i;
/** Words and paths show a departure from the request only when it is plain. A few more files are usual. */
const LEAST_EXTRA_FILES = 4;
const SHORT_REQUEST = 800;

/** The opening of a request, or the title of the plan that it hands over. */
export function summaryOf(request: string): string {
  const title = /^(?:.{0,100}\n+)?# +(?:plan: *)?(.+)/i.exec(request.trim())?.[1];
  // What follows a fence or a rule was pasted, and is not the request.
  const opening = oneLine(request.split(/```|^\s*---/m)[0] ?? '');
  return clip(oneLine(title ?? (opening || request)), 200);
}

export function describeShipped(
  episode: Episode,
  diff: readonly ShippedFile[],
  files: readonly string[],
  commits: number,
): CitedText {
  if (files.length === 0)
    return {
      text: commits > 0 ? `${count(commits, 'commit')}, whose files are not known.` : 'No file was changed.',
    };
  const ref = episode.merge?.hash ?? episode.commits.at(-1)?.hash;
  if (diff.length === 0)
    return {
      text: `Edited ${listFiles(files)}${commits > 0 ? `; ${count(commits, 'commit')}` : ''}.`,
      ref,
    };
  const lines = `+${sum(diff.map((file) => file.insertions))} −${sum(diff.map((file) => file.deletions))}`;
  return { text: `${count(commits, 'commit')} changed ${listFiles(diff.map(({ path }) => path))} (${lines}).`, ref };
}

/** Where the changes depart from what was stated. It speaks only when the signs are plain, since words and paths match loosely. */
export function compareWithIntent(
  stated: readonly CitedText[],
  discussed: readonly string[],
  files: readonly string[],
  diff: readonly ShippedFile[],
  edited: readonly string[],
): Account['divergences'] {
  if (files.length === 0) return [];
  const divergences: Account['divergences'] = [];
  const names = new Set(files.map((file) => posix.basename(file).toLowerCase()));
  // A plan or a pasted review names many files in passing, so only a short request is held to its word.
  for (const { text, ref } of stated.filter((each) => each.text.length <= SHORT_REQUEST)) {
    const untouched = unique([...text.matchAll(ASKED_FILE)].map(([, path = '']) => path)).filter(
      (path) => !names.has(posix.basename(path).toLowerCase()),
    );
    if (untouched.length > 0 && divergences.length === 0) {
      divergences.push({
        kind: 'dropped',
        text: `A change to ${listFiles(untouched)} was called for, and none was seen.`,
        ref,
      });
    }
  }

  const said = terms([...stated.map(({ text }) => text), ...discussed].join(' '));
  const substantive = files.filter((file) => !COMPANION.test(file));
  const named = substantive.filter((file) => sharedCount(terms(file.replace(/\.\w+$/, '')), said) > 0);
  const areas = new Set(named.map(topFolder));
  const extra = substantive.filter((file) => !areas.has(topFolder(file)));
  if (named.length > 0 && extra.length >= LEAST_EXTRA_FILES && extra.length > substantive.length / 2) {
    divergences.push({
      kind: 'extra',
      text: `Most of the change is in places that nothing stated mentions: ${listFiles(extra)}.`,
    });
  }

  const uncommitted = diff.length > 0 ? edited.filter((file) => !diff.some(({ path }) => path === file)) : [];
  if (uncommitted.length > 0)
    divergences.push({ kind: 'status', text: `Edited, but in no commit: ${listFiles(uncommitted)}.` });
  return divergences;
}

export function listFiles(files: readonly string[], shown = 2): string {
  const names = files.slice(0, shown).map((file) => inlineCode(file));
  if (files.length > shown) return `${names.join(', ')} and ${count(files.length - shown, 'more file')}`;
  return names.join(' and ');
}

function topFolder(file: string): string {
  return posix.dirname(file).split('/').slice(0, 2).join('/');
}
