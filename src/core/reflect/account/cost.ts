import { groupBy, sum, unique } from '../../base';
import { totalUsage, type Conversation, type Usage } from '../../observe';
import type { Cost, Tokens } from './account';
import { millisecondsOf } from './reading';
import type { WorkCall } from './work';

/** A longer silence is somebody being away, not work. */
const PAUSE_MS = 5 * 60_000;

/** What conversations cost together. `work` is the calls of them all. */
export function costOfConversations(conversations: readonly Conversation[], work: readonly WorkCall[]): Cost {
  const total = (amountOf: (conversation: Conversation) => number): number => sum(conversations.map(amountOf));
  const times = conversations.flatMap(({ startedAt, endedAt }) => [startedAt, endedAt]).sort();
  const usages = conversations.flatMap(({ usage }) => usage ?? []);
  const byModel = groupBy(
    conversations.flatMap(({ usageByModel = {} }) => Object.entries(usageByModel)),
    ([model]) => model,
  );
  return {
    wallMs: millisecondsOf({ startedAt: times[0] ?? '', endedAt: times.at(-1) ?? '' }),
    activeMs: total(activeTimeOf),
    prompts: total(({ prompts }) => prompts),
    calls: total(({ toolCalls }) => toolCalls),
    failedCalls: work.filter(({ failed }) => failed).length,
    subagents: total(({ events }) => unique(events.flatMap(({ subagent }) => subagent ?? [])).length),
    tokens: usages.length > 0 ? tokensOf(usages) : undefined,
    tokensByModel:
      byModel.size > 0
        ? Object.fromEntries([...byModel].map(([model, own]) => [model, tokensOf(own.map(([, usage]) => usage))]))
        : undefined,
    models: unique(conversations.flatMap(({ models }) => models)),
  };
}

function activeTimeOf({ events }: Conversation): number {
  const times = events.map(({ at }) => Date.parse(at));
  return sum(times.slice(1).map((time, index) => Math.min(Math.max(0, time - (times[index] ?? time)), PAUSE_MS))) || 0;
}

function tokensOf(usages: readonly Usage[]): Tokens {
  const { inputTokens: input, cachedTokens: cached, outputTokens: output } = totalUsage(usages);
  return { input, cached, output };
}
