import * as z from 'zod';
import { clip, count, groupBy, inlineCode, oneLine, sum, unique } from '../../base';
import type { Episode } from '../../observe';
import { maskSecrets } from '../../store';
import type { CitedText, Cost, EpisodeFriction, Tokens } from './account';
import { bareReading, type Reading } from './reading';

/** A line of an episode's `events.jsonl`, which for an imported cycle also holds the events of the work itself. */
export const CycleEvent = z.looseObject({
  event_type: z.string(),
  phase: z.string().default(''),
  skill: z.string().default(''),
  initiative_id: z.string().optional(),
  started_at: z.string().default(''),
  message: z.string().nullish(),
  cost_usd: z.number().nullish(),
  tokens_in: z.number().nullish(),
  tokens_out: z.number().nullish(),
  cache_read_tokens: z.number().nullish(),
  metadata: z.record(z.string(), z.unknown()).nullish(),
});
export type CycleEvent = z.infer<typeof CycleEvent>;

/** Reads the event log of a cycle that another system ran. */
export function readCycle(episode: Episode, log: readonly CycleEvent[], ref?: string): Reading {
  const events = log.filter(({ phase }) => phase !== 'reflection');
  const bare = bareReading(episode);
  const named = (pattern: RegExp): CycleEvent[] => events.filter(({ message }) => pattern.test(message ?? ''));
  const gates = named(/^gate\.(?!expected)/);
  const lastGate = gates.at(-1);
  const shipped = shippedIn(named(/^dev-loop\.(?:delivered|discarded)$/), ref);
  const latestEnds = [...groupBy(named(/^ralph\.end$/), itemOf).values()].flatMap((ends) => ends.at(-1) ?? []);
  const failed = latestEnds.filter((event) => fact(event, 'status') === 'failed').map(itemOf);
  const delivered = named(/^dev-loop\.delivered$/).map(itemOf);
  const stale = failed.filter((item) => delivered.includes(item));
  const roadblocks = roadblocksIn(events, ref);
  const sentBack = named(/send-back/).length > 0;

  return {
    ...bare,
    shipped,
    files: unique(
      events.filter((event) => event.event_type === 'file_change').map((event) => fact(event, 'path')),
    ).filter(Boolean),
    commits: shipped
      ? Math.max(1, ...named(/^dev-loop\.delivered$/).map((event) => Number(fact(event, 'commits')) || 0))
      : 0,
    divergences: stale.map((item) => ({
      kind: 'status',
      text: `${item} is marked failed, but its diff was delivered. The diff counts.`,
      ref,
    })),
    repeats: [...groupBy(gates, (event) => fact(event, 'gate_command') || itemOf(event))]
      .filter(([, runs]) => runs.length > 1)
      .map(([gate, { length }]): EpisodeFriction => ({
        label: `Rerunning the gate ${inlineCode(clip(gate, 60))}`,
        text: `Ran the gate ${inlineCode(clip(gate, 100))} ${length} times`,
        count: length,
        ref,
      })),
    roadblocks,
    verdict: lastGate && {
      text: `The last gate ${lastGate.message === 'gate.pass' ? 'passed' : 'failed'}.`,
      passed: lastGate.message === 'gate.pass',
      ref,
    },
    checkRuns: gates.length,
    completed: shipped !== undefined || (failed.length === 0 && roadblocks.every(({ resolution }) => resolution)),
    acceptance: sentBack ? 'modified' : named(/pr-opened|merged/).length > 0 ? 'accepted' : 'unknown',
    cost: { ...bare.cost, ...costOf(events) },
    phases: unique(events.map(({ phase }) => phase)).filter(Boolean),
  };
}

/** A total for the whole cycle is not added to its items, and an item's latest verdict is the one that counts. */
function shippedIn(verdicts: CycleEvent[], ref?: string): CitedText | undefined {
  const latest = [...groupBy(verdicts, (event) => fact(event, 'work_item_id'))].flatMap(
    ([, group]) => group.at(-1) ?? [],
  );
  const delivered = latest.filter(({ message }) => message === 'dev-loop.delivered');
  const whole = delivered.filter((event) => fact(event, 'work_item_id') === '');
  const total = (key: string): number =>
    sum((whole.length > 0 ? whole : delivered).map((event) => Number(fact(event, key)) || 0));
  if (total('files_changed') === 0) return undefined;
  return {
    text: `${count(total('files_changed'), 'file')} delivered (+${total('insertions')} −${total('deletions')}).`,
    ref,
  };
}

