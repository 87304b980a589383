// A job is known from both ends: its requests share words, and lead to steps that other requests do not.
import { compareText, indexBy, rememberFor, sum, tally, unique } from '../../base';
import { isRoutineCommand } from '../../calls';
import { countConversations, type Occasion } from '../recurrence';
import { topicOf, type JobRequest } from './requests';

export type Asked = JobRequest & Occasion;

export interface Job {
  /** The stems that its requests share. */
  topic: string[];
  /** The keys of the steps that set it apart, most telling first. */
  marks: string[];
  /** The requests that were carried out, oldest first. */
  requests: Asked[];
  merit: number;
}

/** Two conversations that ask for the same are often one piece of work. */
const MIN_CONVERSATIONS = 3;
/** A step marks a job when this share of its requests led to it, and that is this many times the share of the others. */
const USUAL = 0.4;
const LIFT = 3;
/** Among few requests no step looks rare, so they are counted as if among this many more. */
const UNSEEN = 20;
/** Merit is a logarithm of odds. Among thousands of words and steps, some meet this often by chance. */
const LEAST_MERIT = 15;
/** Stems that stand further apart in a sentence are not one phrase. */
const NEAR = 4;

/** Each request belongs to one job at most. The best job comes first, and has the first pick. */
export function groupRequests(all: readonly Asked[]): Job[] {
  const acted = all.filter(({ steps, cutShort }) => steps.length > 0 && !cutShort);
  const uses = new Map(tally(acted.flatMap(keysOf)));
  const jobOf = (topic: string[], members: Asked[]): Job[] => {
    if (countConversations(members) < MIN_CONVERSATIONS) return [];
    const marks = tally(members.flatMap(keysOf)).flatMap(([key, times]) => {
      const elsewhere = ((uses.get(key) ?? 0) - times + 1) / (all.length - members.length + UNSEEN);
      const share = times / members.length;
      if (share < USUAL || share < elsewhere * LIFT || isRoutineCommand(key)) return [];
      const spread = countConversations(members.filter((each) => keysOf(each).includes(key)));
      return spread >= MIN_CONVERSATIONS ? { key, weight: spread * share * Math.log(share / elsewhere) } : [];
    });
    const keys = marks.sort((left, right) => right.weight - left.weight).map(({ key }) => key);
    return [{ topic, marks: keys, requests: members.filter(did(keys)), merit: sum(marks.map(({ weight }) => weight)) }];
  };
  const offers = [...indexBy(acted, phrasesOf)]
    .flatMap(([phrase, members]) => jobOf(phrase.split(' '), members))
    .filter(isWhole)
    .sort((left, right) => right.merit - left.merit || compareText(left.topic.join(), right.topic.join()));

  const taken = new Set<Asked>();
  const jobs: Job[] = [];
  for (const offer of offers) {
    const free = offer.requests.filter((request) => !taken.has(request));
    // "The feedback" and "the comments" lead to the same steps, and are one job.
    const twin = jobs.find((job) => job.marks.slice(0, 2).includes(offer.marks[0] ?? ''));
    const [own] = twin || free.length * 2 < offer.requests.length ? [] : jobOf(offer.topic, free).filter(isWhole);
    const members = twin ? free.filter(did(twin.marks)) : (own?.requests ?? []);
    members.forEach((request) => taken.add(request));
    if (twin && members.length > 0) twin.requests = twin.requests.concat(members);
    if (own) jobs.push(own);
  }
  const order = new Map(acted.map((request, index) => [request, index]));
  const oldestFirst = (one: Asked, other: Asked): number => (order.get(one) ?? 0) - (order.get(other) ?? 0);
  return jobs.map((job) => ({ ...job, requests: job.requests.toSorted(oldestFirst) }));
}

function isWhole({ merit, requests }: Job): boolean {
  return merit >= LEAST_MERIT && countConversations(requests) >= MIN_CONVERSATIONS;
}

/** Whether a request led to the most telling of some steps, or to half of them. */
function did(marks: readonly string[]): (request: Asked) => boolean {
  return (request) => {
    const done = marks.filter((key) => keysOf(request).includes(key));
    return done.length > 0 && (done[0] === marks[0] || done.length * 2 >= marks.length);
  };
}

const keysOf = rememberFor(({ steps }: Asked): string[] => steps.map(({ key }) => key));

function phrasesOf({ sentences }: Asked): string[] {
  return unique(
    sentences
      .map(topicOf)
      .flatMap((stems) =>
        stems.flatMap((stem, index) => [
          stem,
          ...stems.slice(index + 1, index + NEAR).map((other) => [stem, other].sort().join(' ')),
        ]),
      ),
  );
}
