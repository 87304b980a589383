import { clip } from '../../base';
import { isFileEdit } from '../../calls';
import type { CallEvent, Conversation } from '../../observe';
import { isCorrection } from '../corrections/detect';
import { ownSentences } from '../corrections/own-words';
import { termsOf } from '../corrections/subject';
import { swapIn, turnsOf } from '../corrections/turns';
import { wishesIn } from '../corrections/wishes';
import { STAGING, commandOf, isHandover, stepsOf, type WorkflowCommand } from './steps';

/** A step whose last try worked. */
export interface Done {
  key: string;
  lead: string;
  args: string[];
  directory?: string;
  eventId: string;
  at: string;
}

/** The steps of one piece of work, each once, in the order in which they were last run. */
export interface Run {
  steps: Done[];
  asked: string[];
}

export interface WorkflowClues {
  runs: Run[];
  /** The keys of the steps that a person objected to. */
  corrected: string[];
}

/** The longest distinct runs that are kept of a conversation, so that its cached clues stay small. */
export const MAX_RUNS = 12;
/** The last steps of a run are kept, since those are what finished the work. */
export const MAX_RUN_STEPS = 16;
const MAX_REQUESTS = 3;
const LONGEST_REQUEST = 120;

interface Open {
  steps: Map<string, WorkflowCommand & Pick<Done, 'eventId' | 'at'>>;
  asked: string[];
}

/** Cuts a conversation into runs. One ends when new work begins after a commit, or after the person's next request. */
export function findWorkflows(conversation: Pick<Conversation, 'events' | 'root'>): WorkflowClues {
  const { events, root } = conversation;
  const corrected = correctedSteps(conversation);
  const runs = new Map<string, Run>();
  let open: Open = { steps: new Map(), asked: [] };
  let request: string | undefined;
  let handedOver = false;
  let prompted = false;

  const close = (): void => {
    const steps = [...open.steps.values()].filter(({ worked }) => worked).slice(-MAX_RUN_STEPS);
    const shape = steps.map(({ key }) => key).join('\n');
    // Counts are of conversations, so a repetition within one adds nothing.
    if (steps.length >= 2 && !steps.every(({ key }) => isHandover(key)) && !runs.has(shape))
      runs.set(shape, { steps: steps.map(({ worked, ...done }) => done), asked: open.asked.slice(-MAX_REQUESTS) });
    open = { steps: new Map(), asked: [] };
    handedOver = false;
  };

  for (const event of events) {
    if (event.type === 'prompt') {
      const [first] = event.via === 'typed' || event.via === 'queued' ? ownSentences(event.text) : [];
      request = first && clip(first, LONGEST_REQUEST);
      prompted = true;
    }
    if (event.type !== 'call') continue;
    const steps = stepsOf(event, root);
    if (isFileEdit(event)) {
      if (handedOver || (prompted && steps.length === 0)) close();
      prompted = false;
    }
    for (const step of steps.filter(({ key }) => !corrected.has(key))) {
      const earlier = open.steps.get(step.key);
      if (handedOver && (isHandover(step.key) ? step.key === STAGING : earlier || prompted)) close();
      const known = open.steps.get(step.key);
      open.steps.delete(step.key);
      // The shorter of two commands is the more general: the whole suite, and not the one test that was being mended.
      const better = step.worked && known?.worked && commandOf(known).length < commandOf(step).length;
      open.steps.set(step.key, better ? known : { ...step, eventId: event.id, at: event.at });
      if (request && open.asked.at(-1) !== request) open.asked.push(request);
      if (step.worked && step.key === 'git commit') [handedOver, prompted] = [true, false];
    }
  }
  close();
  const longest = new Set(
    [...runs.values()].sort((left, right) => right.steps.length - left.steps.length).slice(0, MAX_RUNS),
  );
  return { runs: [...runs.values()].filter((run) => longest.has(run)), corrected: [...corrected] };
}

/**
 * A step is corrected when the agent drops it after a correction that is about it: one that refuses it, forbids it by
 * name, or names the program that then does its job. "The tests still fail" names a step and objects to none.
 */
function correctedSteps(conversation: Pick<Conversation, 'events' | 'root'>): Set<string> {
  const keysOf = (calls: readonly CallEvent[]): string[] =>
    calls.flatMap((call) => stepsOf({ ...call, status: 'ok' }, conversation.root).map(({ key }) => key));
  return new Set(
    turnsOf(conversation)
      .filter(isCorrection)
      .flatMap((turn) => {
        const swapped = swapIn(turn)?.from;
        const forbidden = turn.sentences
          .flatMap(wishesIn)
          .flatMap(({ terms }) => terms.filter((term) => term.startsWith('-')));
        const isNamed = (key: string): boolean =>
          key.split(' ')[0] === swapped || termsOf(`not ${key}`).some((term) => forbidden.includes(term));
        const objected = [...keysOf(turn.refused ? [turn.refused] : []), ...keysOf(turn.calls).filter(isNamed)];
        const kept = objected.length > 0 ? keysOf(turn.following) : [];
        return objected.filter((key) => !kept.includes(key));
      }),
  );
}
