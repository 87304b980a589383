import { inlineCode, sharedCount, sum, unique } from '../../base';
import { DETAILED_COMMITS, type Commit } from '../../observe';
import { shortId, topicOf } from './git-lesson';
import { isProduct, isProse } from './kinds';
import { pathsOf, type History } from './lines';
import { isManifest } from './manifests';
import type { Locate } from './present';
import { SAME_CHANGE, type Contents, type Signature } from './signatures';
import type { Revert } from './stories';

/** A signature at its file's present path, with what that file holds. */
export type Checked = Signature & { now: Contents };

/** What has become of a reverted change. */
export interface Standing {
  /** Its files that exist today. */
  remaining: string[];
  /** With those that the revert deleted, where the change would come back. */
  paths: string[];
  relanding?: Commit;
  resolvedBecause?: string;
  /** It is resolved because the change is in the code again, rather than because that code is gone. */
  cameBack?: true;
  doubt?: string;
}

/**
 * Holds a revert against the files as they are today, and the commits that came after it. Uncommitted edits do not count,
 * since making the mistake again would otherwise erase its warning. A change that was redone in other files, under
 * another subject, goes unnoticed.
 */
export function standingOf(history: History, revert: Revert, checked: Checked[], locate: Locate): Standing {
  const { commit, targets } = revert;
  const touched = filesOf(history, revert);
  const left = new Map(history.changes.get(commit.hash)?.map(({ path, after }) => [path, after]));
  const today = (paths: string[]): string[] => unique(paths.flatMap((path) => locate(path, commit)?.path ?? []));
  const [remaining, deleted] = [today(touched), touched.filter((path) => left.get(path) === '')];
  const code = codeAmong(touched.filter((path) => !deleted.includes(path)));
  if (code[0] && today(code).length === 0) {
    return { remaining, paths: touched, resolvedBecause: `${inlineCode(code[0])} has since been deleted.` };
  }

  const files = checked.filter(({ path }) => codeAmong(checked.map((each) => each.path)).includes(path));
  const found = (file: Checked, part: 'lines' | 'names' | 'restored'): number[] =>
    file[part].filter((hash) => file.now[part === 'names' ? 'names' : 'lines'].has(hash));
  const total = (part: 'lines' | 'names' | 'restored'): number => sum(files.map((file) => file[part].length));
  /** NaN when the change has no such part, which fails every comparison. */
  const share = (part: 'lines' | 'names' | 'restored'): number =>
    sum(files.map((file) => found(file, part).length)) / total(part);

  const later = history.commits.slice(-DETAILED_COMMITS).filter(({ order }) => order > commit.order);
  const topic = topicOf(targets[0] ?? commit);
  const known = new Set(codeAmong([...touched, ...remaining]));
  const alike = later.find(
    (each) =>
      history.changes.get(each.hash)?.some(({ path }) => known.has(path)) &&
      sharedCount(topic, topicOf(each)) >= Math.max(2, topic.size / 2),
  );
  const returned = share('lines') >= SAME_CHANGE ? files.find((file) => found(file, 'lines').length > 0) : undefined;
  const back = returned ? found(returned, 'lines') : [];
  const relanding = later.find(({ hash }) =>
    history.lines.get(hash)?.some(({ added }) => back.filter((line) => added.includes(line)).length * 2 > back.length),
  );
  const recreated = deleted.find((path) => known.has(path) && remaining.includes(path));
  const hasNames = share('names') >= SAME_CHANGE && (total('names') > 2 || alike !== undefined);
  const isUntouched = touched.every((path) => (locate(path, commit)?.blob ?? '') === left.get(path));
  const isRead = history.lines.has(commit.hash) && later.length < DETAILED_COMMITS;

  const resolutions = [
    relanding && `It landed again in ${shortId(relanding)}.`,
    returned && `The reverted lines are in ${inlineCode(returned.path)} again.`,
    recreated && `${inlineCode(recreated)}, which the revert deleted, exists again.`,
    hasNames && 'It was redone in another form: most of the names that it brought are in its files again.',
    alike && share('restored') === 0 && `It was redone in another form, in ${shortId(alike)}.`,
    total('lines') === 0 && share('restored') === 0 && 'The lines that the revert put back are gone again.',
  ];
  const doubts = [
    commit.tip > 0 && targets.some(({ tip }) => tip === 0) && 'The default branch still has the change.',
    alike && `It may have been redone in another form, in ${shortId(alike)}.`,
    share('names') >= SAME_CHANGE / 2 && 'Some of the names that it brought are in its files again.',
    share('restored') < SAME_CHANGE && 'The code that the revert put back has since been rewritten.',
    (touched.length === 0 || !(isUntouched || isRead)) && 'Forge could not compare it with the code as it is today.',
  ];
  const resolvedBecause = resolutions.find((each) => typeof each === 'string');
  return {
    remaining,
    paths: [...remaining, ...deleted],
    relanding,
    resolvedBecause,
    cameBack: resolvedBecause ? true : undefined,
    doubt: doubts.find((each) => typeof each === 'string'),
  };
}

/** Tests, documentation and manifests outlive a change or come back with another, so code decides where there is any. */
function codeAmong(paths: string[]): string[] {
  const product = paths.filter((path) => isProduct(path) && !isManifest(path));
  return [product, paths.filter((path) => !isProse(path))].find((each) => each.length > 0) ?? paths;
}

/** The files that both the change and its revert touched, since either may have done other things as well. */
function filesOf(history: History, { commit, targets }: Revert): string[] {
  const [reverted, tried] = [pathsOf(history, commit), pathsOf(history, ...targets)];
  const everything = history.changes.get(commit.hash)?.map(({ path }) => path) ?? [];
  return (
    [reverted.filter((path) => tried.includes(path)), reverted, everything].find((paths) => paths.length > 0) ?? tried
  );
}
