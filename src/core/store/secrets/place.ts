// Hooks load this folder, so nothing that it imports may load zod.

/** Where a secret stands in a text. A quoted one includes its quotes. */
export type Place = [start: number, end: number];

/** One way of finding secrets. */
export interface Finder {
  /** Text without this holds none of its kind, and one search for it is far cheaper than the finder. */
  cue: RegExp;
  find(text: string): Place[];
}

/** Several finders behind one cue, which must be in any text that one of theirs is in. */
export function behind(cue: RegExp, finders: readonly Finder[]): Finder {
  return { cue, find: (text) => findAll(text, finders) };
}

export function findAll(text: string, finders: readonly Finder[]): Place[] {
  let places: Place[] = [];
  for (const { cue, find } of finders) if (cue.test(text)) places = places.concat(find(text));
  return places;
}

/** The places of a pattern's `value` group. */
export function placesOf(text: string, pattern: Pattern, accept: (value: string) => boolean = () => true): Place[] {
  const places: Place[] = [];
  const expression = pattern();
  expression.lastIndex = 0;
  for (let match; (match = expression.exec(text));) {
    const place = match.indices?.groups?.value;
    if (place && accept(text.slice(...place))) places.push(place);
  }
  return places;
}

/** Made when first needed, since a hook seldom masks anything and making them all would slow each of its calls. */
export type Pattern = () => RegExp;

/** In the source, `\x60` stands for a backtick. */
export function patternOf(source: string, flags = ''): Pattern {
  let expression: RegExp | undefined;
  return () => (expression ??= new RegExp(source, `dg${flags}`));
}

/** A quoted string, also one whose quotes are escaped because it stands inside another. */
export const QUOTED = String.raw`"(?:[^"\\\n]|\\.){0,4096}"|'(?:[^'\\\n]|\\.|''){0,4096}'|\\"[^"\n]{0,4096}?\\"`;

/** One word of a command line, with any quoted parts. No text fits it in two ways, or a search could take for ever. */
export const WORD = String.raw`(?:"(?:[^"\\\n]|\\.){0,4096}"|'[^'\n]{0,4096}'|\\"[^"\\\n]{0,4096}\\"|\\[^\s"]|[^\s"'\x60;|\\]){1,1024}`;

/** The space between two words of a command, which may go on in the next line. */
export const GAP = String.raw`(?:[ \t]|[\\\x60^]\r?\n){1,80}`;

export function unquoted(value: string): string {
  return /^(\\?["'`])(.*)\1$/s.exec(value)?.[2] ?? value;
}
