import type { CallEvent, Conversation, PromptEvent } from '../../observe/transcripts/conversation';
import { sum } from '../../text/collections';
import { rememberFor } from '../../text/remember';
import { ASSENT, CLAIM, CUES, type Cue } from './cues';
import { normalise, ownSentences } from './own-words';

/** A prompt, with what the agent had been doing when it was typed. */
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
}

/** Why a prompt does or does not count, as named weights. It is a correction when they add up to 1. */
type Reasons = Record<string, number>;

/** People object first and explain afterwards, so later sentences add more chance cues than real ones. */
const OPENING_CHARACTERS = 350;
const REMARK_CHARACTERS = 100;
const SHORT_ANSWER_CHARACTERS = 25;
/** A question about what might be, unlike "the page is blank, can you look?", reports nothing. */
const QUESTION = /^\W*(?:\w+\W+)?(?:what|how|which|if|would|could|is|are|does|do|will)\b.*\?$/;

/** The ids of the prompts in which a person redirected the agent. */
export function correctionIds(conversation: Pick<Conversation, 'events'>): Set<string> {
  return new Set(
    turnsOf(conversation)
      .filter(isCorrection)
      .map(({ prompt }) => prompt.id),
  );
}

export function isCorrection(turn: Turn): boolean {
  return sum(Object.values(weigh(turn))) >= 1;
}

/** Each prompt of the main thread in its situation. Briefs that agents write are `task` events, and are not here. */
export const turnsOf = rememberFor(({ events }: Pick<Conversation, 'events'>): Turn[] => {
  const turns: Turn[] = [];
  let since: Pick<Turn, 'calls' | 'reply' | 'interrupted' | 'refused'> = { calls: [], reply: '', interrupted: false };
  let underWay = false;
  for (const event of events) {
    if (event.subagent !== undefined && event.type !== 'call') continue;
    if (event.type === 'call') {
      since.calls.push(event);
      if (event.status !== 'cancelled') since.refused = event.status === 'rejected' ? event : undefined;
    } else if (event.type === 'reply') since.reply = event.text;
    else if (event.type === 'interruption') since.interrupted = true;
    else if (event.type === 'prompt') {
      turns.push({ prompt: event, sentences: ownSentences(event.text), ...since, underWay });
      since = { calls: [], reply: '', interrupted: false };
    }
    underWay ||= event.type === 'call' || event.type === 'reply';
  }
  return turns;
});

export const weigh = rememberFor((turn: Turn): Reasons => {
  const { prompt, calls, reply } = turn;
  if (prompt.via === 'command' || !turn.underWay) return {};
  const sentences = opening(turn.sentences).map(normalise);
  const [first = ''] = sentences;
  const found = CUES.filter((cue) => occurs(cue, sentences));
  // Hints such as "should" and "but" turn up in any text that is long enough.
  const hintShare = turn.sentences.join('').length > OPENING_CHARACTERS ? 0.5 : 1;
  const reasons: Reasons = Object.fromEntries(
    found.map(({ name, weight }) => [name, weight < 1 ? weight * hintShare : weight]),
  );

  if (prompt.via === 'rejection') reasons.rejected = 1;
  else if (turn.refused) reasons.rejected = 0.75;
  else if (turn.interrupted && (calls.length > 0 || reply !== '')) reasons.interrupted = 0.5;
  else if (prompt.via === 'queued') reasons.interjected = 0.25;
  if (changesFiles(turn) || CLAIM.test(reply)) {
    if (reasons.symptom) reasons.afterClaim = 0.5;
    // A few words about work just finished are likely a comment on it, and a long text the next task.
    else if (found.length > 0) reasons.afterWork = prompt.text.length <= REMARK_CHARACTERS ? 0.5 : 0.25;
  }

  if (ASSENT.test(first)) reasons.assent = -0.5;
  // A bare "no" in reply to "Shall I push?" is what was asked for.
  const declines = reasons.refusal && /\?\W*$/.test(reply) && prompt.text.length <= SHORT_ANSWER_CHARACTERS;
  if (prompt.via === 'answer' || declines) reasons.answer = -0.5;
  return reasons;
});

function occurs({ pattern, place }: Cue, sentences: readonly string[]): boolean {
  if (place === 'opening') return pattern.test(sentences[0] ?? '');
  return sentences.some((sentence) => pattern.test(sentence) && !(place === 'statement' && QUESTION.test(sentence)));
}

function changesFiles({ calls }: Turn): boolean {
  return calls.some(({ action }) => action === 'edit' || action === 'write');
}

function opening(sentences: readonly string[]): string[] {
  let length = 0;
  return sentences.filter((sentence, index) => (length += sentence.length) <= OPENING_CHARACTERS || index === 0);
}
