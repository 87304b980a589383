import { count, type Work } from '../../base';
import { readBlobs, type Commit } from '../../observe';
import type { Project } from '../../store';
import type { Lesson } from '../lesson';
import {
  because,
  gitLesson,
  identityOf,
  isTellable,
  phrase,
  placeOf,
  quoteSubject,
  shortId,
  titleOf,
  type GitLessonParts,
} from './git-lesson';
import { isFix, isProduct, isProse, isRoutine } from './kinds';
import { pathsOf, type History } from './lines';
import type { Locate } from './present';
import type { RevertedLines } from './readded';
import { MEANS, givesNoVerdict, isVague, revertReason } from './reasons';
import { openingOf, withoutNumbers } from './revert-message';
import { NO_CONTENTS, contentsOf, isWarnable, linesNeeded, readSignatures } from './signatures';
import { standingOf, type Standing } from './standing';
import { isReverted, lastRevert, type Revert, type Story } from './stories';

export interface RevertLessons {
  lessons: Lesson[];
  /** What to warn of when it comes back, with the file that it was taken from. */
  reverted: (RevertedLines & { path: string })[];
}

const SLIP =
  /\b(?:accident(?:al(?:ly)?)?|by mistake|mistaken(?:ly)?|not (?:intended|meant)|unintended|wrong branch)\b/i;
/** A revert that calls itself one, and all the more with a reason, is a clearer verdict than a silent undo. */
const WEIGHT = { reasoned: 2, stated: 1.5, silent: 1.2 };
/** A change that came back once is likely to be tried again. */
const RELANDED_BONUS = 0.5;
/** What is left of that for a bot's commit, a version or a slip; in a commit of other work; and for tests, docs or CI alone. */
const SHARE = { chore: 0.15, inPassing: 0.7, noProduct: 0.35 };
const SAYS_HOW = new RegExp(String.raw`^(?:${MEANS}) `, 'i');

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
  const present = await readBlobs(project, blobs, (text) => contentsOf(text.split('\n')), work);

  const result: RevertLessons = { lessons: [], reverted: [] };
  for (const story of stories) {
    const { commit } = lastRevert(story);
    const checked = (signatures.get(commit.hash) ?? []).map((signature) => {
      const file = locate(signature.path, commit);
      return { ...signature, path: file?.path ?? signature.path, now: present.get(file?.blob ?? '') ?? NO_CONTENTS };
    });
    const lesson = gitLesson(describeStory(history, story, standingOf(history, lastRevert(story), checked, locate)));
    result.lessons.push(lesson);
    if (lesson.status !== 'active') continue;
    for (const { path, lines, now } of checked.filter(isWarnable)) {
      const absent = lines.filter((line) => !now.lines.has(line));
      const needed = linesNeeded(lines.length);
      if (absent.length >= needed) result.reverted.push({ path, lessonId: lesson.id, lines: absent, needed });
    }
  }
  return result;
}

function describeStory(history: History, story: Story, standing: Standing): GitLessonParts {
  const [first] = story.reverts;
  const { paths, remaining, relanding } = standing;
  const reason =
    story.reverts.map((revert) => revertReason(revert.commit, roleOf(history, revert))).findLast(Boolean) ?? '';
  const landed = isReverted(story) ? undefined : story.relandings.at(-1);
  const labelled = (label: string, commits: Commit[]): GitLessonParts['cited'] =>
    commits.map((commit) => [label, commit]);

  return {
    ...wordingOf(story, remaining, reason),
    doubt: doubtOf(history, lastRevert(story), paths, reason) ?? standing.doubt,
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
    resolvedBecause: landed ? `It landed again in ${shortId(landed)}.` : standing.resolvedBecause,
    cameBack: landed && remaining.length > 0 ? true : standing.cameBack,
  };
}

