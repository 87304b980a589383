import { inlineCode, inlineText, splitSpans } from '../base';
import { maskSecrets } from '../store';

const BULLET = /^\s*[-*+]\s+/;

/** Makes mined text fit to stand as one list item in an instruction file. */
export function ruleText(rule: string): string {
  // Claude Code and Gemini load the file named after an `@`, unless it stands in a code span.
  const quoted = splitSpans(maskSecrets(rule).replace(BULLET, '')).map((span) =>
    span.code ? inlineCode(span.text) : span.text.replace(/(?<=^|\s)@[^\s`]*[^\s`.,;:]/g, (path) => inlineCode(path)),
  );
  return inlineText(quoted.join(''));
}
