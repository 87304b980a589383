import { extname } from 'node:path';
import { MalformedFile, count, describeCause, hasCode, sha256, tally } from '../../base';
import { withdrawFrom, withoutLines, type Project } from '../../store';
import type { Account } from '../account/account';
import { FAILED, SUCCEEDED, TRAJECTORY_CONFIG, TrajectoryConfig, type Trajectory } from '../trajectories';
import type { DeviationType, Outcome } from '../vocabulary';
import { redactStrictly } from './redact';

/** A minimal entry has the deviation type `unknown` and no tags. */
export interface Assessment {
  outcome: Outcome;
  deviationType: DeviationType | 'unknown';
  tags: string[];
}

const TASK_TYPES: Record<Account['activity'], string> = {
  build: 'Make a change',
  debugging: 'Fix a fault',
  investigation: 'Investigate without changing files',
};

/**
 * Records an episode in place of its earlier entry, if capture is on. The caller holds the store's write lock.
 * Throws {@link MalformedFile}, having written nothing, when the configuration or the redaction fails.
 */
export function recordTrajectory(project: Project, review: Account, assessment: Assessment): void {
  const config = project.store.readJson(TRAJECTORY_CONFIG, TrajectoryConfig);
  if (!config?.enabled) return;
  const [skill = '', summary = '', ...words] = redact(project, config, [
    review.skills[0] ?? review.activity,
    summaryOf(review),
    ...review.phases,
    ...assessment.tags,
  ]);
  const entry: Trajectory = {
    trajectory_id: trajectoryId(project, review.episodeId),
    timestamp: review.startedAt,
    skill,
    completed: review.completed,
    outcome: assessment.outcome,
    duration_ms: review.cost.wallMs,
    tool_call_count: review.cost.calls,
    error_recovery_events: review.roadblocks.filter((each) => each.resolution && each.kind !== 'correction').length,
    user_acceptance: review.acceptance,
    phases_reached: words.slice(0, review.phases.length),
    deviation_type: assessment.deviationType,
    prompt_hash: review.promptHash,
    prompt_summary: config.include_prompt_summary ? summary : '[omitted]',
    redacted: true,
    tags: words.slice(review.phases.length),
  };
  const [target, other] = entry.completed && entry.outcome === 'success' ? [SUCCEEDED, FAILED] : [FAILED, SUCCEEDED];
  rewrite(project, target, entry.trajectory_id, (lines) =>
    [...lines, JSON.stringify(entry)].slice(-config.max_entries),
  );
  rewrite(project, other, entry.trajectory_id);
}

/** The caller holds the store's write lock. */
export function removeTrajectory(project: Project, episodeId: string): void {
  const id = `"${trajectoryId(project, episodeId)}"`;
  for (const name of [SUCCEEDED, FAILED])
    withdrawFrom(project.store, name, (text) => withoutLines(text, (line) => line.includes(id)));
}

/** Like {@link redactStrictly}, with a failure reported against the configuration's file. */
export function redact(project: Project, config: TrajectoryConfig, texts: string[]): string[] {
  try {
    return redactStrictly(texts, config.additional_redact_patterns, project);
  } catch (error) {
    if (!hasCode(error, 'redaction_failed')) throw error;
    const lines = project.store.readText(TRAJECTORY_CONFIG)?.split('\n') ?? [];
    const line = lines.findIndex((each) => each.includes('additional_redact_patterns')) + 1;
    throw new MalformedFile({ file: project.store.path(TRAJECTORY_CONFIG), line, message: describeCause(error) });
  }
}

/** Works on lines of text, so that those which cannot be parsed stay as they are. */
function rewrite({ store }: Project, name: string, withoutId: string, change = (lines: string[]) => lines): void {
  const before = (store.readText(name) ?? '').split(/\r?\n/).filter(Boolean);
  const after = change(before.filter((line) => !line.includes(`"${withoutId}"`)));
  if (after.join('\n') !== before.join('\n')) store.writeText(name, after.map((line) => `${line}\n`).join(''));
}

/** A version 8 UUID made from the episode, so that recording it again replaces its entry. */
function trajectoryId(project: Project, episodeId: string): string {
  return sha256(`${project.name} ${episodeId}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-a$4-$5');
}

/** Says what type of task it was from its shape alone, so no word of a prompt can be in it. */
function summaryOf({ activity, files, checkRuns }: Account): string {
  const [kind] =
    tally(files.map((file) => extname(file)).filter((extension) => /^\.[a-z]{1,6}$/.test(extension)))[0] ?? [];
  const scope = files.length > 0 ? ` in ${count(files.length, 'file')}${kind ? `, mostly ${kind}` : ''}` : '';
  return `${TASK_TYPES[activity]}${scope}${checkRuns > 0 ? `, running ${count(checkRuns, 'check')}` : ''}`;
}
