import { buildId, shortHash } from '../base';
import type { InstructionFiles } from '../guidance';
import { isOpportunity, type Lesson } from '../learn';
import type { ConversationEvent, ConversationSummary } from '../observe';
import { targetOf, type AcceptedRule } from '../proposals';
import type { Store } from '../store';
import { scoreRule, type Score } from './scorecard';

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

type HadChance = (lesson: Lesson, conversation: ConversationSummary) => boolean;

export function scorecardsOf(accepted: readonly AcceptedRule[], observed: Observed): Scorecard[] {
  const { conversations, instructions, deliveries, hadChance } = observed;

  return accepted.map(({ lesson, proposal }) => {
    const { path } = targetOf(proposal);
    const acceptedAt = proposal.decidedAt ?? proposal.createdAt;
    const measurable = lesson.source === 'transcript';

    const ids = [lesson.id, ...lesson.aliases];
    const mistaken = new Set(lesson.sightings.map((sighting) => sighting.conversationId));
    const advised = new Set(
      deliveries.filter(({ lessonId }) => ids.includes(lessonId)).map((each) => each.conversationId),
    );
    const trials = conversations.map((conversation) => ({
      startedAt: conversation.startedAt,
      agent: conversation.agent,
      hadChance: hadChance(lesson, conversation),
      madeMistake: mistaken.has(conversation.id),
      wasTold: advised.has(conversation.id) || instructions.loads(conversation.agent, path),
    }));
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

/** Finding a chance means reading every call, so the answer for each lesson and conversation is cached. */
export function chancesOf(
  store: Store,
  lessons: Lesson[],
  conversations: ConversationSummary[],
  eventsOf: (conversationId: string) => ConversationEvent[],
): HadChance {
  const keyOf = ({ id, revision }: ConversationSummary): string => `${id} ${revision}`;
  const tables = lessons.flatMap(({ id, trigger }) => {
    const cache = { name: `chances/${id}`, key: shortHash(buildId(), JSON.stringify(trigger) ?? '') };
    return trigger
      ? {
          id,
          trigger,
          ...cache,
          known: store.readCache<Record<string, boolean>>(cache.name, cache.key) ?? {},
        }
      : [];
  });
  const grown = new Set<(typeof tables)[number]>();
  for (const conversation of conversations) {
    const missing = tables.filter(({ known }) => !(keyOf(conversation) in known));
    const events = missing.length > 0 ? eventsOf(conversation.id) : [];
    for (const table of missing) {
      table.known[keyOf(conversation)] = events.some(
        (event) => event.type === 'call' && isOpportunity(table.trigger, event),
      );
      grown.add(table);
    }
  }
  for (const { name, key, known } of grown) {
    store.writeCache(name, key, Object.fromEntries(conversations.map((each) => [keyOf(each), known[keyOf(each)]])));
  }
  // A correction has no trigger: any conversation could call for it.
  return (lesson, conversation) => tables.find(({ id }) => id === lesson.id)?.known[keyOf(conversation)] ?? true;
}
