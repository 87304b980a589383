import { statSync } from 'node:fs';
import { applyEdits, modify } from 'jsonc-parser';
import * as z from 'zod';
import { MalformedFile, checkpoint, type Work } from '../../base';
import { TRAJECTORY_CONFIG, blamingPatterns, saveTrajectory } from '../../formats';
import type { Episode } from '../../observe';
import { TrajectoryConfig, outcomeOf, trajectoryOf, type Account, type Assessment } from '../../reflect';
import type { Project } from '../../store';
import type { Context } from '../context';
import { change } from '../publish';
import { readAccount } from './account';
import { reflectedIds } from './episodes';

const STATE = 'trajectories/capture.json';

const CaptureState = z.object({
  /** When capture was turned on. Earlier work is recorded only by reflecting on it. */
  since: z.string(),
  /** The user has been told what capture means. */
  told: z.boolean(),
  /** The end of each episode as it was last recorded, so that one pruned from a file does not come back. */
  recorded: z.record(z.string(), z.string()),
});
type CaptureState = z.infer<typeof CaptureState>;

/** The configuration while capture is on. One that cannot be read counts as off, and is added to the store's problems. */
export function captureConfig({ store }: Project): TrajectoryConfig | undefined {
  const config = store.tryReadJson(TRAJECTORY_CONFIG, TrajectoryConfig);
  return config?.enabled ? config : undefined;
}

export function trajectoryCapture({ project }: Context): { enabled: boolean; notice: string } {
  return { enabled: captureConfig(project) !== undefined, notice: captureNotice(project) };
}

function captureNotice({ store }: Project): string {
  return [
    `Trajectory capture adds a record of each significant episode to ${store.path('trajectories')}.`,
    'A record holds the kind of work, its duration, tool call count, outcome and a generated summary. Prompts are never stored, only their hash.',
    'Paths, secrets and your own patterns are redacted before every write, and nothing is written if that fails.',
    `The files are JSON Lines that you can read at any time. To stop, set "enabled" to false in ${TRAJECTORY_CONFIG} or delete that file.`,
  ].join('\n');
}

/** Turns capture on or off for someone who has seen the notice. The rest of the file, comments included, stays. */
export function setTrajectoryCapture({ project }: Context, enabled: boolean): Promise<void> {
  const { store } = project;
  return change(project, () => {
    const text = store.readJson(TRAJECTORY_CONFIG, TrajectoryConfig) && store.readText(TRAJECTORY_CONFIG);
    if (enabled) store.writeJson(STATE, { since: project.now().toISOString(), told: true, recorded: {} });
    if (text) store.writeText(TRAJECTORY_CONFIG, applyEdits(text, modify(text, ['enabled'], enabled, {})));
    else store.writeJson(TRAJECTORY_CONFIG, TrajectoryConfig.parse({ enabled }));
    if (!enabled) store.removeOwn(STATE);
  });
}

/** The notice, once each time that capture has been turned on by editing its file. */
export async function takeCaptureNotice(project: Project): Promise<string | undefined> {
  const { store } = project;
  if (!store.exists(TRAJECTORY_CONFIG) && !store.exists(STATE)) return undefined;
  return store.withLock(() => {
    if (!captureConfig(project)) return void store.removeOwn(STATE);
    const state = readCaptureState(project);
    if (state.told) return undefined;
    store.writeJson(STATE, { ...state, told: true });
    return `Trajectory capture is now on.\n${captureNotice(project)}`;
  });
}

/** Call it only while capture is on. */
function readCaptureState({ store }: Project): CaptureState {
  const since = (): string => statSync(store.path(TRAJECTORY_CONFIG)).mtime.toISOString();
  return store.tryReadJson(STATE, CaptureState) ?? { since: since(), told: false, recorded: {} };
}

/**
 * Records an episode in place of its earlier entry, if capture is on. The caller holds the store's write lock.
 * Throws {@link MalformedFile}, having written nothing, when the configuration or the redaction fails.
 */
export function recordTrajectory(project: Project, account: Account, assessment: Assessment): void {
  const { store } = project;
  const config = store.readJson(TRAJECTORY_CONFIG, TrajectoryConfig);
  if (!config?.enabled) return;
  const entry = blamingPatterns(store, () => trajectoryOf(account, assessment, config, project));
  saveTrajectory(store, entry, config.max_entries);
}

/** Gives each of the user's significant episodes since capture began an entry, which a later reflection replaces. */
export async function recordMinimalTrajectories(
  project: Project,
  episodes: readonly Episode[],
  work: Work,
): Promise<void> {
  if (!captureConfig(project)) return;
  const { since, recorded } = readCaptureState(project);
  // Commits are dated to the second.
  const fresh = episodes.filter(
    ({ id, own, significant, endedAt }) =>
      own && significant && endedAt >= since.slice(0, 19) && recorded[id] !== endedAt,
  );
  try {
    for (const episode of fresh.toReversed()) {
      const account = await readAccount(project, episode);
      await project.store.withLock(() => {
        if (!captureConfig(project)) return;
        if (!reflectedIds(project).has(episode.id))
          recordTrajectory(project, account, { outcome: outcomeOf(account), deviationType: 'unknown', tags: [] });
        const state = readCaptureState(project);
        project.store.writeJson(STATE, { ...state, recorded: { ...state.recorded, [episode.id]: episode.endedAt } });
      });
      await checkpoint(work);
    }
  } catch (error) {
    // A broken or slow pattern would fail for every episode, so the first failure ends the step.
    if (!(error instanceof MalformedFile)) throw error;
    project.store.report(error.problem);
  }
}
