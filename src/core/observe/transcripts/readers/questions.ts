// An agent's question offers options. One that was picked is the agent's wording, and no prompt.
import { shortHash } from '../../../base';
import { fieldsOf, listOf, textOf } from './reader';

/** Hashes of the answers that a call's questions offer. */
export function optionsOf(input: unknown): string[] {
  return listOf(fieldsOf(input).questions)
    .flatMap((question) => listOf(fieldsOf(question).options))
    .map((option) => shortHash(textOf(fieldsOf(option).label ?? option).trim()));
}

export function typedAnswers(answers: unknown[], options: string[]): string {
  return answers
    .map((answer) => textOf(answer).trim())
    .filter((answer) => !options.includes(shortHash(answer)))
    .join('\n');
}
