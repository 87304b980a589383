import { byTime, checkpoint } from '../../base';
import { readProposals } from '../../formats';
import {
  findLesson,
  frictionsOf,
  mineConversations,
  readHotspots,
  readLessons,
  requireLesson,
  type Friction,
  type Hotspot,
  type Lesson,
} from '../../learn';
import { loadConversation } from '../../observe';
import { Replayer, type Replay, type RuleApproval, type Scorecard } from '../../verify';
import { readCheckout } from '../checkout';
import type { Context } from '../context';
import { draftRewording, readScorecards } from '../proposals/rules';
import { submitProposals } from '../proposals/submit';
import { change } from '../publish';
import { loadClues } from '../scan/clues';

export interface Insights {
  conversations: { startedAt: string; calls: number; frictions: Friction[] }[];
  /** Oldest first. A rewording is an approval too, and a rule that was retired since keeps its own. */
  approvals: RuleApproval[];
  lessons: Lesson[];
  hotspots: Hotspot[];
  scorecards: Scorecard[];
}

export async function readInsights({ project, work }: Context): Promise<Insights> {
  const lessons = readLessons(project);
  const conversations = (await loadClues(project, work)).map((clues) => ({
    startedAt: clues.conversation.startedAt,
    calls: clues.conversation.toolCalls,
    frictions: frictionsOf(clues),
  }));
  const approvals = byTime(
    readProposals(project).flatMap(({ status, rule, lessonId, decidedAt, createdAt }) =>
      status === 'applied' && rule?.text
        ? { at: decidedAt ?? createdAt, rule: rule.text, lessonId: findLesson(lessons, lessonId ?? '')?.id }
        : [],
    ),
  );
  const [hotspots, scorecards] = [readHotspots(project), readScorecards(project, lessons)];
  return { conversations, approvals, lessons, hotspots, scorecards };
}

export async function replay({ project, work }: Context): Promise<Replay> {
  const clues = await loadClues(project, work);
  const replayer = new Replayer(clues, mineConversations(clues, readCheckout(project)).lessons);
  for (const [position, { conversation: summary }] of clues.entries()) {
    work.progress?.(`Replaying conversations (${position + 1} of ${clues.length})`);
    await checkpoint(work);
    const conversation = loadConversation(project, summary.id);
    if (conversation) replayer.add(conversation);
  }
  return replayer.result(readLessons(project));
}

export function scorecards({ project }: Context): Scorecard[] {
  return readScorecards(project, readLessons(project));
}

/** Gives the proposal's id. */
export async function rewordRule(
  { project }: Context,
  { lessonId, text }: { lessonId: string; text: string },
): Promise<string | undefined> {
  const lesson = requireLesson(project, lessonId);
  const [proposal] = await change(project, () => submitProposals(project, [draftRewording(project, lesson, text)]));
  return proposal?.id;
}
