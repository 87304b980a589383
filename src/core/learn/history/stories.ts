import type { Commit } from '../../observe';
import type { CommitFinder } from './finder';
import { isProduct, isRoutine } from './kinds';
import { pathsOf, type History } from './lines';
import { citationsIn, parseRevert, withoutPrefix, type RevertClaim } from './revert-message';
import { findUndos } from './undos';

/** A commit that takes earlier ones back. */
export interface Revert {
  commit: Commit;
  /** Empty when they could not be found. */
  targets: Commit[];
  /** Absent when its message does not say that it reverts. */
  claim?: RevertClaim;
}

/** One change, through all the times that it was made and taken back. */
export interface Story {
  /** Oldest first; there is at least one. */
  reverts: [Revert, ...Revert[]];
  relandings: Commit[];
  /** Merges of pull requests that held one of the reverts. */
  merges: Commit[];
}

const RELANDING = /\b(?:re-?land|re-?appl(?:y|ies)|re-?introduce|re-?take|re-?do|reinstate)(?:s|d|ed|ing)?\b/i;
/** Work that was meant to be taken out again. */
const TEMPORARY =
  /\b(?:temp|tmp|temporar\w+|debug(?:ging)?|wip|trigger|dummy|banner|do not merge)\b|^(?:fixup|squash)!/i;

/** The commits whose messages say that they revert something, with what they name. */
export function findClaimedReverts(commits: readonly Commit[], finder: CommitFinder): Revert[] {
  return commits.flatMap((commit) => {
    const claim = parseRevert(commit.subject, commit.body);
    // A merge's body repeats the title of what it merges.
    if (!claim || (commit.parents.length > 1 && !claim.announced)) return [];
    const exact = finder.cited({ ...claim, pullRequests: [] }, commit);
    const byNumber = finder.cited(claim, commit);
    const named = claim.subjects.flatMap((subject) => finder.titled(subject, commit) ?? []);
    const parent = claim.previous ? finder.withHash(commit.parents[0]) : undefined;
    const previous = parent?.author === commit.author ? [parent] : [];
    const targets = [exact, byNumber, named, previous].find((found) => found.length > 0) ?? [];
    return claim.certain || targets.length > 0 ? { commit, claim, targets } : [];
  });
}

/** Joins reverts, silent undos and re-landings into one story for each change, oldest first. */
export function tellStories(history: History, claimed: readonly Revert[], finder: CommitFinder): Story[] {
  const claims = new Map(claimed.map((revert) => [revert.commit, revert]));
  const undos = findUndos(history);
  const stories: Story[] = [];
  const ofRevert = new Map<Commit, Story>();
  const ofChange = new Map<Commit, Story>();
  const repeats = new Map<Commit, Story>();

  const reland = (commit: Commit, story: Story): void => {
    story.relandings.push(commit);
    ofChange.set(commit, story);
  };
  const takeBack = (revert: Revert): void => {
    const known = revert.targets.flatMap((target) => ofChange.get(target) ?? [])[0];
    const story = known ?? { reverts: [revert], relandings: [], merges: [] };
    if (known) known.reverts.push(revert);
    else stories.push(story);
    ofRevert.set(revert.commit, story);
    for (const target of revert.targets) {
      ofChange.set(target, story);
      for (const later of finder.namesakes(target))
        if (mayShareFiles(history, target, later)) repeats.set(later, story);
    }
  };
  const relandedBy = (commit: Commit): Story | undefined => {
    const announced = announcedRelandings(commit, finder).map(
      (earlier) => ofChange.get(earlier) ?? ofRevert.get(earlier),
    );
    return [repeats.get(commit), ...announced].find((story) => story && isReverted(story));
  };

  for (const commit of history.commits) {
    const claim = claims.get(commit);
    const undone = undos.get(commit);
    const targets = claim?.targets.length ? claim.targets : undone ? [undone] : [];
    // Reverting a revert lands the change again, unless that revert did other work too, which may be what is meant.
    const restored = targets.map((target) =>
      claims.get(target)?.claim?.announced === false && !claim?.claim?.announced ? undefined : ofRevert.get(target),
    );
    const [first] = restored;
    if (first && restored.every((story) => story !== undefined)) reland(commit, first);
    else if (claim) takeBack({ ...claim, targets });
    else if (commit.parents.length > 1) ofRevert.get(finder.withHash(commit.parents[1]) ?? commit)?.merges.push(commit);
    else {
      const story = stories.length > 0 ? relandedBy(commit) : undefined;
      if (story) reland(commit, story);
      else if (undone && isTellingUndo(history, commit, undone)) takeBack({ commit, targets });
    }
  }
  return stories;
}

/** Whether the last thing that happened to the change is that it was taken back. */
export function isReverted(story: Story): boolean {
  return (story.relandings.at(-1)?.order ?? -1) < lastRevert(story).commit.order;
}

export function lastRevert({ reverts }: Story): Revert {
  return reverts.at(-1) ?? reverts[0];
}

function announcedRelandings(commit: Commit, finder: CommitFinder): Commit[] {
  if (!RELANDING.test(commit.subject) && !RELANDING.test(commit.body)) return [];
  const lines = [commit.subject, ...commit.body.split('\n')].filter(
    (line) => RELANDING.test(line) || /reverted in/i.test(line),
  );
  const title = withoutPrefix(commit.subject)
    .replace(RELANDING, '')
    .replace(/^[\s:]*"?|"(?: \(#\d+\))?$/g, '');
  const named = RELANDING.test(commit.subject) ? finder.titled(title, commit) : undefined;
  return [
    ...finder.cited(
      citationsIn(RELANDING.test(commit.subject) ? `${commit.subject}\n${commit.body}` : lines.join('\n')),
      commit,
    ),
    ...(named ? [named] : []),
  ];
}

function mayShareFiles(history: History, earlier: Commit, later: Commit): boolean {
  const [before, after] = [pathsOf(history, earlier), pathsOf(history, later)];
  return before.length === 0 || after.length === 0 || before.some((path) => after.includes(path));
}

/** Nobody called it a revert, so it must be plain that something was tried in earnest and given up. */
function isTellingUndo(history: History, undo: Commit, undone: Commit): boolean {
  const routine = [undo, undone].some((commit) => isRoutine(commit) || TEMPORARY.test(commit.subject));
  return !routine && pathsOf(history, undo).some(isProduct);
}
