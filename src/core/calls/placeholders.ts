// Advice repeats a value only when it is plainly harmless, because a credential is so often what cured the failure.
import { escapePattern } from '../base';
import { REDACTED, describesAccount, isHarmless, isReference, looksRandom, sensitivityOf } from '../store';
import { argumentsOf } from './programs';

/** For each value that may not be repeated, the word for what it is. */
export type Placeholders = ReadonlyMap<string, string>;

const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g;
const SETTING = /^(?<name>(?:\$env:|-{1,2})?[\w.-]+)=(?<value>.*?);?$/s;
/** Quotes, also those that a cut left open, and the punctuation of a line or a sentence. */
const SURROUNDINGS = /^[\\("'`]+|[\\)"'`;,:]+$/g;
/** A file's name may have a hash in it, as a migration's does. */
const PROJECT_FILE = /^(?:\.\/)?(?:\.?[a-z][a-z_-]*\/)+[\w.-]+\.[a-z]{1,5}$/;
const MASKS = /(\S*?)\[REDACTED\]/g;
/** What stands before the name of a program or a task. */
const LAUNCHES =
  /^(?:\w+=\S* )*(?:(?:npx|bunx|uvx|make|just|(?:npm|pnpm|yarn|bun)(?: run)?|\w+ (?:exec|dlx)|\w+ -m)(?: -\S+)* )?$/;
const NAMES_A_THING =
  /filter|package|features?|target|scheme|test|grep|branch|label|title|ignore|exclude|include|options|flags|opts/i;

/** The values in a command, or in a part of one, that are not plainly harmless. `earlier` is what led up to the part. */
export function placeholdersFor(command: string, earlier = ''): Map<string, string> {
  const found = new Map<string, string>();
  for (const [word] of command.matchAll(WORD)) {
    const setting = SETTING.exec(word)?.groups;
    const name = setting?.name ?? /(?:^|\s)(--?[\w-]+) $/.exec(earlier)?.[1] ?? '';
    const value = (setting?.value ?? word).replace(SURROUNDINGS, '');
    const isVariable = setting !== undefined && !name.startsWith('-');
    if (/\s/.test(value) && !(isVariable && /^[\w !]+$/.test(value))) {
      // A script, a query or a message is judged word by word.
      for (const [inner, kind] of placeholdersFor(value.replace(/["']/g, ' '), earlier.replace(/-\S+ $/, '') || '… '))
        found.set(inner, kind);
    } else if (
      !mayBeRepeated(value, name, isVariable ? undefined : LAUNCHES.test(earlier) ? 'names' : argumentsOf(earlier))
    )
      found.set(value, kindOf(value, name));
    earlier = /^(?:&&|\|\|?)$|;$/.test(word) ? '' : `${earlier}${word} `;
  }
  return found;
}

/** Writes `<password>`, `<value>` and the like for those values and for every mask. */
export function withPlaceholders(text: string, placeholders: Placeholders, [open, close] = '<>'): string {
  const unmasked = text.replace(MASKS, (_, lead: string, at: number) => {
    const name = /([\w-]+)\W*$/.exec(text.slice(0, at) + lead)?.[1] ?? '';
    return `${lead}${open}${sensitivityOf(name) === 'password' ? 'password' : 'secret'}${close}`;
  });
  if (placeholders.size === 0) return unmasked;
  const values = [...placeholders.keys()].sort((left, right) => right.length - left.length).map(escapePattern);
  const pattern = new RegExp(`(?<![\\w-])(?:${values.join('|')})(?![\\w-])`, 'g');
  return unmasked.replace(pattern, (value) => `${open}${placeholders.get(value)}${close}`);
}

function mayBeRepeated(value: string, name: string, kind: ReturnType<typeof argumentsOf>): boolean {
  if (value.includes(REDACTED) || isReference(value) || isHarmless(value)) return true;
  if (PROJECT_FILE.test(value)) return true;
  if (looksRandom(value)) return false;
  if (kind === 'names') return true;
  // An operand or a name may be many words long. The value of an unknown option could then be a passphrase.
  const isName =
    kind === 'tasks' || name === '' || value.startsWith('-') || describesAccount(name) || NAMES_A_THING.test(name);
  return isName && isHarmless(value.replace(/[_-]|(?<=[a-z])(?=[A-Z][a-z])/g, ' '));
}

function kindOf(value: string, name: string): string {
  if (sensitivityOf(name) === 'password') return 'password';
  if (value.includes('://')) return 'address';
  if (/^[\w.~$-]*(?:[\\/][\w.-]+){2,}$/.test(value)) return 'path';
  return /^[\da-f]{7,40}$/.test(value) && name === '' ? 'id' : 'value';
}
