// Whether the value that follows a telling name is the secret, or only code or prose about one.
import { NAME_CUE, type Sensitivity } from './names';
import { unquoted } from './place';
import { isDummy, isFileName, isHarmless, isPath, isReference, looksChosen, looksRandom } from './values';

/**
 * How surely a name is being given a value: `tight` as in a shell or a tag, `loose` as in settings, source code and
 * error messages alike, and `faint` where it may only be the word before another.
 */
export type Binding = 'tight' | 'loose' | 'faint';

export interface Named {
  name: string;
  sensitivity: Sensitivity;
  /** The text before the name on its line. */
  before: string;
}

interface Given extends Named {
  value: string;
  quoted: boolean;
  binding: Binding;
  /** The text after the value. */
  after: string;
}

/** Words of a program or a message that follow a name where a value could. */
const NO_VALUE =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|str|string|text|number|int|bool|boolean|bytes|\w+Array|any|object|varchar|optional|required(?:\|.*)?|include|omit|inherit|read|write|same-origin|await|new|async|function|this|self|not|is|was|must|cannot|can't|should|invalid|missing|expired|incorrect|wrong|empty|unset|set|hidden|redacted|masked|failed|error|ok|the|a|an|and|or|to|for|with|if|in|flag|option|please|permission|authentication|sorry|too|field|value|expected|identifier|\d{1,3}|\d+[,.:]\d+|[^\p{L}\p{N}]*)[.!?]?$/iu;
/** A call, an index or a generic type; a member of something; a list, a block or a test for truth. */
const EXPRESSIONS = [
  /^[&*!@$:]{0,2}[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*(?:[([<](?:["')\]]|$|[A-Za-z_.]+[)\]>,]|[A-Za-z_.]+$)|!?\()/,
  /^[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+\d?)+!?$/,
  /^[[{(]|^!!/,
];
/** ODBC quotes a value with braces, where a template would name a short variable. */
const BRACED = /^\{((?![\w.]*(?:pass|pwd|secret|token|key))[^{}]{8,})\}$/i;
const IDENTIFIER = /^[a-z]+(?:[A-Z][a-z]+|_[a-z]+)*$|^(?:[A-Z][a-z]+)+$/;

export function isSecret(written: string, after: string, named: Named, binding: Binding): boolean {
  const value = unquoted(written.replace(/^[bruf@](?=["'])/, '').replace(BRACED, '"$1"'));
  const given = { ...named, value, quoted: value !== written, binding, after };
  if (binding === 'faint' && !isOddNeighbour(given)) return false;
  if (standsForOne(given) || isCode(given)) return false;
  if (named.sensitivity === 'doubtful') return binding !== 'faint' && settlesDoubt(given);
  return isOdd(value) || !isProse(given);
}

/** It says where the secret is, or that there is none. */
function standsForOne({ name, value, sensitivity }: Given): boolean {
  if (NO_VALUE.test(value) || isReference(value) || isDummy(value) || /\*{6}$/.test(value)) return true;
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(value) && NAME_CUE.test(value)) return true;
  if (/^(?:id|src)=|^[\w-]+=[<$[]/.test(value) || (/^[a-z]+:\/\//.test(value) && isHarmless(value))) return true;
  // A password may have a slash in it, and so has a user with one.
  return sensitivity === 'password' || name.endsWith('_AUTH') ? isFileName(value) : isPath(value);
}

function isCode(given: Given): boolean {
  const { name, value, quoted, after } = given;
  if (quoted || isSetting(given)) return false;
  if (EXPRESSIONS.some((each) => each.test(value)))
    return /^[[!]/.test(value) || (!looksRandom(value) && !/\d.*[()]|[()].*\d/.test(value));
  if (value.toLowerCase() === name.toLowerCase()) return true;
  return IDENTIFIER.test(value) && (/^[,;)]|^ ?[}|?]/.test(after) || (NAME_CUE.test(value) && /[A-Z_]/.test(value)));
}

/** A variable, an option or a part of an address, where no language takes a bare word for an expression. */
function isSetting({ name, before, binding }: Given): boolean {
  return (
    binding === 'tight' &&
    (!/[a-z]/.test(name) ||
      /^TF_VAR_/.test(name) ||
      /\bexport $/.test(before) ||
      /[-?&;.<]$|\s--?[\w-]+ $/.test(before))
  );
}

function isOdd(value: string): boolean {
  return looksChosen(value) || (looksRandom(value) && !/\s/.test(value));
}

/** The next word counts when it is strange enough, and is no other setting, duration or path. */
function isOddNeighbour({ value, sensitivity }: Given): boolean {
  if (/^\w+=.|^\d+m\d+s$|…|^\.?[\w/-]+\/.*\//.test(value)) return false;
  return value.length >= (sensitivity === 'password' ? 6 : 12) && isOdd(value);
}

function settlesDoubt(given: Given): boolean {
  const { name, value, binding } = given;
  if (/^x-.*(?:auth|key)$/i.test(name)) return true;
  if (name === 'key' && /[-?&]$/.test(given.before) && /^[a-z]{10,}$/.test(value) && binding === 'tight') return true;
  if (/^pin$/i.test(name)) return /^\d{4,8}$/.test(value);
  if (/^pwd$/i.test(name) && isSetting(given)) return !/^[/~]/.test(value);
  // An agent's own session is named by a date or a UUID, and a cache's key opens with words. Neither opens anything.
  if (/sess/i.test(name) && (binding !== 'tight' || /^[\da-f]{4,8}-[\da-f]{2,4}-|^.{0,11}$/.test(value))) return false;
  if (/^keys?$/i.test(name) && /^[A-Za-z]{3,}-[a-z]{3,}-/.test(value)) return false;
  if (/^[A-Z][A-Z\d_]*_(?:KEY|AUTH|SALT|PEPPER)$/.test(name) && binding === 'tight')
    return value.length > 8 || isOdd(value);
  return (
    value.length >= 8 && ((isOdd(value) && /\d/.test(value)) || (/auth/i.test(name) && /^[^\s:/]+:\S{6,}$/.test(value)))
  );
}

/** Whether plain words after a name go on with a sentence, as in "Unexpected token: else" or "tests pass: all". */
function isProse(given: Given): boolean {
  const { name, sensitivity, before, value, quoted, binding, after } = given;
  if (isSetting(given) && !before.includes('<')) return false;
  if (/^(?:pass|pw)$/i.test(name) && binding === 'loose' && /[/-]$/.test(before)) return true;
  if (/^pass$/i.test(name) && binding === 'loose' && /[a-z] $/i.test(before)) return true;
  if (quoted) return /^[A-Z].*[a-z] [a-z]|\b(?:must|your|password|token) /.test(value);
  if (binding === 'tight') return /^[A-Z][a-z]+$/.test(value) && /^ [a-z]+[ ?.<]/.test(after) && before.includes('<');
  if (!/[a-z]/.test(name) || /^x-/i.test(name)) return false;
  const standsAlone = /^[ \t]*(?:\r?\n|$|#)/.test(after) || !isHarmless(value);
  if (sensitivity === 'secret') return !(value.length >= 10 && standsAlone) && !/^\d{4,}$/.test(value);
  if (/^ [a-z]+(?:ed|ing)\b/.test(after) && NAME_CUE.test(value)) return true;
  return !standsAlone && !/^\s*[\w.-]*$/.test(before) && !/^(?: [a-z]+:|["'])/.test(after);
}
