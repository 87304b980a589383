import type { InsightsState } from '../../../webview-ui/insights/protocol';
import {
  describeReplay,
  describeWaste,
  inlineCode,
  isOpen,
  isSure,
  plainText,
  readInsights,
  replay,
  tally,
  wasteOf,
} from '../../core/app';
import type { OperationContext } from '../engine/context';

export { rewordRule, scorecards } from '../../core/app';

const BARS = 8;
const EVIDENCE = 200;

export async function insightsState(
  context: OperationContext,
  openedStart: string | undefined,
): Promise<Omit<InsightsState, 'replay'>> {
  const { lessons, conversations, unit, periods, hotspots, scorecards } = await readInsights(context);
  const opened = periods.find(({ start }) => start === openedStart);
  const costs = lessons
    .filter((lesson) => lesson.kind === 'landmine' && isOpen(lesson))
    .map((lesson) => ({ lesson, ...wasteOf(lesson) }));
  return {
    project: context.project.name,
    conversations,
    unit,
    periods: periods.map(({ frictions, ...period }) => ({
      ...period,
      counts: tally(frictions.map(({ kind }) => kind)),
    })),
    opened: opened && {
      start: opened.start,
      total: opened.frictions.length,
      evidence: opened.frictions
        .slice(0, EVIDENCE)
        .map(({ ref, timestamp, excerpt, summary }) => ({ ref, timestamp, excerpt, label: plainText(summary) })),
    },
    costliest: costs
      .filter(({ calls }) => calls > 0)
      .sort((left, right) => right.calls - left.calls)
      .slice(0, BARS)
      .map(({ lesson, calls }) => ({
        id: lesson.id,
        label: lesson.title,
        value: calls,
        detail: describeWaste(lesson) + (isSure(lesson) ? '' : ' · candidate'),
      })),
    hotspots: hotspots
      .slice(0, BARS)
      .map((hotspot) => ({
        id: hotspot.id,
        label: inlineCode(hotspot.path),
        value: hotspot.count,
        detail: hotspot.summary,
      }))
      .sort((left, right) => right.value - left.value),
    scorecards,
  };
}

export async function replaySummary(context: OperationContext): Promise<string> {
  return describeReplay(await replay(context));
}
