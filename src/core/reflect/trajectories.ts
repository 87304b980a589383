import { extname } from 'node:path';
import * as z from 'zod';
import { count, sha256, tally } from '../base';
import type { Account } from './account/account';
import { redactStrictly, type Place } from './strict-redaction';
import type { DeviationType, Outcome } from './vocabulary';

export const TrajectoryConfig = z.looseObject({
  enabled: z.boolean().default(false),
  /** The newest lines that are kept in each of the two files. */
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

/** An episode's record. Throws when one of the user's patterns is broken or too slow. */
export function trajectoryOf(
  account: Account,
  assessment: Assessment,
  config: TrajectoryConfig,
  project: Place & { name: string },
): Trajectory {
  const texts = [account.skills[0] ?? account.activity, summaryOf(account), ...account.phases, ...assessment.tags];
  const [skill = '', summary = '', ...words] = redactStrictly(texts, config.additional_redact_patterns, project);
  return {
    trajectory_id: trajectoryId(project.name, account.episodeId),
    timestamp: account.startedAt,
    skill,
    completed: account.completed,
    outcome: assessment.outcome,
    duration_ms: account.cost.wallMs,
    tool_call_count: account.cost.calls,
    error_recovery_events: account.roadblocks.filter((each) => each.resolution && each.kind !== 'correction').length,
    user_acceptance: account.acceptance,
    phases_reached: words.slice(0, account.phases.length),
    deviation_type: assessment.deviationType,
    prompt_hash: account.promptHash,
    prompt_summary: config.include_prompt_summary ? summary : '[omitted]',
    redacted: true,
    tags: words.slice(account.phases.length),
  };
}

/** A version 8 UUID made from the episode, so that recording it again replaces its entry. */
export function trajectoryId(projectName: string, episodeId: string): string {
  return sha256(`${projectName} ${episodeId}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-a$4-$5');
}

/** Says what type of task it was from its shape alone, so no word of a prompt can be in it. */
function summaryOf({ activity, files, checkRuns }: Account): string {
  const [kind] =
    tally(files.map((file) => extname(file)).filter((extension) => /^\.[a-z]{1,6}$/.test(extension)))[0] ?? [];
  const scope = files.length > 0 ? ` in ${count(files.length, 'file')}${kind ? `, mostly ${kind}` : ''}` : '';
  return `${TASK_TYPES[activity]}${scope}${checkRuns > 0 ? `, running ${count(checkRuns, 'check')}` : ''}`;
}
