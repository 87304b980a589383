import { sum } from '../../base';
import type { Change, Commit } from '../../observe';
import { isBookkeeping } from './kinds';
import { DAY_SECONDS, secondsBetween, type FileLines, type History } from './lines';

/** After this long, taking a change out again is the project moving on. */
const MAX_AGE_SECONDS = 60 * DAY_SECONDS;

/**
 * The commits that take an earlier one back, whatever their messages say, each with the commit that it undoes.
 * Either every file is again exactly what it was, or the changed lines are the earlier ones in reverse.
 */
export function findUndos({ commits, changes, lines }: History): Map<Commit, Commit> {
  const undos = new Map<Commit, Commit>();
  const byEffect = new Map<string, Commit>();
  for (const commit of commits) {
    const files = changes.get(commit.hash)?.filter(({ path }) => !isBookkeeping(path)) ?? [];
    if (files.length === 0) continue;
    const fileLines = lines.get(commit.hash) ?? [];
    const effects = [blobEffect(files), lineEffect(fileLines)];
    const inverses = [
      blobEffect(files.map(({ path, before, after }) => ({ path, before: after, after: before }))),
      lineEffect(fileLines.map(({ path, added, removed }) => ({ path, added: removed, removed: added }))),
    ];
    const undone = inverses.flatMap((effect) => byEffect.get(effect) ?? [])[0];
    const onItsBranch = undone && (undone.tip === 0 || undone.tip === commit.tip);
    if (onItsBranch && secondsBetween(undone, commit) <= MAX_AGE_SECONDS) undos.set(commit, undone);
    for (const effect of effects) if (effect) byEffect.set(effect, commit);
  }
  return undos;
}

/** Empty for a change of mode alone, which is its own inverse. */
function blobEffect(files: readonly Change[]): string {
  return files
    .flatMap(({ path, before, after }) => (before === after ? [] : `${path}\0${before}\0${after}`))
    .join('\0');
}

/** Empty when there are too few lines to be sure that two commits concern the same change. */
function lineEffect(files: readonly FileLines[]): string {
  const changed = files.filter(({ added, removed }) => added.length + removed.length > 0);
  if (sum(changed.map(({ added, removed }) => added.length + removed.length)) < 2) return '';
  return changed.map(({ path, added, removed }) => `${path}\0+${added.toSorted()}\0-${removed.toSorted()}`).join('\0');
}
