import { checkpoint } from '../../base';
import { mineConversations, readHotspots, readLessons, requireLesson, type Hotspot, type Lesson } from '../../learn';
import { loadConversation } from '../../observe';
import { Replayer, frictionTimeline, type Replay, type Scorecard, type Timeline } from '../../verify';
import { readCheckout } from '../checkout';
import type { Context } from '../context';
import { draftRewording, readScorecards } from '../proposals/rules';
import { submitProposals } from '../proposals/submit';
import { change } from '../publish';
import { loadClues } from '../scan/clues';

export interface Insights extends Timeline {
  conversations: number;
  lessons: Lesson[];
  hotspots: Hotspot[];
  scorecards: Scorecard[];
}

export async function readInsights({ project, work }: Context): Promise<Insights> {
  const lessons = readLessons(project);
  const clues = await loadClues(project, work);
  const [hotspots, scorecards] = [readHotspots(project), readScorecards(project, lessons)];
  return { ...frictionTimeline(clues), conversations: clues.length, lessons, hotspots, scorecards };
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
