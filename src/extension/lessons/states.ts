import type { ConversationState } from '../../../webview-ui/conversation/protocol';
import type { LessonState } from '../../../webview-ui/lesson/protocol';
import type { Report } from '../../../webview-ui/report/protocol';
import {
  ForgeError,
  agentName,
  count,
  describeDoubt,
  describeFailedCalls,
  describeSupport,
  describeWaste,
  draftedFrom,
  earlierWordings,
  eventRef,
  failedCallsOf,
  groupBy,
  guardedAct,
  inlineCode,
  isGuarded,
  isOnlyShared,
  isOpen,
  isSure,
  lacksRule,
  listConversations,
  listTasks,
  loadConversation,
  localDay,
  parseRef,
  pooledCalls,
  readHotspots,
  readLessons,
  readProposals,
  readScorecards,
  readSuppressed,
  requireLesson,
  verdictsOf,
  wasteOf,
  whyUnshared,
  wordingOf,
  type Lesson,
} from '../../core/app';
import type { OperationContext } from '../engine/context';

/** Events shown on each side of the one in focus. */
const CONTEXT_EVENTS = 120;

export function lessonState({ project }: OperationContext, id: string): LessonState {
  const found = requireLesson(project, id);
  const { sightings, trigger, ...lesson } = found;
  const titles = new Map(listConversations(project).map((each) => [each.id, each.title]));
  const all = readProposals(project);
  const proposal = draftedFrom(found, all);
  const conversations = [...groupBy(sightings, (each) => each.conversationId)].flatMap(
    ([conversationId, [first, ...rest]]) =>
      first
        ? {
            ref: eventRef(conversationId, first.eventId),
            title: titles.get(conversationId) ?? conversationId,
            at: first.at,
            wastedCalls: wasteOf({ sightings: [first, ...rest] }).calls,
          }
        : [],
  );
  return {
    lesson,
    facts: factsOf(found),
    doubt: describeDoubt(found),
    needsLine: lacksRule(found),
    earlierWordings: earlierWordings(project, found),
    conversations: conversations.reverse(),
    proposal: proposal && {
      id: proposal.id,
      status: proposal.status,
      path: proposal.changes[0]?.path ?? '',
      isRepair: proposal.category === 'repair',
    },
    untold: wordingOf(found, verdictsOf(all)).untold,
    scorecard: readScorecards(project, [found])[0],
    task: found.task && listTasks({ project }).find(({ lessonId }) => lessonId === found.id),
    guarded: isGuarded(project, found),
    canShare: whyUnshared(found) === undefined,
    canGuard: guardedAct(found) !== undefined,
  };
}

export async function conversationState({ project }: OperationContext, target: string): Promise<ConversationState> {
  const ref = parseRef(target);
  const pooled = ref.kind === 'conversation' && (await pooledCalls(project, ref.conversationId));
  if (pooled) {
    const facts = [agentName(pooled.agent), pooled.day];
    const title = 'From the findings that the team shares';
    const failed = pooled.calls.flatMap(({ id, status }) =>
      status === 'failed' ? { id, shown: 'reported' as const } : [],
    );
    return { title, facts, events: pooled.calls, failed, focusId: ref.eventId, earlier: 0, later: 0, isPooled: true };
  }
  const conversation = ref.kind === 'conversation' ? loadConversation(project, ref.conversationId) : undefined;
  if (!conversation || ref.kind !== 'conversation')
    throw new ForgeError('not_found', 'Forge no longer holds this conversation.');
  const { events } = conversation;
  const failed = failedCallsOf(conversation);
  const focus = events.findIndex((event) => event.id === ref.eventId);
  const [from, to] = [Math.max(0, focus - CONTEXT_EVENTS), Math.min(events.length, focus + CONTEXT_EVENTS + 1)];
  return {
    title: conversation.title,
    facts: [
      agentName(conversation.agent),
      localDay(conversation.startedAt),
      ...(conversation.fromGit ? ['from git'] : []),
      ...(conversation.branch ? [conversation.branch] : []),
      `${count(conversation.toolCalls, 'call')}, ${describeFailedCalls(failed)}`,
    ],
    events: events.slice(from, to),
    failed: failed.calls,
    focusId: events[focus]?.id,
    earlier: from,
    later: events.length - to,
  };
}

export function hotspotReport({ project }: OperationContext, id: string): Report {
  const hotspot = readHotspots(project).find((each) => each.id === id);
  if (!hotspot) throw new ForgeError('not_found', 'This is no longer a hotspot.');
  const lessons = readLessons(project)
    .filter(
      (lesson) =>
        isOpen(lesson) && isSure(lesson) && lesson.paths.some((path) => `${path}/`.startsWith(`${hotspot.path}/`)),
    )
    .slice(0, 10)
    .map(({ id, title }) => ({ id, title }));
  return {
    title: `Hotspot: ${inlineCode(hotspot.path)}`,
    intro: hotspot.summary,
    sections: [
      ...(lessons.length > 0 ? [{ title: 'Lessons here', lessons }] : []),
      { title: 'Evidence', evidence: hotspot.evidence, evidenceShown: 10 },
    ],
  };
}

export function suppressedReport({ project }: OperationContext): Report {
  const groups = readSuppressed(project);
  return {
    title: 'Suppressed failures',
    intro:
      groups.length > 0
        ? 'These recur, but Forge judged that a line of guidance would not prevent them.'
        : 'Nothing was suppressed.',
    sections: groups.map(({ title, reason, conversations, evidence }) => ({
      title,
      text: `${count(conversations, 'conversation')}. ${reason}`,
      evidence,
      evidenceShown: 1,
    })),
  };
}

function factsOf(lesson: Lesson): string[] {
  if (isOnlyShared(lesson)) return lesson.agents.map(agentName);
  return [
    describeSupport(lesson) + (lesson.source === 'transcript' ? ` on ${count(lesson.days, 'day')}` : ''),
    ...(wasteOf(lesson).calls > 0 ? [`${describeWaste(lesson)} lost${lesson.team ? ' here' : ''}`] : []),
    `last seen ${localDay(lesson.lastSeen)}`,
    ...(lesson.agents.length > 0 ? [lesson.agents.map(agentName).join(', ')] : []),
  ];
}
