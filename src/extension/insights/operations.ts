import type { InsightsState } from '../../../webview-ui/insights/protocol';
import {
  describeReplay,
  describeWaste,
  draftRewording,
  frictionTimeline,
  inlineCode,
  isOpen,
  isSure,
  loadClues,
  plainText,
  readHotspots,
  readLessons,
  readScorecards,
  replay,
  requireLesson,
  submitProposals,
  tally,
  wasteOf,
  type Scorecard,
} from '../../core/app';
import type { OperationContext } from '../engine/context';

const BARS = 8;
const EVIDENCE = 200;

export async function insightsState(
  { project, work }: OperationContext,
  openedStart: string | undefined,
): Promise<Omit<InsightsState, 'replay'>> {
  const lessons = readLessons(project);
  const clues = await loadClues(project, work);
  const { unit, periods } = frictionTimeline(clues);
  const opened = periods.find(({ start }) => start === openedStart);
  const costs = lessons
    .filter((lesson) => lesson.kind === 'landmine' && isOpen(lesson))
    .map((lesson) => ({ lesson, ...wasteOf(lesson) }));
  return {
    project: project.name,
    conversations: clues.length,
    unit,
    periods: periods.map(({ start, conversations, frictions }) => ({
      start,
      conversations,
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
    hotspots: readHotspots(project)
      .slice(0, BARS)
      .map((hotspot) => ({
        id: hotspot.id,
        label: inlineCode(hotspot.path),
        value: hotspot.count,
        detail: hotspot.summary,
      }))
      .sort((left, right) => right.value - left.value),
    scorecards: readScorecards(project, lessons),
  };
}

export function scorecards({ project }: OperationContext): Scorecard[] {
  return readScorecards(project, readLessons(project));
}

export async function replaySummary({ project, work }: OperationContext): Promise<string> {
  return describeReplay(await replay(project, work));
}

/** Gives the proposal's id. */
export async function rewordRule(
  { project, work }: OperationContext,
  { lessonId, text }: { lessonId: string; text: string },
): Promise<string | undefined> {
  const lesson = requireLesson(project, lessonId);
  const [proposal] = await submitProposals(project, [draftRewording(project, lesson, text)], work);
  return proposal?.id;
}
