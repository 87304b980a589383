import type { Commit } from '../../observe/git/commit';
import { readBlobs } from '../../observe/git/objects';
import type { Project } from '../../project/project';
import type { Work } from '../../project/work';
import { sum } from '../../text/collections';
import { count } from '../../text/format';
import { inlineCode } from '../../text/markdown';
import type { Lesson } from '../lesson';
import {
  because,
  gitLesson,
  identityOf,
  phrase,
  isTellable,
  placeOf,
  quoteSubject,
  shortId,
  type GitLessonParts,
} from './git-lesson';
import { isProduct, isRoutine } from './kinds';
import { hashesOf, pathsOf, type History } from './lines';
import type { Locate } from './present';
import type { RevertedLines } from './readded';
import { openingOf, statedReason, withoutNumbers } from './revert-message';
import { SAME_CHANGE, isWarnable, linesNeeded, readSignatures, type Signature } from './signatures';
import { isReverted, lastRevert, type Revert, type Story } from './stories';

export interface RevertLessons {
  lessons: Lesson[];
  /** What to warn of when it comes back, with the file that it was taken from. */
  reverted: (RevertedLines & { path: string })[];
}

/** A signature at its file's present path, with the lines that are there again. */
type Checked = Signature & { back: number[] };

const SLIP =
  /\b(?:accident(?:al(?:ly)?)?|by mistake|mistaken(?:ly)?|not (?:intended|meant)|unintended|wrong branch)\b/i;

/** One landmine for each story, resolved when the change is back or its files are gone. */
export async function revertLessons(
  project: Project,
  history: History,
  stories: readonly Story[],
  locate: Locate,
  work: Work,
): Promise<RevertLessons> {
  const open = stories.filter(isReverted).map(lastRevert);
  const signatures = await readSignatures(project, history, open, work);
  const blobs = open.flatMap(
    ({ commit }) => signatures.get(commit.hash)?.map(({ path }) => locate(path, commit)?.blob ?? '') ?? [],
  );
  const present = await readBlobs(project, blobs, (text) => hashesOf(text.split('\n')), work);

  const result: RevertLessons = { lessons: [], reverted: [] };
  for (const story of stories) {
    const { commit } = lastRevert(story);
    const checked = (signatures.get(commit.hash) ?? []).map(({ path, lines }) => {
      const now = locate(path, commit);
      return { path: now?.path ?? path, lines, back: lines.filter((line) => present.get(now?.blob ?? '')?.has(line)) };
    });
    const parts = describeStory(history, story, checked, locate);
    const lesson = gitLesson(parts);
    result.lessons.push(lesson);
    if (lesson.status !== 'active') continue;
    for (const { path, lines, back } of checked.filter(isWarnable)) {
      const absent = lines.filter((line) => !back.includes(line));
      const needed = linesNeeded(lines.length);
      if (absent.length >= needed) result.reverted.push({ path, lessonId: lesson.id, lines: absent, needed });
    }
  }
  return result;
}

function describeStory(history: History, story: Story, checked: Checked[], locate: Locate): GitLessonParts {
  const revert = lastRevert(story);
  const [first] = story.reverts;
  const touched = filesOf(history, revert);
  // A file that the revert itself deleted is where the change would come back.
  const deleted = new Set(history.changes.get(revert.commit.hash)?.flatMap(({ path, after }) => (after ? [] : path)));
  const remaining = touched.flatMap((path) => locate(path, revert.commit)?.path ?? []);
  const isGone = remaining.length === 0 && touched.some((path) => !deleted.has(path));
  const paths = isGone ? touched : [...remaining, ...touched.filter((path) => deleted.has(path))];
  const reason = story.reverts.map(reasonOf).findLast(Boolean) ?? '';

  // Tests and documentation often come back with another solution, so the code decides where there is any.
  const deciding = checked.some(({ path }) => isProduct(path))
    ? checked.filter(({ path }) => isProduct(path))
    : checked;
  const back = deciding.filter((file) => file.back.length > 0);
  const isBack =
    sum(back.map((file) => file.back.length)) >= SAME_CHANGE * sum(deciding.map((file) => file.lines.length));
  const returned = isBack ? back[0] : undefined;
  const relanding = isReverted(story)
    ? returned && broughtBack(history, revert.commit, returned)
    : story.relandings.at(-1);
  const resolutions = [
    relanding && `It landed again in ${shortId(relanding)}.`,
    returned && `The reverted lines are in ${inlineCode(returned.path)} again.`,
    isGone && 'Its files have since been deleted.',
  ];
  const labelled = (label: string, commits: Commit[]): GitLessonParts['cited'] =>
    commits.map((commit) => [label, commit]);

  return {
    ...wordingOf(story, paths, reason),
    identity: first.targets[0] ? identityOf('reverted', first.targets[0]) : identityOf('revert', first.commit),
    error: reason || null,
    fix: null,
    paths,
    setbacks: story.reverts.map(({ commit }) => commit),
    cited: [
      ...labelled('Landed again', [...story.relandings, ...(relanding ? [relanding] : [])]),
      ...story.reverts.flatMap(({ commit, claim, targets }) => [
        ...labelled('Tried', targets),
        ...labelled(claim ? 'Reverted' : 'Undone', [commit]),
      ]),
      ...labelled('Revert merged', story.merges),
    ],
    weight: weightOf(story, paths, reason),
    resolvedBecause: resolutions.find((each) => typeof each === 'string'),
  };
}

