import { statSync } from 'node:fs';
import { applyEdits, modify } from 'jsonc-parser';
import * as z from 'zod';
import type { Project } from '../../store';
import { TRAJECTORY_CONFIG, TrajectoryConfig, captureConfig } from '../trajectories';

const STATE = 'trajectories/capture.json';

const CaptureState = z.object({
  /** When capture was turned on. Earlier work is recorded only by reflecting on it. */
  since: z.string(),
  /** The user has been told what capture means. */
  told: z.boolean(),
  /** The end of each episode as it was last recorded, so that one pruned from a file does not come back. */
  recorded: z.record(z.string(), z.string()),
});
export type CaptureState = z.infer<typeof CaptureState>;

export function captureNotice({ store }: Project): string {
  return [
    `Trajectory capture adds a record of each significant episode to ${store.path('trajectories')}.`,
    'A record holds the kind of work, its duration, tool call count, outcome and a generated summary. Prompts are never stored, only their hash.',
    'Paths, secrets and your own patterns are redacted before every write, and nothing is written if that fails.',
    `The files are JSON Lines that you can read at any time. To stop, set "enabled" to false in ${TRAJECTORY_CONFIG} or delete that file.`,
  ].join('\n');
}

/** Turns capture on or off for someone who has seen the notice. The rest of the file, comments included, stays. */
export async function setCapture(project: Project, enabled: boolean): Promise<void> {
  const { store } = project;
  await store.withLock(() => {
    const text = store.readJson(TRAJECTORY_CONFIG, TrajectoryConfig) && store.readText(TRAJECTORY_CONFIG);
    if (enabled) saveCaptureState(project, { since: project.now().toISOString(), told: true, recorded: {} });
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
    saveCaptureState(project, { ...state, told: true });
    return `Trajectory capture is now on.\n${captureNotice(project)}`;
  });
}

/** Call it only while capture is on. */
export function readCaptureState({ store }: Project): CaptureState {
  const since = (): string => statSync(store.path(TRAJECTORY_CONFIG)).mtime.toISOString();
  return store.tryReadJson(STATE, CaptureState) ?? { since: since(), told: false, recorded: {} };
}

export function saveCaptureState({ store }: Project, state: CaptureState): void {
  store.writeJson(STATE, state);
}
