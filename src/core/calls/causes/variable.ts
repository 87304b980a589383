import { inlineCode } from '../../base';
import { does, namesOf, type Cases, type Kind } from './kind';

const VARIABLE = String.raw`(?<name>[A-Z][A-Z\d]*_[A-Z\d_]+)`;

/** An environment variable is not set. */
export const variable: Kind = {
  name: 'variable',
  fault: 'setup',
  scope: 'repository',
  patterns: [
    String.raw`\b${VARIABLE}\b.{0,40}?\b(?:not (?:set|defined)|must be (?:set|defined|provided)|is (?:required|missing|unset|undefined)|unbound variable)`,
    String.raw`(?:[Mm]issing|[Ee]nvironment variable|KeyError|key not found|[Pp]lease set)\b.{0,40}?\b${VARIABLE}\b`,
  ].map((source) => new RegExp(source)),
  read: ({ name = '', line }) => (/^(?:Name|Reference)Error/.test(line) ? undefined : { key: name }),
  problem: (story) => `${does(story.who, 'fails')} for lack of ${namesOf(story, 'and')}`,
  advice: (story) =>
    story.cure?.kind === 'instead' &&
    `Use ${inlineCode(story.cure.text ?? '')}, which supplies ${namesOf(story, 'and')}`,
};

export const cases: Cases = [['cargo build', 'error: `DATABASE_URL` must be set', 'variable:DATABASE_URL']];