function roadblocksIn(events: readonly CycleEvent[], ref?: string): EpisodeFriction[] {
  const frictions = events.flatMap((event, index) => {
    const message = clip(oneLine(maskSecrets(event.message ?? 'error')), 140);
    const stop = fact(event, 'stop_reason');
    const friction = /^(?:wedged|iteration-budget)$/.test(stop)
      ? { kind: 'wedge' as const, label: `${itemOf(event)} stopped: ${stop}` }
      : message.includes('send-back')
        ? { kind: 'rejection' as const, label: 'The review sent the work back' }
        : /^gate\.(?:fail|errored|timeout)/.test(message)
          ? { kind: 'failure' as const, label: `The gate of ${itemOf(event)} failed` }
          : (event.event_type === 'error' && message !== 'gate.expected-fail') || /rate.?limit/i.test(message)
            ? { kind: 'failure' as const, label: `${event.phase}: ${message}` }
            : undefined;
    return friction ? { ...friction, event, index } : [];
  });
  return [...groupBy(frictions, ({ label }) => label)]
    .flatMap(([label, group]): EpisodeFriction[] => {
      const last = group.at(-1);
      if (!last) return [];
      const clearing = events
        .slice(last.index + 1)
        .find(
          (event) =>
            itemOf(event) === itemOf(last.event) &&
            /^gate\.pass|recovery|^dev-loop\.delivered|approve/.test(event.message ?? ''),
        );
      return [
        {
          kind: last.kind,
          label,
          text: label,
          count: group.length,
          ref,
          resolution: clearing && `a later ${inlineCode(clearing.message ?? '')}`,
        },
      ];
    })
    .sort((left, right) => Number(right.kind === 'wedge') - Number(left.kind === 'wedge') || right.count - left.count);
}

function costOf(events: readonly CycleEvent[]): Partial<Cost> {
  // A phase restates the cost of its iterations when it ends, so where there are iterations only they are added up.
  const priced = [...groupBy(events, ({ phase }) => phase).values()].flatMap((group) => {
    const iterations = group.filter((event) => event.event_type === 'iteration' && event.cost_usd);
    return iterations.length > 0 ? iterations : group.filter((event) => event.event_type !== 'cost_tick');
  });
  // An iteration seldom names its model. It is that of its phase and skill, where they used only one.
  const stageOf = ({ phase, skill }: CycleEvent): string => `${phase} ${skill}`;
  const modelsOf = (group: readonly CycleEvent[]): string[] =>
    unique(group.map((event) => fact(event, 'model'))).filter(Boolean);
  const stages = new Map([...groupBy(events, stageOf)].map(([stage, group]) => [stage, modelsOf(group)]));
  const modelOf = (event: CycleEvent): string => {
    const [only = '', other] = stages.get(stageOf(event)) ?? [];
    return fact(event, 'model') || (other ? '' : only);
  };
  const attributed = priced.filter(modelOf);
  const tokensByModel = [...groupBy(attributed, modelOf)].flatMap(([model, group]) => {
    const tokens = tokensOf(group);
    return tokens ? [[model, tokens] as const] : [];
  });
  const dollarsOf = (event: CycleEvent): number => event.cost_usd ?? 0;
  return {
    calls: events.filter((event) => event.event_type === 'tool_use').length,
    tokens: tokensOf(priced),
    tokensByModel: Object.fromEntries(tokensByModel),
    dollars: totalsBy(priced, ({ phase }) => phase, dollarsOf),
    dollarsBySkill: totalsBy(priced, ({ skill, phase }) => skill || phase, dollarsOf),
    dollarsByModel: totalsBy(attributed, modelOf, dollarsOf),
    iterations: totalsBy(
      events.filter(({ message }) => message === 'ralph.end'),
      itemOf,
      (event) => Number(fact(event, 'iterations')) || 0,
    ),
    models: modelsOf(events),
  };
}

function tokensOf(events: readonly CycleEvent[]): Tokens | undefined {
  const total = (key: 'tokens_in' | 'tokens_out' | 'cache_read_tokens'): number =>
    sum(events.map((event) => event[key] ?? 0));
  const tokens = { input: total('tokens_in'), cached: total('cache_read_tokens'), output: total('tokens_out') };
  return tokens.input + tokens.output > 0 ? tokens : undefined;
}

function totalsBy(
  events: readonly CycleEvent[],
  nameOf: (event: CycleEvent) => string,
  amountOf: (event: CycleEvent) => number,
): Record<string, number> {
  const totals = [...groupBy(events, nameOf)].map(([name, group]) => [name, sum(group.map(amountOf))] as const);
  return Object.fromEntries(totals.filter(([, amount]) => amount > 0));
}

function itemOf(event: CycleEvent): string {
  return fact(event, 'work_item_id') || 'the cycle';
}

function fact({ metadata }: CycleEvent, key: string): string {
  const value = metadata?.[key];
  return typeof value === 'string' || typeof value === 'number' ? maskSecrets(String(value)) : '';
}
