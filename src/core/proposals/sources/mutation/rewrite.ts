// Guidance that takes the place of a line, rather than adding one.
import * as z from 'zod';
import { oneLine, sharedCount, terms } from '../../../base';
import { demandsCheck } from '../../../calls';
import { passagesOf, tryReadTarget } from '../../../guidance';
import { maskSecrets } from '../../../store';
import type { Inputs } from '../../inputs';
import { placeRule } from '../../placement/home';
import { changeRule } from '../../placement/lines';
import type { FileChange, RuleChange } from '../../proposal';
import { ruleText } from '../../rules';
import type { Recurrence } from './patterns';

/** A paragraph or the words of a list item, on one line. It is known by its text, which stays true when lines move. */
export const TargetLine = z.object({ path: z.string(), text: z.string() });
export type TargetLine = z.infer<typeof TargetLine>;

const MOST_LINES = 8;
/** An answer's line has at most 300 characters, and must be able to say all that the old one did. */
const LONGEST_LINE = 240;
const CHECKBOX = /^\[[ xX]\] /;
const FULL_STOP = /\.$/;
const HEDGE =
  /\b(?:unless|except|only|if|when(?:ever)?|where|but|or|otherwise|instead|optional(?:ly)?|possible|ideally|usually|may|might)\b/i;

/** The lines of a recurrence's target that bear most on it, in the file's order. `guards`: it asks for a check or forbids something. */
export function nearbyLines(inputs: Inputs, recurrence: Recurrence): (TargetLine & { guards: boolean })[] {
  const { skill, guidance, supporting } = recurrence;
  const path = skill?.path ?? placeRule(inputs, ruleText(guidance), undefined).path;
  const subject = terms([guidance, ...supporting.flatMap(({ deviation, lesson }) => [deviation, lesson])].join('\n'));
  return rewritable(tryReadTarget(inputs.tree, path) ?? '')
    .map((passage) => ({ ...passage, shared: sharedCount(subject, terms(passage.text)) }))
    .filter(({ shared }) => shared > 0)
    .sort((left, right) => right.shared - left.shared)
    .slice(0, MOST_LINES)
    .sort((left, right) => left.line - right.line)
    .map(({ text, lead, headings }) => ({ path, text, guards: demandsCheck([...headings, lead, text].join('\n')) }));
}

/** Whether new words say all that a guarding line did. Code cannot judge a paraphrase, so they may only add to its end. */
export function keepsGuard(old: string, wording: string): boolean {
  const added = addedTo(old, wording);
  return added !== undefined && !HEDGE.test(added);
}

/** The change that puts the guidance in the line's place. Undefined when the file no longer has that line. */
export function rewriteOf(
  inputs: Inputs,
  { path, text: replaces }: TargetLine,
  guidance: string,
): { rule: RuleChange; change: FileChange } | undefined {
  const before = tryReadTarget(inputs.tree, path) ?? '';
  if (!rewritable(before).some(({ text }) => text === replaces)) return undefined;
  // Words that stay are the person's own markdown, and are not escaped as a model's are.
  const added = addedTo(replaces, guidance);
  const text =
    added === undefined
      ? (CHECKBOX.exec(replaces)?.[0] ?? '') + ruleText(guidance.replace(CHECKBOX, ''))
      : replaces.replace(FULL_STOP, '') + added.replace(/\S.*/, ruleText);
  const rule = { text, replaces };
  const after = changeRule(before, rule);
  return after === undefined || after === before ? undefined : { rule, change: { path, before, after } };
}

/** What the wording puts after the old line. Undefined when it does not begin with that. */
function addedTo(old: string, wording: string): string | undefined {
  const [kept, all] = [old.replace(CHECKBOX, '').replace(FULL_STOP, ''), wording.replace(CHECKBOX, '')];
  const added = all.slice(kept.length);
  return all.startsWith(kept) && /^(?:[\s.,;:]|$)/.test(added) ? added : undefined;
}

/** Front matter is no passage. A line that stands twice could not be told from its twin. */
function rewritable(file: string): ReturnType<typeof passagesOf> {
  const flat = oneLine(file);
  return passagesOf({ text: file }).filter(
    ({ kind, text, headings, isExample }) =>
      (kind === 'item' || kind === 'paragraph') &&
      !isExample &&
      !headings.some((heading) => /level history/i.test(heading)) &&
      // A line that opens with `@` loads another file.
      !text.startsWith('@') &&
      text.length <= LONGEST_LINE &&
      flat.indexOf(text) === flat.lastIndexOf(text) &&
      maskSecrets(text) === text &&
      changeRule(file, { text, replaces: text }) !== undefined,
  );
}
