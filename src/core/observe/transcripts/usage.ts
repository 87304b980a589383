import { groupBy, sum } from '../../base';
import type { Conversation, Usage } from './conversation';
import type { Reading } from './reading';

/** The tokens of a conversation's files, in all and by model. What a copy repeats counts once. */
export function usageOf(readings: readonly Reading[]): Pick<Conversation, 'usage' | 'usageByModel'> {
  const counted = new Set<string | undefined>();
  const uses: (Usage & { model: string | undefined })[] = [];
  for (const { facts, events } of readings) {
    const changes = new Map(facts.spenders);
    let model: string | undefined;
    facts.spent.forEach(([position, inputTokens, cachedTokens, outputTokens], index) => {
      model = changes.get(index) ?? model;
      if (!counted.has((events[position] ?? events.at(-1))?.id))
        uses.push({ model, inputTokens, cachedTokens, outputTokens });
    });
    if (readings.length > 1) for (const { id } of events) counted.add(id);
  }
  const byModel = [...groupBy(uses, ({ model }) => model)].flatMap(([model, own]) =>
    model ? [[model, totalUsage(own)] as const] : [],
  );
  return {
    usage: uses.length > 0 ? totalUsage(uses) : undefined,
    usageByModel: byModel.length > 0 ? Object.fromEntries(byModel) : undefined,
  };
}

export function totalUsage(uses: readonly Usage[]): Usage {
  const total = (key: keyof Usage): number => sum(uses.map((use) => use[key]));
  return {
    inputTokens: total('inputTokens'),
    cachedTokens: total('cachedTokens'),
    outputTokens: total('outputTokens'),
  };
}
