import * as z from 'zod';
import { compareText } from '../base';
import type { Project } from '../store';

export const TRAJECTORY_CONFIG = 'trajectory-config.json';
export const SUCCEEDED = 'trajectories/trajectory_samples.jsonl';
export const FAILED = 'trajectories/failed_trajectories.jsonl';

export const TrajectoryConfig = z.looseObject({
  enabled: z.boolean().default(false),
  max_entries: z.number().int().positive().default(500),
  include_prompt_summary: z.boolean().default(true),
  additional_redact_patterns: z.array(z.string()).default([]),
});
export type TrajectoryConfig = z.infer<typeof TrajectoryConfig>;

/** One episode's record. Other tools leave fields out, so most have a default. */
export const Trajectory = z.looseObject({
  trajectory_id: z.string(),
  timestamp: z.string(),
  skill: z.string(),
  completed: z.boolean().default(false),
  outcome: z.string(),
  duration_ms: z.number().nullish(),
  tool_call_count: z.number().nullish(),
  error_recovery_events: z.number().nullish(),
  user_acceptance: z.string().default('unknown'),
  phases_reached: z.array(z.string()).default([]),
  deviation_type: z.string().default('unknown'),
  prompt_hash: z.string().default(''),
  prompt_summary: z.string().default('[omitted]'),
  redacted: z.boolean().default(false),
  tags: z.array(z.string()).default([]),
});
export type Trajectory = z.infer<typeof Trajectory>;

/** The configuration while capture is on. One that cannot be read counts as off, and is added to the store's problems. */
export function captureConfig({ store }: Project): TrajectoryConfig | undefined {
  const config = store.tryReadJson(TRAJECTORY_CONFIG, TrajectoryConfig);
  return config?.enabled ? config : undefined;
}

/** The latest episodes that did not succeed, newest first, of one skill if it is given. None while capture is off. */
export function recentFailedTrajectories(project: Project, limit: number, skill?: string): Trajectory[] {
  if (!captureConfig(project)) return [];
  return project.store
    .readLines(FAILED, Trajectory)
    .filter((entry) => entry.redacted && (skill === undefined || entry.skill === skill))
    .sort((left, right) => compareText(right.timestamp, left.timestamp))
    .slice(0, limit);
}
