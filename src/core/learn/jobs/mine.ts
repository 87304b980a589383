// The jobs that people keep asking for, as candidate lessons. Only a person or a model can word one as a skill.
import { clip, distinct, inlineCode, quotation, shortHash, sum, tally, unique, words } from '../../base';
import { isRisky } from '../../calls';
import type { Checkout } from '../checkout';
import { stemsOf } from '../corrections/subject';
import type { Found, Lesson } from '../lesson';
import { countConversations, recencyCounter, recurrenceOf, type Occasion } from '../recurrence';
import { eventRef } from '../refs';
import { commandOf, fileOf } from '../workflows/steps';
import { usualCommand } from './command';
import { groupRequests, type Asked, type Job } from './groups';
import { topicOf, type JobRequest } from './requests';

const JOB_PREFIX = 'job-';
const SHOWN = 5;
/** One step is a rule, and no job. */
const MIN_STEPS = 2;
const MAX_STEPS = 8;
/** A step is part of a job when this share of its conversations took it. */
const USUAL = 0.4;
const LONGEST_PHRASE = 80;
/** A name is made of the words that this share of the requests use. */
const NAMING = 0.25;
const COURTESY =
  /^(?:(?:ok(?:ay)?|yeah|yes|now|and|so|cool|great|please|pls|can (?:you|we)(?: also)?|let'?s)[,.!]? +)+/i;

export function isJob({ id }: Pick<Lesson, 'id'>): boolean {
  return id.startsWith(JOB_PREFIX);
}

export function mineJobs(clues: Found<JobRequest[]>[], checkout: Checkout): Lesson[] {
  const countRecent = recencyCounter(clues);
  return groupRequests(clues.flatMap(({ conversation, found }) => found.map((each) => ({ ...each, conversation }))))
    .filter((job) => !isCovered(job, checkout))
    .flatMap((job) => lessonOf(job, countRecent) ?? []);
}

/** Agents mostly load one skill for it, or their instructions give every command that sets it apart. */
function isCovered({ marks, requests }: Job, { instructions }: Checkout): boolean {
  const [, loaded = 0] = tally(requests.flatMap(({ skills }) => skills))[0] ?? [];
  const lines = instructions.split(/[\n`]/);
  const isGiven = (key: string): boolean =>
    lines.some((line) => (fileOf(key) ?? key).split(' ').every((word) => line.includes(word)));
  return loaded * 2 >= requests.length || marks.every(isGiven);
}

function lessonOf(job: Job, countRecent: (occasions: Occasion[]) => number): Lesson | undefined {
  const { marks, requests } = job;
  const keys = usualSteps(job);
  // To note a change in one file and commit it is a rule, and no job.
  if (keys.length < MIN_STEPS || marks.every(fileOf)) return undefined;
  const steps = keys.map((key) =>
    usualCommand(requests.flatMap((each) => each.steps.filter((step) => step.key === key))),
  );
  const typical = typicalRequests(job);
  const phrases = typical.flatMap(({ phrase }) => (phrase.length <= LONGEST_PHRASE ? phrase : []));
  const asked = quotation(typical[0]?.phrase ?? '', LONGEST_PHRASE);
  const worked = steps.map((step, index) => (fileOf(keys[index] ?? '') ? step : inlineCode(step)));
  return {
    id: JOB_PREFIX + shortHash(marks[0] ?? ''),
    aliases: [],
    kind: 'workflow',
    source: 'transcript',
    status: 'active',
    confidence: 'candidate',
    doubt: 'Forge saw what was asked and which commands worked, but not why. It is offered as a skill gap.',
    title: `Often asked for: ${asked}`,
    rule: `For a request such as ${asked}, these worked: ${worked.join(', ')}.`,
    failing: null,
    error: null,
    fix: null,
    riskyFix: steps.some(isRisky) || undefined,
    scope: 'repository',
    ...recurrenceOf(requests),
    score: Number((Math.log2(1 + countRecent(requests)) / 2).toFixed(2)),
    paths: keys.flatMap((key) => fileOf(key) ?? []),
    evidence: typical.map(({ request: { conversation, eventId, at, steps: done }, phrase }) => ({
      ref: eventRef(conversation.id, eventId),
      timestamp: at,
      excerpt: [phrase, ...done.flatMap((step) => (keys.includes(step.key) ? clip(commandOf(step), 160) : []))].join(
        '\n',
      ),
      label: 'Asked',
    })),
    steps,
    phrases,
    name: nameOf(job),
  };
}

/** In the order in which they are mostly taken. */
function usualSteps({ marks, requests }: Job): string[] {
  const orders = requests.map(({ steps }) => steps.map(({ key }) => key));
  const spread = (key: string): number =>
    countConversations(requests.filter((_, index) => orders[index]?.includes(key)));
  const keys = unique([...marks, ...tally(orders.flat()).map(([key]) => key)])
    .filter((key) => spread(key) >= countConversations(requests) * USUAL)
    .slice(0, MAX_STEPS);
  // Two steps are compared only where both were taken.
  const lead = (key: string, other: string): number =>
    sum(
      orders.map((order) =>
        order.includes(key) && order.includes(other) ? Math.sign(order.indexOf(key) - order.indexOf(other)) : 0,
      ),
    );
  const lateness = (key: string): number => sum(keys.map((other) => Math.sign(lead(key, other))));
  return keys.toSorted((left, right) => lateness(left) - lateness(right));
}

/** The sentences with most of what the other requests say, and least beside it, each from another conversation. */
function typicalRequests({ topic, requests }: Job): { request: Asked; phrase: string }[] {
  const users = usersOf(requests);
  const rated = requests.flatMap((request) =>
    request.sentences.flatMap((sentence) => {
      const stems = topicOf(sentence);
      const phrase = sentence.replace(COURTESY, '').replace(/[.!?\s]+$/, '');
      // A number or an address belongs to one occasion.
      const size = Math.max(stems.length, 2) * (/\d|https?:/.test(phrase) ? 3 : 1);
      const fit = sum(stems.map((stem) => Math.log(users.get(stem) ?? 1))) / size;
      return topic.every((stem) => stems.includes(stem)) ? { request, phrase, fit } : [];
    }),
  );
  const best = rated.toReversed().sort((left, right) => right.fit - left.fit);
  const worded = distinct(best, ({ phrase }) => phrase.toLowerCase());
  return distinct(worded, ({ request }) => request.conversation.id).slice(0, SHOWN);
}

/** The commonest words of its requests, or else the step that marks it. */
function nameOf({ topic, marks, requests }: Job): string {
  const common = [...usersOf(requests)].filter(([, users]) => users >= Math.max(3, requests.length * NAMING));
  const stems = unique([...topic, ...common.map(([stem]) => stem)]).slice(0, 3);
  const said = requests.map(({ sentences }) =>
    words(withoutPaths(sentences.join(' '))).filter((word) => stems.includes(stemsOf(word)[0] ?? '')),
  );
  const [fullest = []] = said
    .map((each) => distinct(each, (word) => stemsOf(word).join()))
    .sort((left, right) => right.length - left.length);
  return /^[a-z\d]+(?: [a-z\d]+)+$/.test(fullest.join(' ')) ? fullest.join(' ') : (marks[0] ?? '');
}

/** How many of the requests use each stem, commonest first. */
function usersOf(requests: readonly Asked[]): Map<string, number> {
  return new Map(tally(requests.flatMap(({ sentences }) => unique(sentences.map(withoutPaths).flatMap(topicOf)))));
}

function withoutPaths(sentence: string): string {
  return sentence.replace(/\S*\/\S*/g, '');
}
