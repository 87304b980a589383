import { compareText, count, estimateTokens, groupBy, sum } from '../base';
import {
  advise,
  buildAdvice,
  covers,
  toldInMemory,
  type Advice,
  type Moment,
  type Occasion,
  type Told,
} from '../brief';
import {
  eventRef,
  inheritIds,
  isOpportunity,
  isSure,
  mineConversations,
  rankLessons,
  type Clues,
  type Lesson,
  type Sighting,
} from '../learn';
import type { CallEvent, Conversation, ConversationEvent } from '../observe';

interface ReplayCounts {
  /** Conversations in which a lesson came up after its first two. */
  repeats: number;
  /** Repeats in which the agent had been told the lesson before it first came up. */
  warned: number;
  /** Repeats in which it was told only the fix, straight after the failure. */
  fixedAfter: number;
}

interface ReplayedLesson extends ReplayCounts {
  id: string;
  kind: Lesson['kind'];
  title: string;
  /** Each repeat, oldest first, with a ref that opens it. */
  events: { ref: string; at: string; outcome: 'warned' | 'fixed-after' | 'missed' }[];
}

export interface Replay extends ReplayCounts {
  conversations: number;
  /** Repeats of candidates, which are never told unasked and are in none of the other figures. */
  candidateRepeats: number;
  /** The sure lessons that were repeated, most repeated first. */
  lessons: ReplayedLesson[];
  advice: {
    /** Lessons told, counting each once for each context window. */
    given: number;
    /** Told where the lesson did not come up, and nothing that followed gave it the chance to. */
    irrelevant: number;
    /** Told in a conversation where the lesson did not come up. This includes the irrelevant. */
    unneeded: number;
    /** The longest message, and the mean of all that a conversation was told, in estimated tokens. */
    largestTokens: number;
    tokensPerConversation: number;
  };
}

type FirstSighting = Sighting & { lesson: Lesson; isRepeat: boolean };

/** One lesson told to one context window. */
interface Telling {
  advice: Advice;
  occasion: Occasion;
  subagent: string | undefined;
  /** The position of the first event that the agent chose knowing it. */
  knownFrom: number;
}

/** Up to this many conversations, the lessons are mined again after each. Beyond, after each 5% more. */
const EXACT_UP_TO = 120;

/** What the hooks would have told agents in past conversations, knowing only those that had ended. */
export class Replayer {
  private readonly adviceAt: (at: string) => Advice[];
  /** By conversation. */
  private readonly sightings: Map<string, FirstSighting[]>;
  private readonly tallies = new Map<string, ReplayedLesson>();
  private readonly advice = { given: 0, irrelevant: 0, unneeded: 0, largestTokens: 0, tokensPerConversation: 0 };

  /** `lessons` are those mined from all the `clues`. */
  constructor(
    private readonly clues: Clues[],
    private readonly lessons: Lesson[],
  ) {
    this.adviceAt = hindsightFree(clues, lessons);
    this.sightings = groupBy(lessons.flatMap(firstInEachConversation), (each) => each.conversationId);
  }

  /** Conversations come one at a time, since all of them together may not fit in memory. */
  add(conversation: Conversation): void {
    const { tallies, advice } = this;
    const { tellings, tokens } = walk(conversation, this.adviceAt);
    const seen = this.sightings.get(conversation.id) ?? [];
    for (const { lesson, eventId, at } of seen.filter((each) => each.isRepeat && isSure(each.lesson))) {
      const { id, kind, title } = lesson;
      const tally = tallies.get(id) ?? { id, kind, title, repeats: 0, warned: 0, fixedAfter: 0, events: [] };
      const told = tellings.filter((each) => each.advice.id === id);
      const outcome = outcomeOf(conversation, eventId, told);
      tally.repeats += 1;
      tally.warned += Number(outcome === 'warned');
      tally.fixedAfter += Number(outcome === 'fixed-after');
      tally.events.push({ ref: eventRef(conversation.id, eventId), at, outcome });
      tallies.set(id, tally);
    }
    const unneeded = tellings.filter((each) => !seen.some(({ lesson }) => lesson.id === each.advice.id));
    advice.given += tellings.length;
    advice.unneeded += unneeded.length;
    advice.irrelevant += unneeded.filter((each) => !hadChance(each, conversation.events)).length;
    advice.largestTokens = Math.max(advice.largestTokens, ...tokens);
    advice.tokensPerConversation += sum(tokens) / this.clues.length;
  }

  /** A `stored` lesson may go by an id that it had earlier, and that is the one which opens it. */
  result(stored: Lesson[]): Replay {
    const repeated = [...this.tallies.values()].sort((a, b) => b.repeats - a.repeats || compareText(a.id, b.id));
    const total = (field: keyof ReplayCounts): number => sum(repeated.map((lesson) => lesson[field]));
    const storedIds = heirsOf(this.lessons, stored);
    return {
      conversations: this.clues.length,
      repeats: total('repeats'),
      warned: total('warned'),
      fixedAfter: total('fixedAfter'),
      candidateRepeats: [...this.sightings.values()].flat().filter((each) => each.isRepeat && !isSure(each.lesson))
        .length,
      lessons: repeated.map((lesson) => ({ ...lesson, id: storedIds.get(lesson.id) ?? lesson.id })),
      advice: { ...this.advice, tokensPerConversation: Math.round(this.advice.tokensPerConversation) },
    };
  }
}