/** A commit that does not announce a revert is still wholly one when it touches nothing but the change's files. */
function roleOf(history: History, { commit, claim, targets }: Revert): Parameters<typeof revertReason>[1] {
  if (claim?.announced) return 'announced';
  const tried = pathsOf(history, ...targets);
  return tried.length > 0 && pathsOf(history, commit).every((path) => tried.includes(path)) ? 'whole' : 'passing';
}

/** What keeps the commits themselves from showing that the change was a mistake. */
function doubtOf(history: History, revert: Revert, paths: string[], reason: string): string | undefined {
  const { commit, claim } = revert;
  if (!reason) return 'No commit says why it was taken back.';
  if (isVague(reason)) return 'The revert does not say what went wrong.';
  if (isChore(revert, reason)) return 'It takes back a slip or a change of version.';
  if (claim?.partial || roleOf(history, revert) === 'passing')
    return 'The commits do not show which part was at fault.';
  const said = `${commit.subject.replace(/["“].*["”]/, '')} ${commit.body}`;
  if (givesNoVerdict(said)) return 'It may only have been put off, or no longer needed.';
  return paths.length > 0 && paths.every(isProse) ? 'It changed only documentation.' : undefined;
}

function isChore({ commit, claim, targets }: Revert, reason: string): boolean {
  const named = { subject: claim?.subjects[0] ?? '' };
  return [commit, named, ...targets].some(isRoutine) || SLIP.test(`${commit.subject} ${reason || commit.body}`);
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
  const when =
    story.reverts.length > 1 && story.relandings.length > 0 ? `${count(story.reverts.length, 'time')}, last in` : 'in';
  const place = placeOf(paths);

  const unless = isTellable(reason) ? '' : ' without asking';
  const ending = `${verb} ${when} ${shortId(commit)}${because(reason)}`;
  const failing = withoutNumbers(tried || rest || firstCommit.subject);
  const change = tried && phrase(tried);
  if (change) {
    // The subject of a fix names its goal, which is not what went wrong.
    const saysHow = SAYS_HOW.test(change) && !claim?.partial && !(target && isFix(target));
    const act = saysHow
      ? quoteSubject(change.charAt(0).toLowerCase() + change.slice(1))
      : `redo ${claim?.partial ? 'all of ' : ''}${quoteSubject(change)}`;
    return { title: titleOf(change, paths, verb), rule: `Do not ${act}${place}${unless}. It was ${ending}`, failing };
  }
  // "revert: use v3" may name what was undone or what was restored, so only "revert to" is taken at its word.
  const isTelling =
    !tried &&
    rest !== undefined &&
    /\p{L}{3}/u.test(rest) &&
    !/^(?:\w+ ){0,2}(?:previous|last|that|this)\b/i.test(rest);
  const about = isTelling && isTellable(firstCommit.subject) ? phrase(rest) : undefined;
  const kept = /^(?:back )?to (?:using )?(.+)/.exec(about ?? '')?.[1];
  if (kept) {
    const rule = `Keep ${quoteSubject(kept)}${place}. A change away from it was ${ending}`;
    return { title: titleOf(kept, paths, 'restored'), rule, failing };
  }
  const act = about
    ? `undo the revert ${quoteSubject(about)} (${shortId(commit)})`
    : `bring back what ${shortId(commit)} took out`;
  const rule = `Do not ${act}${place}${unless}${because(reason)}`;
  return { title: titleOf(about, paths, about ? 'a revert' : verb), rule, failing };
}

/** At most 2.5, which is below a mistake seen in three recent conversations. */
function weightOf(story: Story, paths: string[], reason: string): number {
  const { claim } = lastRevert(story);
  const base =
    WEIGHT[claim ? (reason ? 'reasoned' : 'stated') : 'silent'] + (story.relandings.length > 0 ? RELANDED_BONUS : 0);
  if (isChore(lastRevert(story), reason)) return base * SHARE.chore;
  const inPassing = claim?.announced === false ? SHARE.inPassing : 1;
  return base * inPassing * (paths.length > 0 && !paths.some(isProduct) ? SHARE.noProduct : 1);
}
