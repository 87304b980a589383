import * as z from 'zod';
import { checkpoint, groupBy, type Work } from '../../base';
import { DETAILED_COMMITS, isoTime, readChanges, type Commit, type Layout, type RecentCommit } from '../../observe';
import type { Project } from '../../store';
import { Lesson } from '../lesson';
import { findDroppedDependencies } from './dependencies';
import { dependencyLessons } from './dependency-lessons';
import { fileHotspots } from './file-hotspots';
import { CommitFinder } from './finder';
import { decayed } from './git-lesson';
import { Hotspot } from './hotspots';
import { readLines, type History } from './lines';
import { readPresent } from './present';
import { REVERT_INDEX_FILE } from './readded';
import { refixLessons } from './refixes';
import { revertLessons, type RevertLessons } from './reverts';
import { findClaimedReverts, isReverted, tellStories, type Story } from './stories';

/** What the history teaches. It is kept outside the cache, so that it outlasts a git that fails. */
const Mined = z.object({
  /** The newest commit's time. Scores are stored without their decay. */
  newest: z.string(),
  lessons: z.array(Lesson),
  hotspots: z.array(Hotspot),
});
export type Mined = z.infer<typeof Mined>;

export interface Studied {
  history: History;
  finder: CommitFinder;
  stories: Story[];
}

const FILE = 'history/mined.json';
/** The newest commits, whose patches are read. Patches cost far more than messages and file names. */
const PATCHED_COMMITS = 200;
/** The newest reverts, whose patches are read as well. Older ones are judged by messages and file names alone. */
const PATCHED_REVERTS = 100;

/** Reads the files and lines that mining needs, and works out what was reverted. */
export async function studyHistory(project: Project, layout: Layout, commits: Commit[], work: Work): Promise<Studied> {
  const finder = new CommitFinder(commits);
  const claimed = findClaimedReverts(commits, finder);
  await checkpoint(work);
  const involved = claimed.map(({ commit, targets }) => [commit, ...targets]);
  const changes = await readChanges(project, layout, [...commits.slice(-DETAILED_COMMITS), ...involved.flat()], work);
  const lines = await readLines(
    project,
    { layout, changes },
    [...commits.slice(-PATCHED_COMMITS), ...involved.slice(-PATCHED_REVERTS).flat()],
    work,
  );
  const history = { layout, commits, changes, lines };
  return { history, finder, stories: tellStories(history, claimed, finder) };
}

/** Finds the lessons and hotspots of a history, and saves them with the index of reverted lines. */
export async function mineHistory(project: Project, { history, finder, stories }: Studied, work: Work): Promise<Mined> {
  const present = await readPresent(project, history, work);
  const { locate } = present;
  const dropped = await findDroppedDependencies(project, history, history.commits.slice(-DETAILED_COMMITS), work);
  const claimed = new Set(
    stories.flatMap(({ reverts }) => reverts.flatMap(({ commit, claim }) => (claim ? commit : []))),
  );
  // One commit makes one lesson: a stated revert comes first, then a dropped dependency, then a silent undo.
  // A dependency that a revert put back was not being tried.
  const unexplained = dropped.filter(({ addedBy, removedBy }) => !claimed.has(removedBy) && !claimed.has(addedBy));
  const told = stories.filter(
    ({ reverts }) => reverts.length > 1 || !unexplained.some(({ removedBy }) => removedBy === reverts[0].commit),
  );
  const { lessons, reverted } = await revertLessons(project, history, told, locate, work);
  const reverts = stories.flatMap((story) => story.reverts);
  const taken = new Set([
    ...reverts.flatMap(({ commit, targets }) => [commit, ...targets]),
    ...stories.flatMap((story) => story.relandings),
  ]);

  const mined = {
    newest: isoTime(
      history.commits.findLast(({ committedAt }) => committedAt * 1000 <= project.now().getTime())?.committedAt ?? 0,
    ),
    lessons: withDistinctIds([
      ...lessons,
      ...(await dependencyLessons(project, history, unexplained, present, work)),
      ...refixLessons(history, finder, taken, locate),
    ]),
    hotspots: fileHotspots(history, new Set(reverts.map(({ commit }) => commit)), locate),
  };
  saveRevertIndex(project, reverted);
  project.store.writeText(FILE, JSON.stringify(mined));
  return mined;
}

/** What was saved when git was last read. */
export function readMined(project: Project): Mined | undefined {
  return project.store.tryReadJson(FILE, Mined);
}

/** The history's lessons, scored by their age at the last commit or the last conversation, whichever is newer. */
export function scoredLessons({ lessons, newest }: Mined, lastConversation = ''): Lesson[] {
  return lessons.map((lesson) => decayed(lesson, lastConversation > newest ? lastConversation : newest));
}

/** Which commits take a change back, and which stand reverted, by hash. */
export function undosOf(stories: readonly Story[]): Map<string, RecentCommit['undo']> {
  const undos = new Map<string, RecentCommit['undo']>();
  for (const story of stories) {
    for (const { commit, claim, targets } of story.reverts) {
      undos.set(commit.hash, 'reverts');
      if (isReverted(story) && !claim?.partial) for (const { hash } of targets) undos.set(hash, 'reverted');
    }
  }
  return undos;
}

function saveRevertIndex(project: Project, reverted: RevertLessons['reverted']): void {
  const entries = [...groupBy(reverted, ({ path }) => path)].map(([path, group]) => [
    path,
    group.map(({ lessonId, lines, needed }) => ({ lessonId, lines, needed })),
  ]);
  project.store.writeIfChanged(REVERT_INDEX_FILE, JSON.stringify(entries));
}

/** A script can make two commits with one author, second and subject. */
function withDistinctIds(lessons: Lesson[]): Lesson[] {
  return [...groupBy(lessons, ({ id }) => id).values()].flatMap((group) =>
    group.map((lesson, index) => (index === 0 ? lesson : { ...lesson, id: `${lesson.id}-${index + 1}` })),
  );
}
