// What a person typed, of the turns and results that Codex's clients put together.
import { typedAnswers } from './questions';
import { fieldsOf, stringOf, tagged, textOf } from './reader';

const REPLY_TAG = 'send_user_message_question_reply';
const REQUEST = /^## My request(?: for Codex)?:/m;

/** The editor and the desktop app put open files, a selection or a page before what was typed, in tags or under a heading that ends in a colon. */
export function requestIn(turn: string): string {
  const hasContext =
    /^\s*(?:<[\w-]+[ >]|# .*:\r?$)/m.exec(turn)?.index === 0 || turn.includes('## My request for Codex:');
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
  return `${answers.includes(undefined) ? body : typedAnswers(answers, options)}\n${after}`;
}

/** The answers to a question that the agent waited for. A picked option counts: it settled what happened next. */
export function answersInResult(output: string | undefined): string {
  return textOf(Object.values(fieldsOf(fieldsOf(output).answers)).flatMap((answer) => fieldsOf(answer).answers));
}
