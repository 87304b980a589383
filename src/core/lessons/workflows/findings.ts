import * as z from 'zod';
import type { Conversation } from '../../observe/transcripts/conversation';
import { clip } from '../../text/format';
import { ownSentences } from '../corrections/own-words';
import { STAGING, commandOf, isHandover, stepsOf, type Step } from './steps';

/** A step whose last try worked. */
const Done = z.object({
  key: z.string(),
  lead: z.string(),
  args: z.array(z.string()),
  directory: z.string().optional(),
  eventId: z.string(),
  at: z.string(),
});
export type Done = z.infer<typeof Done>;

/** The steps of one piece of work, each once, in the order in which they were last run. */
const Run = z.object({ steps: z.array(Done), asked: z.array(z.string()) });
export type Run = z.infer<typeof Run>;

export const WorkflowFindings = z.object({ runs: z.array(Run) });
export type WorkflowFindings = z.infer<typeof WorkflowFindings>;

export const MAX_RUNS = 12;
export const MAX_RUN_STEPS = 16;
const MAX_REQUESTS = 3;
const LONGEST_REQUEST = 120;

interface Open {
  steps: Map<string, Step & Pick<Done, 'eventId' | 'at'>>;
  asked: string[];
}

/** Cuts a conversation into runs. One ends when new work begins after a commit, or after the person's next request. */
export function findWorkflows({ events, root }: Pick<Conversation, 'events' | 'root'>): WorkflowFindings {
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
    if (event.action === 'edit' || event.action === 'write') {
      if (handedOver || (prompted && steps.length === 0)) close();
      prompted = false;
    }
    for (const step of steps) {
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
  return { runs: [...runs.values()].filter((run) => longest.has(run)) };
}
