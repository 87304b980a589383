// What a dossier shows of one job.
import { dossierTokens, fitting } from '../../analyst';
import { count, day, distinct, sum, unique } from '../../base';
import { commandsOf, parseCommand } from '../../calls';
import type { CallEvent, Conversation } from '../../observe';
import { courseOf, fitCourse } from '../answers/course';
import { shortened } from '../answers/exhibit';
import { isAdvisable } from '../catalogue';
import type { Lesson } from '../lesson';
import { eventRef } from '../refs';
import { jobStepOf, stretchesOf, type Stretch } from './requests';

interface Performance {
  conversation: Conversation;
  /** The request, and the person's next two, which finish the job or find fault with it. */
  stretches: Stretch[];
}

/** Each costs the loading of a conversation, and the newest show how the job is done today. */
const MOST_READ = 20;
/** More performances only repeat each other. */
const MOST_SHOWN = 5;
const MOST_PITFALLS = 6;
/** A performance needs about this many tokens to be followed. */
const LEAST_TOKENS = 1000;

/** Its requests, the landmines that were met on the way, and its fullest performances. `refs` are their requests. */
export function jobEvidence(
  job: Lesson,
  lessons: readonly Lesson[],
  load: (conversationId: string) => Conversation | undefined,
  room: number,
): { text: string; refs: string[] } {
  const performances = performancesOf(job, load);
  const usual = new Set(
    (job.steps ?? []).flatMap((step) => parseCommand(step).map((each) => jobStepOf(each)?.join(' '))),
  );
  const keysOf = (call: CallEvent): string[] => commandsOf(call).flatMap((each) => jobStepOf(each)?.join(' ') ?? []);
  const callsOf = ({ stretches }: Performance): CallEvent[] =>
    stretches.flatMap(({ events }) => events.filter((event) => event.type === 'call'));
  const fullness = (performance: Performance): number =>
    unique(callsOf(performance).flatMap(keysOf)).filter((key) => usual.has(key)).length;

  const met = new Set(performances.flatMap((each) => callsOf(each).map(({ id }) => id)));
  const pitfalls = lessons
    .filter((lesson) => lesson.scope === 'repository' && isAdvisable(lesson) && !lesson.riskyFix)
    .filter(({ kind, sightings }) => kind === 'landmine' && sightings.some(({ eventId }) => met.has(eventId)))
    .slice(0, MOST_PITFALLS)
    .map(({ rule, occurrences }) => `Landmine (${count(occurrences, 'conversation')}): ${rule}`);
  const requests = unique(
    performances.map(({ stretches }) => `User: ${shortened(stretches[0]?.prompt.text ?? '', 200)}`),
  );
  const head = [
    `Asked for in ${count(job.occurrences, 'conversation')}:`,
    ...fitting([...requests, ...pitfalls], String, room / 4),
  ];

  const left = room - sum(head.map(dossierTokens));
  const fullest = performances.toSorted((one, other) => fullness(other) - fullness(one));
  const shown = distinct(fullest, ({ conversation }) => conversation.id)
    .slice(0, Math.max(1, Math.min(MOST_SHOWN, Math.floor(left / LEAST_TOKENS))))
    .sort((one, other) => performances.indexOf(other) - performances.indexOf(one));
  const courses = shown.flatMap(({ conversation, stretches }, index) => {
    const events = stretches.flatMap(({ prompt, events: done }) => [prompt, ...done]);
    const lines = courseOf(events, conversation.root, (call) => keysOf(call).length > 0);
    // The job itself counts for more than what came after it.
    const own = courseOf(
      events.slice(0, (stretches[0]?.events.length ?? 0) + 1),
      conversation.root,
      () => false,
    ).length;
    const weighed = lines.map((line, at) =>
      at < own || line.text.startsWith('User') ? line : { ...line, weight: line.weight - 1.5 },
    );
    return [`Time ${index + 1} (${day(conversation.startedAt)}):`, ...fitCourse(weighed, left / shown.length - 10)];
  });
  return {
    text: [...head, ...courses].join('\n'),
    refs: performances.map(({ conversation, stretches }) => eventRef(conversation.id, stretches[0]?.prompt.id ?? '')),
  };
}

/** Newest first. */
function performancesOf({ sightings }: Lesson, load: (id: string) => Conversation | undefined): Performance[] {
  return sightings
    .slice(-MOST_READ)
    .reverse()
    .flatMap(({ conversationId, eventId }) => {
      const conversation = load(conversationId);
      const all = stretchesOf(conversation?.events ?? []);
      const at = all.findIndex(({ prompt }) => prompt.id === eventId);
      return conversation && at >= 0 ? { conversation, stretches: all.slice(at, at + 3) } : [];
    });
}
