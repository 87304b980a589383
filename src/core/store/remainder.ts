// What is left of a text when Forge's part is taken out.

/** What is to remain of a file: its new text, null for nothing, or undefined for all of it. */
export type Remainder = string | null | undefined;

/** A line of a log, unchecked. */
export type Fields = Readonly<Record<string, unknown>>;

/** Opens what remains of a page that Forge wrote and a person edited, so that it is no longer read as that page. */
export const REMAINDER_NOTE = '<!-- Forge has forgotten what it wrote here. These lines are yours. -->';

/** The lines that are not Forge's, each with its own ending. */
export function withoutLines(text: string, isOwn: (line: string) => boolean): string | null {
  const rest = text
    .split(/(?<=\n)/)
    .filter((line) => !isOwn(line.trimEnd()))
    .join('');
  return rest.trim() === '' ? null : rest;
}

/** The lines of a log that are not Forge's. A line that was cut short is judged by the text fields that it still has. */
export function withoutRecords(text: string, isOwn: (record: Fields) => boolean): string | null {
  return withoutLines(text, (line) => isOwn(fieldsIn(line)));
}

/** The fields of a JSON object, or as many of its text fields as can be made out when it is damaged. */
export function fieldsIn(json: string): Fields {
  try {
    return Object(JSON.parse(json)) as Fields;
  } catch {
    const pairs = json.startsWith('{') ? [...json.matchAll(/"(\w+)": ?(?:"([^"]*))?/g)] : [];
    return Object.fromEntries(pairs.reverse().map(([, key, value]) => [key, value ?? '']));
  }
}
