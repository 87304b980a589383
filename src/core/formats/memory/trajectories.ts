import { MalformedFile, compareText, describeCause, hasCode } from '../../base';
import { Trajectory } from '../../reflect';
import { withdrawFrom, withoutLines, type Store } from '../../store';

export const TRAJECTORY_CONFIG = 'trajectory-config.json';
export const SUCCEEDED = 'trajectories/trajectory_samples.jsonl';
export const FAILED = 'trajectories/failed_trajectories.jsonl';

/** Records an entry in place of the episode's earlier one. Each file keeps its newest `maxEntries`. */
export function saveTrajectory(store: Store, entry: Trajectory, maxEntries: number): void {
  const [target, other] = entry.completed && entry.outcome === 'success' ? [SUCCEEDED, FAILED] : [FAILED, SUCCEEDED];
  rewrite(store, target, entry.trajectory_id, (lines) => [...lines, JSON.stringify(entry)].slice(-maxEntries));
  rewrite(store, other, entry.trajectory_id);
}

export function removeTrajectory(store: Store, id: string): void {
  for (const name of [SUCCEEDED, FAILED])
    withdrawFrom(store, name, (text) => withoutLines(text, (line) => line.includes(`"${id}"`)));
}

/** The episodes that did not succeed, newest first. */
export function readFailedTrajectories(store: Store): Trajectory[] {
  return store
    .readLines(FAILED, Trajectory)
    .filter((entry) => entry.redacted)
    .sort((left, right) => compareText(right.timestamp, left.timestamp));
}

/** Runs a redaction, and throws its failure as a {@link MalformedFile} at the line of the user's patterns. */
export function blamingPatterns<T>(store: Store, redact: () => T): T {
  try {
    return redact();
  } catch (error) {
    if (!hasCode(error, 'redaction_failed')) throw error;
    const lines = store.readText(TRAJECTORY_CONFIG)?.split('\n') ?? [];
    const line = lines.findIndex((each) => each.includes('additional_redact_patterns')) + 1;
    throw new MalformedFile({ file: store.path(TRAJECTORY_CONFIG), line, message: describeCause(error) });
  }
}

/** Works on lines of text, so that those which cannot be parsed stay as they are. */
function rewrite(store: Store, name: string, withoutId: string, change = (lines: string[]) => lines): void {
  const before = (store.readText(name) ?? '').split(/\r?\n/).filter(Boolean);
  const after = change(before.filter((line) => !line.includes(`"${withoutId}"`)));
  if (after.join('\n') !== before.join('\n')) store.writeText(name, after.map((line) => `${line}\n`).join(''));
}
