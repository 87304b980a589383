import * as z from 'zod';
import { buildId, count, describeError, hasCode, shortHash, type Work } from '../../base';
import { mineHistory, readMined, studyHistory, undosOf, type Mined } from '../../learn';
import {
  MAX_COMMITS,
  describeActivity,
  historyFingerprint,
  observeDiscards,
  readActivity,
  readDiscards,
  readLayout,
  readLog,
  readMoves,
  saveActivity,
  type Activity,
  type HistoryNews,
  type Layout,
} from '../../observe';
import type { Project, Repository } from '../../store';

const ObservedHistory = z.object({
  commits: z.number(),
  /** Changes whenever learning could give another result for the same conversations. */
  revision: z.string(),
  /** Things the user should know, such as that the clone is shallow. */
  notes: z.array(z.string()),
  /** The oldest commit without a parent, by which a moved repository is known again. */
  rootCommit: z.string().optional(),
  /** Git failed, and a note says why. */
  gitFailed: z.boolean().optional(),
});
export type ObservedHistory = z.infer<typeof ObservedHistory>;

export const HISTORY_STATE = 'history/state.json';
const State = ObservedHistory.extend({ fingerprint: z.string(), build: z.string() });

/** Reads what is new in git. It starts no process when nothing changed, and a failure of git becomes a note. */
export async function observeHistory(project: Project, work: Work): Promise<ObservedHistory> {
  const { repository, store } = project;
  let state = store.tryReadJson(HISTORY_STATE, State);
  const notes: string[] = [];
  let gitFailed: true | undefined;
  try {
    if (repository) {
      // Taken before reading, so that a commit made meanwhile is picked up by the next scan.
      const current = { fingerprint: historyFingerprint(repository), build: buildId() };
      const isKnown = state?.fingerprint === current.fingerprint && state.build === current.build;
      const read = isKnown ? undefined : await readHistory(project, repository, work);
      try {
        await observeDiscards(project, repository, { ...current, news: read?.news }, work);
      } finally {
        // Saved last, so that a scan that is killed finds the same news again.
        if (read) {
          saveActivity(project, read.activity);
          store.writeJson(HISTORY_STATE, (state = { ...read.observed, ...current }));
        }
      }
      notes.push(...(state?.notes ?? []));
    } else {
      notes.push('This folder is not a git repository, so Forge learns from conversations only.');
    }
  } catch (error) {
    work.signal?.throwIfAborted();
    if (hasCode(error, 'write_failed', 'read_only_store')) throw error;
    gitFailed = true;
    const kept = state ? ' What Forge learned from it earlier is kept.' : '';
    notes.push(`The git history could not be read. ${describeError(error).replace(/\.?$/, '.')}${kept}`);
  }
  const revision = `${state?.revision} ${readDiscards(project).length}`;
  return { commits: state?.commits ?? 0, revision, notes, rootCommit: state?.rootCommit, gitFailed };
}

/** What the history taught when it was last read. */
export async function minedHistory(
  project: Project,
  { commits }: ObservedHistory,
  work: Work,
): Promise<Mined | undefined> {
  const mined = readMined(project);
  if (mined || commits === 0) return mined;
  // The file was damaged or deleted, which the fingerprint cannot know.
  project.store.remove(HISTORY_STATE);
  await observeHistory(project, work);
  return readMined(project);
}

async function readHistory(
  project: Project,
  repository: Repository,
  work: Work,
): Promise<{ observed: ObservedHistory; activity: Activity; news: HistoryNews }> {
  work.progress?.('Reading the git history');
  const layout = await readLayout(project, repository, work);
  const [{ commits, total }, moves] = await Promise.all([
    readLog(project, layout, work),
    readMoves(project, layout, work),
  ]);
  const studied = await studyHistory(project, layout, commits, work);
  const mined = await mineHistory(project, studied, work);
  const activity = describeActivity({ ...studied.history, moves, undos: undosOf(studied.stories) });
  const earlier = readActivity(project)?.commits ?? [];
  const [before, now] = [new Set(earlier.map(({ hash }) => hash)), new Set(commits.map(({ hash }) => hash))];
  const came = activity.commits
    .filter(({ hash }) => !before.has(hash))
    .flatMap(({ hash }) => studied.history.changes.get(hash) ?? []);
  const went = earlier.filter(({ hash }) => !now.has(hash)).flatMap(({ files }) => files);
  return {
    activity,
    observed: {
      commits: total,
      revision: shortHash(JSON.stringify([activity, mined])),
      notes: notesOn(layout, total),
      rootCommit: layout.shallow.length > 0 ? undefined : commits.find(({ parents }) => parents.length === 0)?.hash,
    },
    news: { hasStash: layout.hasStash, committed: [...came.map(({ path }) => path), ...went.map(([path]) => path)] },
  };
}

function notesOn({ shallow, missing }: Layout, commits: number): string[] {
  const notes: [applies: boolean, note: string][] = [
    [commits === 0, 'This repository has no commits yet.'],
    [commits >= MAX_COMMITS, `Only the newest ${count(MAX_COMMITS, 'commit')} were read.`],
    [
      shallow.length > 0,
      `This is a shallow clone, so Forge sees only ${count(commits, 'commit')}. Run \`git fetch --unshallow\` for the rest.`,
    ],
    [
      missing !== 'nothing',
      `This is a partial clone and Forge fetches nothing, so it reads commit messages${missing === 'trees' ? '' : ' and file names'} but no old file contents.`,
    ],
  ];
  return notes.filter(([applies]) => applies).map(([, note]) => note);
}
