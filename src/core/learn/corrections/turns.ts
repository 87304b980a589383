import { rememberFor } from '../../base';
import { isViewer, parseCommand, programName } from '../../calls';
import { typedPart, type CallEvent, type Conversation, type PromptEvent } from '../../observe';
import { ownSentences } from './own-words';

/** A prompt, with what the agent had been doing when it was typed and what it did then. */
export interface Turn {
  prompt: PromptEvent;
  /** What the person wrote themselves. */
  sentences: string[];
  /** The agent's calls since the prompt before. */
  calls: CallEvent[];
  /** The last thing that it said since then. */
  reply: string;
  interrupted: boolean;
  /** The call that the person refused just before. */
  refused?: CallEvent;
  /** Whether the agent had said or done anything in the conversation. */
  underWay: boolean;
  /** The first thing that it said afterwards, and its calls until the next prompt. */
  response: string;
  following: CallEvent[];
}

/** The agent used one program, the person named another, and the agent did the job with that. */
export interface Swap {
  from: string;
  to: string;
}

const CALLS_BEFORE = 5;
const CALLS_AFTER = 3;

/** Each prompt of the main thread in its situation. */
export const turnsOf = rememberFor(({ events }: Pick<Conversation, 'events'>): Turn[] => {
  const turns: Turn[] = [];
  let since: Pick<Turn, 'calls' | 'reply' | 'interrupted' | 'refused'> = { calls: [], reply: '', interrupted: false };
  let underWay = false;
  for (const event of events) {
    if (event.subagent !== undefined && event.type !== 'call') continue;
    if (event.type === 'call') {
      since.calls.push(event);
      if (event.status !== 'cancelled') since.refused = event.status === 'rejected' ? event : undefined;
    } else if (event.type === 'reply') {
      since.reply = event.text;
      const last = turns.at(-1);
      if (last) last.response ||= event.text;
    } else if (event.type === 'interruption') since.interrupted = true;
    // The digests of an earlier version have machines' turns among their prompts.
    else if (event.type === 'prompt' && typedPart(event.text)) {
      const sentences = ownSentences(typedPart(event.text));
      const following: CallEvent[] = [];
      turns.push({ prompt: event, sentences, ...since, underWay, response: '', following });
      since = { calls: following, reply: '', interrupted: false };
    }
    underWay ||= event.type === 'call' || event.type === 'reply';
  }
  return turns;
});

/** What happened shows this kind of correction, whatever language it was typed in. */
export function swapIn({ sentences, calls, following, refused }: Turn): Swap | undefined {
  const named = new Set(
    sentences
      .join(' ')
      .toLowerCase()
      .match(/[a-z][\w-]+/g),
  );
  const after = programsOf(following.slice(0, CALLS_AFTER));
  if (!after.some(({ name }) => named.has(name))) return undefined;
  const before = programsOf(calls.slice(-CALLS_BEFORE));
  for (const next of after.filter(({ name }) => named.has(name) && !before.some((each) => each.name === name))) {
    const dropped = before.findLast(
      ({ name, call, last }) =>
        !after.some((each) => each.name === name) && (named.has(name) || call === refused || last === next.last),
    );
    if (dropped) return { from: dropped.name, to: next.name };
  }
  return undefined;
}

/** The programs that calls ran, each with its last word that is no option. Every project uses git beside the rest. */
export function programsOf(calls: readonly CallEvent[]): { name: string; last?: string; call: CallEvent }[] {
  return calls.flatMap((call) =>
    (call.action === 'shell' ? parseCommand(call.input) : [])
      .filter(({ incidental, program }) => !incidental && !isViewer(program) && !/^(?:git|gh|rm)$/.test(program))
      .map(({ wrappers, words }) => ({
        name: programName(wrappers[0]?.split(' ')[0] ?? words[0] ?? '').toLowerCase(),
        last: words.findLast((word) => !word.startsWith('-')),
        call,
      })),
  );
}
