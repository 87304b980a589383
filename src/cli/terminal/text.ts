// Puts mined text on a screen so that it can neither move the cursor nor hide anything.

/** Characters that an agent reads and a person would not see. The two that join and colour emoji are let through. */
const INVISIBLE = /(?!\t|\u200d|\ufe0f)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

const STYLES = { bold: [1, 22], dim: [2, 22], red: [31, 39], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };
export type Style = keyof typeof STYLES;

/** One line of the screen. A line break in its text is shown like any other control character. */
export type Line = string | { text: string; style: Style };

export function styled(style: Style, text: string): Line {
  return { text, style };
}

/** One line, with each invisible character spelled out, as in `<U+202E>`. */
export function visible(text: string): string {
  const spelled = (character: string): string =>
    `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`;
  return text.replace(INVISIBLE, spelled);
}

export function renderLine(line: Line, hasColours: boolean): string {
  if (typeof line === 'string') return visible(line);
  const [on, off] = STYLES[line.style];
  return hasColours ? `\x1b[${on}m${visible(line.text)}\x1b[${off}m` : visible(line.text);
}

/** Somebody else's lines, each behind a bar, so that none can pass for a line of a diff or for a question. */
export function quotedLines(text: string): string[] {
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => `  │ ${line}`);
}

/** An item of a numbered list. */
export function numbered(index: number, lines: string[]): string {
  return `${`${index + 1}.`.padEnd(3)} ${lines.map(visible).join('\n    ')}`;
}
