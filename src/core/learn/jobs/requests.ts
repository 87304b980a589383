// What people asked for in a conversation, and which commands then did it.
import { clip, distinct, unique } from '../../base';
import { isServiceClient, subjectOf, type SimpleCommand } from '../../calls';
import type { Conversation, ConversationEvent, PromptEvent } from '../../observe';
import { ownSentences } from '../corrections/own-words';
import { stemsOf } from '../corrections/subject';
import type { Done } from '../workflows/clues';
import { deedOf, stepsOf } from '../workflows/steps';

export interface JobRequest {
  eventId: string;
  at: string;
  /** The person's own sentences. */
  sentences: string[];
  /** The steps that worked, each once, in the order in which they first did. */
  steps: Done[];
  /** The skills that the agent loaded for it. */
  skills: string[];
  /** It was interrupted, or the person refused its last call. */
  cutShort: boolean;
}

/** A prompt with all that was done about it. */
export interface Stretch {
  prompt: PromptEvent;
  events: ConversationEvent[];
}

/** Anything longer describes one task, and is not how a job is asked for. */
const LONGEST_REQUEST = 500;
const LONGEST_SENTENCE = 160;
const MAX_STEPS = 24;
/** Agents run these to find their bearings, whatever was asked. */
const BEARINGS = /^git (?!fetch|pull|checkout|switch|cherry-pick|worktree add)|^\S+ auth\b/;

export function findRequests({ events, root }: Pick<Conversation, 'events' | 'root'>): JobRequest[] {
  return stretchesOf(events).flatMap(({ prompt, events: done }) => {
    const sentences = prompt.via === 'command' ? [] : ownSentences(prompt.text);
    // An address alone asks for something too.
    const said = sentences.length > 0 || !/^https?:\S+\s*$/.test(prompt.text) ? sentences : [prompt.text.trim()];
    if (said.length === 0 || said.join(' ').length > LONGEST_REQUEST) return [];
    const calls = done.filter((event) => event.type === 'call');
    const steps = calls.flatMap((call) =>
      stepsOf(call, root, jobStepOf).flatMap(({ worked, ...step }) =>
        worked ? { ...step, eventId: call.id, at: call.at } : [],
      ),
    );
    return {
      eventId: prompt.id,
      at: prompt.at,
      sentences: said.map((sentence) => clip(sentence, LONGEST_SENTENCE)),
      steps: distinct(steps, ({ key }) => key).slice(0, MAX_STEPS),
      skills: unique(done.flatMap((event) => (event.type === 'skill-loaded' ? event.name : []))),
      cutShort: done.at(-1)?.type === 'interruption' || calls.at(-1)?.status === 'rejected',
    };
  });
}

/** Cuts a conversation at each prompt. An answer, or a mere "yes, go on", belongs to the request before it. */
export function stretchesOf(events: readonly ConversationEvent[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const event of events) {
    const isNew = event.type === 'prompt' && !event.subagent && event.via !== 'answer' && !isAssent(event.text);
    if (isNew) stretches.push({ prompt: event, events: [] });
    else stretches.at(-1)?.events.push(event);
  }
  return stretches;
}

/** What a sentence asks about. An address counts for the kind of thing that it leads to, such as `issues`. */
export function topicOf(sentence: string): string[] {
  const named = sentence.replace(/https?:\/\/\S+/g, (address) => /\/([a-z_-]+)\/\d/.exec(address)?.[1] ?? '');
  return unique(stemsOf(named.replace(/\bpull requests?\b|\bpull\b(?=\W*$)/gi, 'pr')));
}

function isAssent(text: string): boolean {
  return (
    text.length < 40 &&
    topicOf(text).every((stem) => /^(?:continu|proce|sound|sure|ye|yup|lgtm|好|可以|继续|对)/.test(stem))
  );
}

/** The words of the key of a command that can be a step of a job. */
export function jobStepOf(command: SimpleCommand): string[] | undefined {
  const { program, args } = command;
  const deed = deedOf(command);
  if (deed || (program !== 'git' && !isServiceClient(program)) || args.includes('--help')) return deed;
  const subject = subjectOf(command);
  if (BEARINGS.test(subject) || args.includes('--')) return undefined;
  return args[0] === 'api' ? [program, 'api', resourceOf(args)] : subject.split(' ');
}

/** What a call to an API is about: the mutation that it names, or the last word of its path. */
function resourceOf(args: readonly string[]): string {
  const mutation = /\bmutation\b[^{]*\{\s*(?:\w+: *)?(\w+)/.exec(args.join(' '))?.[1];
  const path = args.find((word) => /^(?:graphql$|\S+\/)/.test(word))?.replace(/\?.*/, '') ?? '';
  return mutation ?? path.split('/').findLast((part) => /^[a-z_-]+$/.test(part)) ?? '';
}
