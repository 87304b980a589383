import type { Bar, InsightsState, Span } from '../../../webview-ui/insights/protocol';
import {
  describeReplay,
  describeWaste,
  isOpen,
  isSure,
  plainText,
  readInsights,
  replay,
  wasteOf,
  type Hotspot,
} from '../../core/app';
import type { OperationContext } from '../engine/context';

export { rewordRule, scorecards } from '../../core/app';

const BARS = 8;
const EVIDENCE = 200;

export async function insightsState(
  context: OperationContext,
  span: Span | undefined,
): Promise<Omit<InsightsState, 'replay'>> {
  const { conversations, approvals, lessons, hotspots, scorecards } = await readInsights(context);
  const opened = conversations
    .filter(({ startedAt }) => span && startedAt >= span.from && startedAt < span.until)
    .flatMap(({ frictions }) => frictions);
  const hotspotsOf = (kind: Hotspot['kind']): Bar[] =>
    hotspots
      .filter((hotspot) => hotspot.kind === kind)
      .slice(0, BARS)
      .map(({ id, path, count, summary }) => ({ id, label: path, value: count, detail: summary }))
      .sort((left, right) => right.value - left.value);
  return {
    project: context.project.name,
    activities: conversations.map((each) => ({ ...each, frictions: each.frictions.map(({ kind }) => kind) })),
    approvals,
    opened: span && {
      ...span,
      evidence: opened
        .slice(0, EVIDENCE)
        .map(({ ref, timestamp, excerpt, summary }) => ({ ref, timestamp, excerpt, label: plainText(summary) })),
    },
    costliest: lessons
      .filter((lesson) => lesson.kind === 'landmine' && isOpen(lesson))
      .map((lesson) => ({
        id: lesson.id,
        label: lesson.title,
        value: wasteOf(lesson).calls,
        detail: describeWaste(lesson),
        candidate: !isSure(lesson),
      }))
      .filter(({ value }) => value > 0)
      .sort((left, right) => right.value - left.value)
      .slice(0, BARS),
    files: hotspotsOf('file'),
    folders: hotspotsOf('folder'),
    scorecards,
  };
}

export async function replaySummary(context: OperationContext): Promise<string> {
  return describeReplay(await replay(context));
}
