import {
  agentsReached,
  clip,
  count,
  isAdvisable,
  isFromAfter,
  isReached,
  isUnread,
  pendingProposals,
  plainText,
  readLessons,
  readScanState,
  suggestsMutation,
  unseenLessons,
  waitingEpisodes,
} from '../../core/app';
import type { OperationContext } from '../engine/context';
import type { Memory } from '../overview/memory';

/** After a day, the details that a reflection asks about are fading, and a nudge would only nag. */
const FRESH_MS = 86_400_000;

export interface Nudge {
  label: string;
  tooltip: string;
  command: string;
  argument?: string;
}

/** The most useful next thing, with what will not keep first. */
export function nextNudge({ project }: OperationContext, { visits, skipped }: Memory): Nudge | undefined {
  const lessons = readLessons(project);
  const returned = lessons.find(({ awaitsDecision }) => awaitsDecision);
  if (returned) {
    const tooltip = 'A change that was taken back is in the code again. Say whether agents should still be warned.';
    return { label: 'Reverted code is back', tooltip, command: 'forge.openLesson', argument: returned.id };
  }
  const unseen = unseenLessons(lessons, visits).length;
  if (unseen > 0) {
    const tooltip = 'Forge has found something since you last looked.';
    return { label: count(unseen, 'new lesson'), tooltip, command: 'forge.showOverview' };
  }

  const fresh = waitingEpisodes(project).filter((each) =>
    isFromAfter(each, new Date(project.now().getTime() - FRESH_MS).toISOString()),
  );
  const pending = pendingProposals(project).length;
  // Straight after the first scan, what Forge has drafted matters more than work that ended before it.
  const watchedSince = readScanState(project)?.firstScannedAt;
  const episode = fresh.find((each) => pending === 0 || isFromAfter(each, watchedSince));
  if (episode) {
    const tooltip = `Take two minutes to reflect on "${clip(plainText(episode.title), 80)}".`;
    return { label: 'Reflect', tooltip, command: 'forge.reflect', argument: episode.id };
  }
  if (pending > 0)
    return {
      label: count(pending, 'proposal'),
      tooltip: 'Review the changes that Forge has drafted.',
      command: 'forge.reviewProposals',
    };

  const unread = lessons.find((lesson) => lesson.status === 'active' && isUnread(lesson));
  if (unread?.answered) {
    const tooltip = 'A model has worded lessons. Agents are told them once you have read and shared them.';
    return { label: 'New answer', tooltip, command: 'forge.showAnswers' };
  }
  if (unread) {
    const tooltip = 'An agent recorded a dead end. Other agents are told once you have read it.';
    return { label: 'New dead end', tooltip, command: 'forge.openLesson', argument: unread.id };
  }
  const isDeclined = skipped.some((offer) => offer.startsWith('connect '));
  if (!isDeclined && lessons.some(isAdvisable) && !agentsReached(project).some(isReached)) {
    const tooltip = 'Forge knows what goes wrong here, and no agent is being told.';
    return { label: 'No agent connected', tooltip, command: 'forge.showOverview' };
  }
  if (!suggestsMutation(project)) return undefined;
  return {
    label: 'Improve skills',
    tooltip: 'There are enough retrospectives for a mutation analysis.',
    command: 'forge.analyseMutations',
  };
}