/** The files that both the change and its revert touched, since either may have done other things as well. */
function filesOf(history: History, { commit, targets }: Revert): string[] {
  const [reverted, tried] = [pathsOf(history, commit), pathsOf(history, ...targets)];
  const everything = history.changes.get(commit.hash)?.map(({ path }) => path) ?? [];
  return (
    [reverted.filter((path) => tried.includes(path)), reverted, everything].find((paths) => paths.length > 0) ?? tried
  );
}

function reasonOf({ commit, claim }: Revert): string {
  // A commit that does not announce a revert says in its subject what it is for.
  return statedReason(commit.subject, commit.body) || (claim?.announced ? '' : phrase(commit.subject, 160));
}

function wordingOf(story: Story, paths: string[], reason: string): Pick<Lesson, 'title' | 'rule' | 'failing'> {
  const [{ targets, claim: firstClaim, commit: firstCommit }] = story.reverts;
  const { commit, claim } = lastRevert(story);
  const rest = openingOf(firstCommit.subject)?.rest;
  const quoted = /^["“]/.test(rest ?? '') ? firstClaim?.subjects[0] : undefined;
  const [target] = targets;
  // The subject of a pull request's merge is only its number; the title is the body's first line.
  const tried = target ? (target.parents.length > 1 && target.body.split('\n')[0]) || target.subject : quoted;
  const verb = claim ? (claim.partial ? 'partly reverted' : 'reverted') : 'undone';
  const heading = verb.charAt(0).toUpperCase() + verb.slice(1);
  const when =
    story.reverts.length > 1 && story.relandings.length > 0 ? `${count(story.reverts.length, 'time')}, last in` : 'in';
  const place = placeOf(paths);

  const ending = because(reason);
  const unless = isTellable(reason) ? '' : ' without asking';
  const change = tried && quoteSubject(tried);
  if (tried && change) {
    return {
      title: `${heading}: ${phrase(tried)}`,
      rule: `Do not redo ${claim?.partial ? 'all of ' : ''}${change}${place}${unless}. It was ${verb} ${when} ${shortId(commit)}${ending}`,
      failing: withoutNumbers(tried),
    };
  }
  // "revert: use v3" may name what was undone or what was restored, so the subject stands as it was written.
  const written = phrase(firstCommit.subject).replace(/^revert/, 'Revert');
  const isVague =
    rest !== undefined && (!/\p{L}{3}/u.test(rest) || /^(?:\w+ )?(?:previous|last|that|this)\b/i.test(rest));
  const subject = quoteSubject(commit.subject);
  return {
    title: isVague || !quoteSubject(firstCommit.subject) ? `${heading} a change${place}` : written,
    rule: `Do not bring back what ${shortId(commit)} took out${place}${subject ? ` (${subject})` : ''}${unless}${ending}`,
    failing: withoutNumbers(tried || rest || firstCommit.subject),
  };
}

/** At most 2.5, which is below a mistake seen in three recent conversations. */
function weightOf(story: Story, paths: string[], reason: string): number {
  const { commit, claim, targets } = lastRevert(story);
  const base = (claim ? (reason ? 2 : 1.5) : 1.2) + (story.relandings.length > 0 ? 0.5 : 0);
  const named = { subject: claim?.subjects[0] ?? '' };
  if ([commit, named, ...targets].some(isRoutine) || SLIP.test(`${commit.subject} ${reason}`)) return base * 0.15;
  const inPassing = claim?.announced === false ? 0.7 : 1;
  return base * inPassing * (paths.length > 0 && !paths.some(isProduct) ? 0.35 : 1);
}

function broughtBack({ commits, lines }: History, revert: Commit, { back }: Checked): Commit | undefined {
  const addsThem = ({ hash }: Commit): boolean =>
    lines.get(hash)?.some(({ added }) => back.filter((line) => added.includes(line)).length * 2 > back.length) ?? false;
  return commits.find((commit) => commit.order > revert.order && addsThem(commit));
}
