import { groupBy, tally } from '../../base';
import { isRisky } from '../../calls';
import type { Done } from './clues';
import { STAGING, commandOf, isHandover } from './steps';

/** Arguments with one place in a command: a flag, a flag's value, or a stretch of operands. */
interface Slot {
  text: string;
  /** What to call it if it varies. A flag has no name, being part of the command's form. */
  name?: string;
  /** The flag that it is joined to by `=`. */
  joined?: string;
}

/** A value that this share of the uses agree on is part of the procedure. */
const AGREED = 0.5;
/** Operands of which there may be any number. Any other has a place of its own, as a remote has before a branch. */
const LISTS = /^(?:files|package|name)$/;
const SHORT_FLAGS: Record<string, string> = {
  o: 'output',
  f: 'file',
  p: 'package',
  k: 'pattern',
  t: 'name',
  b: 'branch',
};

/** A step as a command to reuse: the commonest form that worked, with `{name}` for each part that varied. */
export function templateOf(uses: readonly Done[]): string {
  const safe = uses.filter((use) => !isRisky(commandOf(use)));
  const alike = commonestForm(safe.length > 0 ? safe : uses);
  const { lead = '', slots = [] } = alike[0] ?? {};

  const parts = slots.map(({ name, joined = '' }, index) => {
    const texts = alike.map((use) => use.slots[index]?.text ?? '');
    // Only the conversation whose login failed shows that a plain word there is the password.
    const secret = texts.find((each) => /\{(?:password|secret)\}/.test(each));
    if (secret) return joined + secret;
    const [text = '', times = 0] = tally(texts)[0] ?? [];
    const settled = times >= 2 && times >= alike.length * AGREED && !/…|^\{\w+\}$/.test(text);
    if (name === undefined || (settled && !/^(?:message|title|body)$/.test(name))) return joined + text;
    return joined + (/^["']/.test(text) && name !== 'files' ? `"{${name}}"` : `{${name}}`);
  });
  const [directory] = tally(alike.map((use) => use.directory))[0] ?? [];
  return inFolder(directory, [lead, ...parts].join(' '));
}

/** In a subshell, so that the next step starts at the project's root again. */
export function inFolder(directory: string | undefined, command: string): string {
  return directory ? `(cd ${/^[\w./-]+$/.test(directory) ? directory : '{directory}'} && ${command})` : command;
}

/** A program that is given other options each time is being tried out, and there is no one command to write down. */
export function hasUsualForm(uses: readonly Done[]): boolean {
  return commonestForm(uses).length >= Math.max(2, uses.length / 4);
}

function commonestForm(uses: readonly Done[]): (Done & { slots: Slot[] })[] {
  const forms = groupBy(
    uses.map((use) => ({ ...use, slots: slotsOf(use) })),
    ({ lead, slots }) => [lead, ...slots.map(({ text, name, joined = '' }) => (name ? `${joined}…` : text))].join(' '),
  );
  return [...forms.values()].reduce((best, form) => (form.length > best.length ? form : best), []);
}

function slotsOf({ key, args }: Done): Slot[] {
  const slots: Slot[] = [];
  let operands: Slot | undefined;
  for (const word of args) {
    const assignment = /^(--?[\w.-]+=)(.+)$/.exec(word);
    const previous = slots.at(-1);
    if (assignment)
      slots.push({
        text: assignment[2] ?? '',
        joined: assignment[1],
        name: nameAfter(key, assignment[1] ?? '') ?? 'value',
      });
    else if (word.startsWith('-')) slots.push({ text: word });
    else if (operands && operands === previous && LISTS.test(operands.name ?? '')) operands.text += ` ${word}`;
    else {
      const named = previous && !previous.name && !looksLikePath(word) ? nameAfter(key, previous.text) : undefined;
      slots.push({ text: word, name: named ?? nameOfOperand(key, word, !operands) });
      operands = named ? undefined : slots.at(-1);
    }
  }
  return slots;
}

function nameAfter(key: string, flag: string): string | undefined {
  const name = flag
    .replace(/^-D(?=\w)|^-+|=$/g, '')
    .toLowerCase()
    .replace(/\W/g, '-');
  // Elsewhere `-m` is a marker, a module or a mode.
  if (/^.?m$/.test(name)) return isHandover(key) ? 'message' : 'value';
  return name.length > 2 ? name : SHORT_FLAGS[name.slice(-1)];
}

function nameOfOperand(key: string, word: string, isFirst: boolean): string {
  if (key === 'git push' && isFirst) return 'remote';
  if (/^git (?:push|rebase|merge)/.test(key)) return 'branch';
  if (key === STAGING) return 'files';
  if (/ (?:get|add|install|i|update|upgrade|require)$/.test(key)) return 'package';
  if (/^v?\d+\.\d/.test(word)) return 'version';
  return looksLikePath(word) ? 'files' : 'name';
}

function looksLikePath(word: string): boolean {
  return /^[^\s"']*(?:\/|\.[a-z]+$)|^\.$/.test(word);
}
