// Takes the secrets that were recognised in one place of a conversation out of all its other places.
import { escapePattern } from '../../base';
import { REDACTED, isDistinct, patternOfKnown, type Secret } from '../../store';
import type { ConversationEvent } from './conversation';
import type { Reading } from './reading';
import { secretsShownBy } from './shown-secrets';

type Texts = Pick<Reading, 'events'> & { facts: { title?: string } };

/** A shorter word is too likely to be meant as itself. */
const SHORTEST_SPOKEN = 6;

/** Changes the readings in place. `recognised` are the secrets that were masked in them. Gives all that are known now. */
export function maskKnownSecrets(readings: readonly Texts[], recognised: readonly Secret[]): Secret[] {
  const secrets = [...recognised, ...readings.flatMap(({ events }) => secretsShownBy(events))];
  const known = patternOfKnown(secrets);
  if (!known) return [];
  changeTexts(readings, (text) => text.replace(known, REDACTED));
  // A plain word that no call uses in any other way is the password when somebody says it, too.
  const events = readings.flatMap((reading) => reading.events);
  const words = [...new Set(secrets.map(({ value }) => value))].filter(
    (word) =>
      word.length >= SHORTEST_SPOKEN &&
      !isDistinct(word) &&
      !events.some((event) => event.type === 'call' && event.input.includes(word)),
  );
  if (words.length > 0) {
    const spoken = new RegExp(`(?<![\\w/.-])(?:${words.map(escapePattern).join('|')})(?![\\w/-])`, 'g');
    changeTexts(readings, (text) => text.replace(spoken, REDACTED));
  }
  return secrets;
}

/** Rewrites in place every text that came from a transcript. An event that several readings share is changed in each. */
export function changeTexts(readings: readonly Texts[], change: (text: string) => string): void {
  for (const { facts, events } of readings) {
    facts.title &&= change(facts.title);
    for (const event of events) changeEvent(event, change);
  }
}

function changeEvent(event: ConversationEvent, change: (text: string) => string): void {
  if ('text' in event) event.text = change(event.text);
  if (event.type !== 'call') return;
  event.input = change(event.input);
  event.output = change(event.output);
  event.args &&= Object.fromEntries(Object.entries(event.args).map(([name, value]) => [name, change(value)]));
}
