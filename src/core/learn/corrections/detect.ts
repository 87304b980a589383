import { rememberFor, sum } from '../../base';
import { isFileEdit } from '../../calls';
import type { Conversation } from '../../observe';
import { ASSENT, CLAIM, CONCESSION, CUES, UPTAKE, type Cue } from './cues';
import { normalise } from './own-words';
import { swapIn, turnsOf, type Turn } from './turns';
import weights from './weights.json';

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

/** `scripts/fit-corrections.ts` fits the weights, and scales them so that a correction's add up to 1. */
export function isCorrection(turn: Turn): boolean {
  const weightOf: Record<string, number> = weights;
  return sum(signsIn(turn).map((sign) => weightOf[sign] ?? 0)) >= 1;
}

/** The names of the cues in a prompt's words and in its situation. */
export const signsIn = rememberFor((turn: Turn): string[] => {
  const { prompt, calls, reply, response } = turn;
  if (prompt.via === 'command' || !turn.underWay) return [];
  const sentences = opening(turn.sentences).map(normalise);
  const cues = CUES.filter((cue) => occurs(cue, sentences));
  const has = (name: string): boolean => cues.some((cue) => cue.name === name);
  const hints = cues.filter(({ force }) => force === 'hint').length;
  const afterWork = calls.some(isFileEdit) || CLAIM.test(reply);
  const short = prompt.text.length <= SHORT_ANSWER_CHARACTERS;
  const rejected = prompt.via === 'rejection' || turn.refused !== undefined;
  const swapped = swapIn(turn) !== undefined;
  const situation = {
    blunt: cues.length > hints || swapped,
    hint: hints > 0,
    hints: hints > 1,
    bare: short && cues.length === 0 && !rejected && !swapped,
    // Hints such as "should" and "but" turn up in any text that is long enough.
    long: turn.sentences.join('').length > OPENING_CHARACTERS,
    rejected,
    interrupted: turn.interrupted && (calls.length > 0 || reply !== ''),
    afterClaim: afterWork && has('symptom'),
    // A few words about work just finished are likely a comment on it, and a long text the next task.
    remark: afterWork && cues.length > 0 && prompt.text.length <= REMARK_CHARACTERS,
    assent: ASSENT.test(sentences[0] ?? ''),
    // A bare "no" in reply to "Shall I push?" is what was asked for.
    answer: prompt.via === 'answer' || (has('refusal') && short && /\?\W*$/.test(reply)),
    conceded: CONCESSION.test(response.slice(0, REMARK_CHARACTERS)),
    takenIn: UPTAKE.test(response),
  };
  return [
    ...cues.map(({ name }) => name),
    ...Object.entries(situation).flatMap(([name, holds]) => (holds ? name : [])),
  ];
});

function occurs({ pattern, place }: Cue, sentences: readonly string[]): boolean {
  if (place === 'opening') return pattern.test(sentences[0] ?? '');
  return sentences.some((sentence) => pattern.test(sentence) && !(place === 'statement' && QUESTION.test(sentence)));
}

function opening(sentences: readonly string[]): string[] {
  let length = 0;
  return sentences.filter((sentence, index) => (length += sentence.length) <= OPENING_CHARACTERS || index === 0);
}
