import type { InstructionFiles } from '../guidance';
import type { Lesson } from '../learn';
import type { ConversationSummary } from '../observe';
import { targetOf, type AcceptedRule } from '../proposals';
import { describeTally, scoreRule, type Score, type Trial } from './scorecard';

export interface Scorecard extends Score {
  lessonId: string;
  title: string;
  /** The line as it stands in the instruction file. */
  rule: string;
  path: string;
  acceptedAt: string;
  /** False for a revert or a note, whose mistake cannot be seen in a conversation. */
  measurable: boolean;
  /** The mistake can be recognised before its call runs, and no guard does so yet. */
  canGuard: boolean;
}

/** What scorecards are counted from. */
interface Observed {
  conversations: ConversationSummary[];
  instructions: InstructionFiles;
  deliveries: readonly { lessonId: string; conversationId?: string }[];
  hadChance: HadChance;
  canGuard(lesson: Lesson): boolean;
}

export type HadChance = (lesson: Lesson, conversation: ConversationSummary) => boolean;

export function scorecardsOf(accepted: readonly AcceptedRule[], observed: Observed): Scorecard[] {
  const { conversations, instructions, deliveries, hadChance } = observed;

  return accepted.map(({ lesson, proposal }) => {
    const { path } = targetOf(proposal);
    const acceptedAt = proposal.decidedAt ?? proposal.createdAt;
    const measurable = lesson.source === 'transcript';

    const ids = [lesson.id, ...lesson.aliases];
    const advised = new Set(
      deliveries.filter(({ lessonId }) => ids.includes(lessonId)).map((each) => each.conversationId),
    );
    const trials = trialsOf(
      lesson,
      conversations,
      hadChance,
      ({ id, agent }) => advised.has(id) || instructions.loads(agent, path),
    );
    const score = scoreRule(trials, acceptedAt, lesson.status === 'active');
    const unseen = !measurable &&
      score.verdict !== 'disproved' && {
        verdict: 'observed' as const,
        summary: 'Conversations do not show whether this rule is kept.',
      };
    return {
      ...score,
      ...unseen,
      lessonId: lesson.id,
      title: lesson.title,
      rule: proposal.rule?.text ?? lesson.rule,
      path,
      acceptedAt,
      measurable,
      canGuard: observed.canGuard(lesson),
    };
  });
}

/** How often a mistake happened before and after its task was handed over. */
export function scoreTask(
  lesson: Lesson,
  handedAt: string,
  conversations: readonly ConversationSummary[],
  hadChance: HadChance,
): Score {
  const score = scoreRule(
    trialsOf(lesson, conversations, hadChance, () => false),
    handedAt,
    true,
  );
  const { before, after } = score;
  const since =
    after.chances === 0
      ? 'No chance has come up since.'
      : `${after.mistakes === 0 ? 'It has stopped' : 'It still happens'}: ${describeTally(after)} since.`;
  return { ...score, summary: `It happened in ${describeTally(before)} before the task. ${since}` };
}

export function trialsOf(
  lesson: Lesson,
  conversations: readonly ConversationSummary[],
  hadChance: HadChance,
  wasTold: (conversation: ConversationSummary) => boolean,
): Trial[] {
  const mistaken = new Set(lesson.sightings.map((sighting) => sighting.conversationId));
  return conversations.map((conversation) => ({
    startedAt: conversation.startedAt,
    agent: conversation.agent,
    hadChance: hadChance(lesson, conversation),
    madeMistake: mistaken.has(conversation.id),
    wasTold: wasTold(conversation),
  }));
}
