import { count, jaccard } from '../../base';
import type { Commit } from '../../observe';
import type { Lesson } from '../lesson';
import type { CommitFinder } from './finder';
import { because, gitLesson, identityOf, phrase, placeOf, quoteSubject, shortId, titleOf, topicOf } from './git-lesson';
import { isFix, isProduct } from './kinds';
import { DAY_SECONDS, pathsOf, type History } from './lines';
import type { Locate } from './present';
import { faultOf } from './reasons';
import { citationsIn, withoutNumbers } from './revert-message';

/** Any file is fixed again in the end, so only a fix this soon says that the first fell short. */
const SOON_SECONDS = 30 * DAY_SECONDS;
/** Each further fix adds to the score, which never passes that of a silent undo, because no cure is known. */
const WEIGHT = { base: 0.4, perFix: 0.25, most: 1.2 };
/** The share of their words that makes two subjects alike. Less will do when both name one issue. */
const ALIKE = { alone: 0.3, withIssue: 0.2 };
/** The message blames the commit that it cites. "Follow-up to" alone often means only "related to". */
const BLAME =
  /\b(?:regress\w*|introduced (?:in|by)|caused by|broken? (?:in|by|since)|incomplete|follow-?up)\b|^Fixes: [0-9a-f]{7}/i;
const AGAIN =
  /\b(?:again|really|actually|properly|for real|still|second (?:try|attempt)|take (?:2|two)|another (?:try|attempt)|fix the fix)\b/i;

/** Fixes that had to be fixed again within a month. Commits that a revert already explains are `taken`. */
export function refixLessons(
  history: History,
  finder: CommitFinder,
  taken: ReadonlySet<Commit>,
  locate: Locate,
): Lesson[] {
  const productOf = (commit: Commit): string[] => pathsOf(history, commit).filter(isProduct);
  const fixes = history.commits.filter(
    (commit) => history.changes.has(commit.hash) && isFix(commit) && !taken.has(commit),
  );
  const chains = new Map<Commit, Commit[]>();
  let recent: { commit: Commit; paths: string[] }[] = [];
  for (const commit of fixes) {
    const paths = productOf(commit);
    recent = recent.filter((earlier) => commit.committedAt - earlier.commit.committedAt <= SOON_SECONDS);
    const nearby = recent
      .filter((earlier) => earlier.paths.some((path) => paths.includes(path)))
      .map((earlier) => earlier.commit);
    const blaming = [commit.subject, ...commit.body.split('\n')].filter((line) => BLAME.test(line));
    const blamed = finder.cited(citationsIn(blaming.join('\n')), commit);
    const earlier =
      nearby.findLast((each) => blamed.includes(each)) ??
      nearby.findLast((each) => isSameTrouble(history, each, commit));
    if (earlier) {
      const chain = chains.get(earlier) ?? [earlier];
      chain.push(commit);
      chains.set(earlier, chain).set(commit, chain);
    }
    recent.push({ commit, paths });
  }

  return [...new Set(chains.values())].flatMap(([first, ...later]) => {
    const last = later.at(-1);
    if (!first || !last) return [];
    const shared = productOf(first).filter((path) => later.some((commit) => productOf(commit).includes(path)));
    const paths = shared.flatMap((path) => locate(path, last)?.path ?? []);
    const reason = faultOf(last);
    const more = later.length > 1 ? count(later.length, 'more fix', 'more fixes') : 'a second fix';
    // "Address review comments" does not say what must keep working.
    const { subject } = /\b(?:review|feedback)\b/i.test(last.subject) ? first : last;
    const fix = phrase(subject) ? quoteSubject(subject) : shortId(last);
    return gitLesson({
      identity: identityOf('refix', first),
      title: titleOf(phrase(first.subject), paths, `needed ${more}`),
      rule: `Keep the fix ${fix} working when you change the code${placeOf(paths) || ' around it'}. An earlier fix fell short${because(reason)}`,
      doubt: 'A fix that needed another shows where the code is delicate, but not what to do differently.',
      failing: withoutNumbers(first.subject),
      error: reason || null,
      fix: withoutNumbers(last.subject),
      paths: paths.length > 0 ? paths : shared,
      setbacks: later,
      cited: [['First fix', first], ...later.map((commit): [string, Commit] => ['Fixed again', commit])],
      weight: Math.min(WEIGHT.most, WEIGHT.base + WEIGHT.perFix * later.length),
      resolvedBecause: paths.length === 0 ? 'Its files have since been deleted.' : undefined,
    });
  });
}

/** Two fixes in one file are common. They are one trouble only when two separate signs say so. */
function isSameTrouble({ lines }: History, earlier: Commit, later: Commit): boolean {
  const wrote = lines.get(earlier.hash)?.filter(({ path }) => isProduct(path)) ?? [];
  const rewrites = lines
    .get(later.hash)
    ?.some(({ path, removed }) =>
      wrote.some((file) => file.path === path && removed.some((line) => file.added.includes(line))),
    );
  const likeness = jaccard(topicOf(earlier), topicOf(later));
  const sameIssue = issuesOf(earlier).some((number) => issuesOf(later).includes(number));
  if (rewrites) return likeness >= ALIKE.alone || sameIssue || AGAIN.test(later.subject);
  return (AGAIN.test(later.subject) && likeness >= ALIKE.alone) || (sameIssue && likeness >= ALIKE.withIssue);
}

function issuesOf({ subject, body }: Commit): string[] {
  return [...`${subject}\n${body}`.matchAll(/\bfix(?:e[sd])?:? #(\d+)/gi)].map(([, number = '']) => number);
}
