import { clip, escapePattern, visibleText } from '../base';
import { maskSecrets } from '../store';

/** A word or two occur anywhere, and so prove nothing. Scripts without spaces say as much in fewer characters. */
const SHORTEST_BYTES = 6;

/** Line breaks, case, backticks, the style of quotation marks and the coding of accents may differ. Words may not. */
export function occursIn(source: string, quotation: string): boolean {
  const words = comparable(quotation).replace(/^['…]+|(?:['…]|\.{3})+$/g, '');
  return Buffer.byteLength(words) >= SHORTEST_BYTES && comparable(source).includes(words);
}

/** Whether a name or a piece of code occurs in a text. `<name>` and an ellipsis in it stand for anything. */
export function mentions(source: string, code: string): boolean {
  const parts = comparable(code).split(/<[^<>]*>|…|\.{2,3}|\*+|\(\)/);
  const literal = parts.map((part) => part.trim().replace(/^\W+$|[/:=]$/, '')).filter(Boolean);
  return new RegExp(literal.map(escapePattern).join('.{0,200}?')).test(comparable(source));
}

/** A model's words inside a message of Forge's. */
export function excerptOf(text: string): string {
  return `"${clip(visibleText(maskSecrets(text)), 80)}"`;
}

function comparable(text: string): string {
  return visibleText(text.replace(/[`⏎]/g, (mark) => (mark === '`' ? '' : ' ')))
    .replace(/[‘’“”"]/g, "'")
    .toLowerCase()
    .normalize();
}
