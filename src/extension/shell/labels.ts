// A sidebar of the default width shows about thirty characters of a row, so the words that differ have to come first.
import { groupBy, oneLine, plainText, splitSpans } from '../../core/app';
import type { Row } from './row';

/** What is left of those beside an indent and a badge, in a wide font. */
const VISIBLE = 26;
const LONGEST_PATH = 16;

/** Of several commands that fail alike, the first is enough. */
const COMMANDS = /^(`[^`]+`)(?:(?:,| and) `[^`]+`)* (.*)/;
/** The row's icon says as much. */
const FAILS = /^(?:fails? (?:with|on)|keeps? failing on|warns?|(?:is|are) blocked with) (?:“\W*([^“”]*)”)?/;
const LACKS = /^(?:fails? for lack of|cannot find the module) /;
const RUNNER = /^`[\w-]+ run (?=[^`-])/;
/** Words, numbers, the parts of a name in camel case, and single other characters. */
const PIECE = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\d+|[^]/gu;

/** Gives each row, at any depth, the label that tells it best from its neighbours. */
export function withShortLabels(rows: Row[]): Row[] {
  const short = rows.map(({ label }) => shorten(label));
  const isAmbiguous = (label: string): boolean => short.indexOf(label) !== short.lastIndexOf(label);
  const labels = tellApart(
    rows.map(({ label }, index) => (isAmbiguous(short[index] ?? '') ? plainText(label) : (short[index] ?? ''))),
  );
  return rows.map((row, index) => ({
    ...row,
    shown: labels[index],
    children: row.children && withShortLabels(row.children),
  }));
}

function shorten(label: string): string {
  const text = oneLine(label);
  return splitSpans(plainText(text).length > VISIBLE ? troubleFirst(text) : text)
    .map((span) => (span.code ? span.text.replace(/(?<!\S)[\w.~@-]*\/\S+/g, shortPath) : span.text))
    .join('');
}

/** "`npm run lint` keeps failing on `eqeqeq`" becomes "`lint`: `eqeqeq`". */
function troubleFirst(label: string): string {
  const [, command = '', rest = ''] = COMMANDS.exec(label) ?? [];
  const trouble = rest.replace(FAILS, '$1').replace(LACKS, 'no ');
  return trouble === rest ? label : `${command.replace(RUNNER, '`')}: ${trouble}`;
}

/** It is the end of a path that tells one from another. */
function shortPath(path: string): string {
  const parts = path.split(/\/(?!$)/);
  if (path.length <= LONGEST_PATH) return path;
  const two = parts.slice(-2).join('/');
  // A name such as SKILL.md or index.ts says little without its folder.
  const isCommon = /^(?:[A-Z]+|index|main|page|route|mod|lib|__init__)\.\w+$/.test(parts.at(-1) ?? '');
  const end = isCommon && parts.length > 2 && !parts.at(-2)?.startsWith('.') ? two : parts.at(-1);
  return `…/${end}`;
}

/** Of labels that begin alike, keeps the first word and goes on near the place where each departs from its nearest twin. */
function tellApart(labels: string[]): string[] {
  const alike = groupBy(labels, (label) => label.slice(0, VISIBLE));
  return labels.map((label) => {
    const twins = (alike.get(label.slice(0, VISIBLE)) ?? []).filter((other) => other !== label);
    if (twins.length === 0) return label;
    const pieces = label.match(PIECE) ?? [];
    const shared = twins.map((twin) => {
      const others = twin.match(PIECE) ?? [];
      const at = pieces.findIndex((piece, index) => piece !== others[index]);
      return at === -1 ? pieces.length : at;
    });
    const from = pieces.slice(0, Math.max(...shared)).join('').length;
    if (from === label.length) return label;
    const head = /^(?:[^:]{1,12}:|\S{1,12}(?= ))/.exec(label)?.[0] ?? label.slice(0, 10);
    // The word is shown from its start, where that leaves the difference in sight.
    const word = label.lastIndexOf(' ', from - 1) + 1;
    return `${head} …${label.slice(from - word < VISIBLE - head.length - 6 ? word : from)}`;
  });
}
