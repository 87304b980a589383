import * as z from 'zod';
import { groupBy, sum, tally } from '../base';
import { isObjection, isStuck } from '../learn';
import type { Account, Cost } from './account/account';
import type { FixRound } from './dead-ends';
import type { Judgement } from './session';

/** One line of the manifest in which an orchestrating skill logs its subagents. */
export const Dispatch = z.looseObject({
  seq: z.number(),
  status: z.string(),
  task: z.union([z.string(), z.number()]).nullish().catch(undefined),
  input_chars: z.number().nullish(),
  output_chars: z.number().nullish(),
  model_tier: z.string().nullish(),
});
export type Dispatch = z.infer<typeof Dispatch>;

/** What a reflection adds to its episode's signal: numbers and fixed words only, never prose. */
export function metricsOf(
  account: Account,
  judgement: Judgement,
  manifest: readonly Dispatch[],
  rounds: readonly FixRound[],
): Record<string, unknown> {
  const { activity, roadblocks, diagnostics, cost } = account;
  const efficiency = efficiencyOf(cost, manifest);
  return {
    deviation_type: judgement.deviationType,
    repeated_actions: account.repeats.length,
    roadblocks: roadblocks.length,
    check_runs: account.checkRuns,
    review_rounds: roadblocks.filter(isObjection).length,
    stagnation: roadblocks.some(isStuck),
    ...(activity === 'debugging' &&
      diagnostics.length > 0 && { hypotheses: sum(diagnostics.map(({ deadEnds }) => deadEnds.length + 1)) }),
    ...(cost.subagents > 0 && { subagents: cost.subagents }),
    ...tasksIn(manifest),
    ...gateOf(rounds),
    ...(efficiency && { efficiency }),
  };
}

/** A task passed when each of its dispatches completed in the end. */
function tasksIn(manifest: readonly Dispatch[]): Record<string, number> | undefined {
  const latest = [...new Map(manifest.map((each) => [each.seq, each])).values()];
  const ofTasks = latest.filter(({ task, status }) => task != null && status !== 'skipped');
  const tasks = [...groupBy(ofTasks, ({ task }) => String(task)).values()];
  const passed = tasks.filter((dispatches) => dispatches.every(({ status }) => status === 'completed'));
  return tasks.length > 0 ? { tasks: tasks.length, tasks_passed: passed.length } : undefined;
}

/** Only a verifier's table gives severities. A finding that several rounds took up is one finding. */
function gateOf(rounds: readonly FixRound[]): Record<string, unknown> | undefined {
  if (rounds.length === 0) return undefined;
  const verdicts = rounds.flatMap((round) => round.verdicts);
  const findings = [...new Map(verdicts.map((each) => [each.finding, each])).values()];
  const fatal = findings.filter((each) => each.fatal).length;
  return {
    qg_rounds: rounds.length,
    ...(findings.length > 0 && {
      fatals_found: verdicts.filter((each) => each.fatal).length,
      findings_count: findings.length,
      findings_by_severity: { fatal, significant: findings.length - fatal },
    }),
  };
}

/** From a dispatch manifest that has sizes, or else from the transcript's token counts. What is not known is left out. */
function efficiencyOf(cost: Cost, manifest: readonly Dispatch[]): Record<string, unknown> | undefined {
  const time = { active_work_m: Math.round(cost.activeMs / 60_000), wall_clock_m: Math.round(cost.wallMs / 60_000) };
  // A dispatch is logged when it starts and again when it ends, with its input's size both times.
  const finished = manifest.filter(({ status }) => status !== 'dispatched' && status !== 'skipped');
  if (!finished.some((each) => each.input_chars != null)) {
    return (
      cost.tokens && {
        est_input_tokens: cost.tokens.input + cost.tokens.cached,
        est_output_tokens: cost.tokens.output,
        ...time,
      }
    );
  }
  const input = sum(finished.map((each) => each.input_chars ?? 0));
  const output = sum(finished.map((each) => each.output_chars ?? 0));
  const retries = finished.filter((each, index) =>
    finished.slice(0, index).some(({ seq, status }) => seq === each.seq && status !== 'completed'),
  );
  const rework = Math.round(sum(retries.map((each) => (each.input_chars ?? 0) + (each.output_chars ?? 0))) / 4);
  const [inputTokens, outputTokens] = [Math.round(input / 4), Math.round(output / 4)];
  return {
    total_input_chars: input,
    total_output_chars: output,
    est_input_tokens: inputTokens,
    est_output_tokens: outputTokens,
    est_rework_tokens: rework,
    rework_pct: Math.round((1000 * rework) / (inputTokens + outputTokens)) / 10 || 0,
    dispatches_by_tier: Object.fromEntries(tally(finished.flatMap((each) => each.model_tier ?? []))),
    ...time,
  };
}
