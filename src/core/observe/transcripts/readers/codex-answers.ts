// What a person typed, of the turns and results that Codex's clients put together.
import { shortHash } from '../../../base';
import { fieldsOf, listOf, stringOf, tagged, textOf } from './reader';

const REPLY_TAG = 'send_user_message_question_reply';
const REQUEST = /^## My request(?: for Codex)?:/m;

/** Hashes of the answers that a question offers. */
export function optionsOf(question: unknown): string[] {
  return listOf(fieldsOf(question).questions)
    .flatMap((each) => listOf(fieldsOf(each).options))
    .map((option) => shortHash(textOf(fieldsOf(option).label ?? option).trim()));
}

/** The editor and the desktop app put open files, a selection or a page before what was typed, under headings or in tags. */
export function requestIn(turn: string): string {
  const hasContext = /^\s*[#<]/.test(turn) || turn.includes('## My request for Codex:');
  return hasContext ? (turn.split(REQUEST).at(-1) ?? '') : turn;
}

export function isReply(turn: string): boolean {
  return turn.trimStart().startsWith(`<${REPLY_TAG}>`);
}

/** The typed answers in a turn that replies to questions, which it repeats. One in an unknown form is kept whole. */
export function answersInReply(turn: string, options: string[]): string {
  const body = tagged(turn, REPLY_TAG) ?? turn;
  const answers = [fieldsOf(`{"replies":${body}}`).replies].flat().map((reply) => stringOf(fieldsOf(reply).answer));
  const after = turn.split(`</${REPLY_TAG}>`)[1] ?? '';
  return `${answers.includes(undefined) ? body : typed(answers, options)}\n${after}`;
}

/** The typed answers in the result of a question that the agent waited for. */
export function answersInResult(output: string | undefined, options: string[]): string {
  const answers = Object.values(fieldsOf(fieldsOf(output).answers)).flatMap((answer) => fieldsOf(answer).answers);
  return typed(answers, options);
}

function typed(answers: unknown[], options: string[]): string {
  return answers
    .map((answer) => textOf(answer).trim())
    .filter((answer) => !options.includes(shortHash(answer)))
    .join('\n');
}