/** The result in two sentences. */
export function describeReplay({ conversations, repeats, warned, fixedAfter, advice }: Replay): string {
  const replayed = `In ${count(conversations, 'past conversation')}`;
  if (repeats === 0) return `${replayed} no sure lesson came up a third time, so there was nothing to warn of.`;
  const share = (part: number, whole: number): string => `${Math.round((100 * part) / (whole || 1))}%`;
  return (
    `${replayed}, hooks would have warned of ${warned} of ${count(repeats, 'repeat')} of sure lessons (${share(warned, repeats)}), ` +
    `and given ${fixedAfter} more only the fix afterwards. Of ${count(advice.given, 'piece')} of advice, ` +
    `${share(advice.irrelevant, advice.given)} had no chance to apply, ` +
    `and ${share(advice.unneeded, advice.given)} in all concerned a lesson that did not come up.`
  );
}

/**
 * Gives the advice that a hook would have had at a time. Conversations overlap, so only those that had ended count.
 * Today's lessons lend it their ids, by which it is later scored, and nothing else.
 */
function hindsightFree(clues: Clues[], today: Lesson[]): (at: string) => Advice[] {
  const ends = clues.map((each) => each.conversation.endedAt).sort(compareText);
  const built = new Map<number, Advice[]>();
  return (at) => {
    const ended = ends.findLastIndex((end) => end < at) + 1;
    const steps = Math.floor(Math.log(ended / EXACT_UP_TO) / Math.log(1.05));
    const known = ended <= EXACT_UP_TO ? ended : Math.floor(EXACT_UP_TO * 1.05 ** steps);
    let advice = built.get(known);
    if (!advice) {
      const lastEnd = ends[known - 1] ?? '';
      const mined = mineConversations(clues.filter((each) => each.conversation.endedAt <= lastEnd)).lessons;
      const heirs = heirsOf(mined, today);
      advice = buildAdvice(rankLessons(mined)).map((each) => ({
        ...each,
        id: heirs.get(each.id) ?? `gone ${each.id}`,
      }));
      built.set(known, advice);
    }
    return advice;
  };
}

/** For each of the earlier lessons, the id of the later one that it grew into. */
function heirsOf(earlier: Lesson[], later: Lesson[]): Map<string, string> {
  const marked = earlier.map((lesson) => ({ ...lesson, aliases: [`was ${lesson.id}`] }));
  const inherited = inheritIds(later, marked);
  return new Map(
    later.flatMap(({ id }, index) =>
      (inherited[index]?.aliases ?? [])
        .filter((alias) => alias.startsWith('was '))
        .map((alias) => [alias.slice(4), id] as const),
    ),
  );
}

function firstInEachConversation(lesson: Lesson): FirstSighting[] {
  return [...groupBy(lesson.sightings, (sighting) => sighting.conversationId).values()].flatMap(([first], index) =>
    first ? { ...first, lesson, isRepeat: index >= 2 } : [],
  );
}

/** Calls the adviser wherever a connected agent would have called a hook. */
function walk(
  conversation: Conversation,
  adviceAt: (at: string) => Advice[],
): { tellings: Telling[]; tokens: number[] } {
  const tellings: Telling[] = [];
  const tokens: number[] = [];
  const windows = new Map<string | undefined, Told>();
  conversation.events.forEach((event, position) => {
    const { subagent } = event;
    const told = windows.get(subagent) ?? toldInMemory();
    const tell = (moment: Moment, knownFrom: number): void => {
      const { text, given } = advise(adviceAt(event.at), conversation.agent, moment, told);
      tokens.push(estimateTokens(text));
      tellings.push(...given.map((each) => ({ ...each, subagent, knownFrom })));
    };
    if (!windows.has(subagent)) tell({ type: 'start', instructions: '' }, position);
    windows.set(subagent, told);
    const moment = momentAfter(event, conversation.agent);
    if (moment) tell(moment, position + 1);
  });
  return { tellings, tokens };
}

function momentAfter(event: ConversationEvent, agent: string): Moment | undefined {
  if (event.type === 'prompt') {
    return event.via === 'rejection' || event.via === 'answer' ? undefined : { type: 'prompt', text: event.text };
  }
  if (event.type !== 'call' || !reachesHooks(event, agent)) return undefined;
  // Codex does not tell a hook how a command ended.
  const call: CallEvent = agent === 'codex' ? { ...event, status: 'unknown', exitCode: undefined } : event;
  return { type: 'result', call, readded: [] };
}

/** An edit or a skill that the client refuses as invalid never runs, so no hook hears of it. */
function reachesHooks({ action, status }: CallEvent, agent: string): boolean {
  if (status === 'rejected' || status === 'denied' || status === 'cancelled') return false;
  if (status === 'failed' && ['edit', 'write', 'skill'].includes(action)) return false;
  return (status === 'failed' && agent !== 'codex') || ['shell', 'read', 'edit', 'write'].includes(action);
}

function outcomeOf(
  { events }: Conversation,
  eventId: string,
  tellings: Telling[],
): ReplayedLesson['events'][0]['outcome'] {
  const position = events.findIndex((event) => event.id === eventId);
  const own = tellings.filter((telling) => telling.subagent === events[position]?.subagent);
  // A correction is sighted when the person types it, and the deed that it corrects came earlier in the turn.
  const deed =
    events[position]?.type === 'prompt'
      ? events.findLastIndex((event, index) => index < position && event.type === 'prompt') + 1
      : position;
  if (position >= 0 && own.some((telling) => telling.knownFrom <= deed)) return 'warned';
  return own.some(({ occasion, knownFrom }) => occasion === 'failure' && knownFrom > position)
    ? 'fixed-after'
    : 'missed';
}

function hadChance({ advice, subagent, knownFrom, occasion }: Telling, events: ConversationEvent[]): boolean {
  if (occasion === 'failure') return true;
  return events.slice(knownFrom).some((event) => {
    if (event.type !== 'call' || event.subagent !== subagent) return false;
    return advice.trigger ? isOpportunity(advice.trigger, event) : event.paths.some((path) => covers(advice, path));
  });
}
