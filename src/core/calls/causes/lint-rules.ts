// What a lint rule wants, said as something to do.
import { inlineCode } from '../../base';

/** Rules whose own message says only what is wrong. They go by name or message, so that linters share them. `#` is the limit. */
const DEMANDS: [RegExp, string][] = [
  [/(?:header|subject)-max-length/, 'keep commit subjects within # characters'],
  [/(?:body|footer)-max-line-length/, 'wrap commit bodies at # characters'],
  [/\b(?:type|subject)-empty/, 'write commit subjects as `type: summary`'],
  [/subject-case/, 'start commit summaries in lower case'],
  [/line.length|line (?:is )?too long|max-len|\blll\b/i, 'keep lines within # characters'],
  [/function.body.length|max-lines-per-function|funlen|too.many.lines|MethodLength/i, 'keep functions within # lines'],
  [/closure.body.length/, 'keep closures within # lines'],
  [/type.body.length|ClassLength/, 'keep types within # lines'],
  [/file.length|max-lines\b/, 'keep files within # lines'],
  [/cyclomatic|cognitive|^complexity|C901/i, 'split complex functions'],
  [/errcheck/, 'handle every returned error'],
  [/wrapcheck|errorlint/, 'wrap errors from other packages with `%w`'],
  [/goconst/, 'make repeated strings constants'],
  [/no-?explicit-?any/i, 'give values a type other than `any`'],
  [/non-?null-?assertion|force.unwrap/i, 'check for missing values instead of asserting with `!`'],
  [/useImportType|consistent-type-imports/, 'import types with `import type`'],
  [/no-floating-promises/, 'await or handle every promise'],
  [/exhaustive-?dep/i, "list all of a hook's dependencies"],
  [/could be a .const fn/, 'make functions `const fn` where possible'],
  [/missing backticks/, 'put identifiers in doc comments in backticks'],
  [/identical bodies/, 'merge match arms with identical bodies'],
  [/E402|PLC0415/, 'keep imports at the top of the file'],
  [/B904/, 'chain exceptions with `raise … from`'],
  [/missing.(?:doc|jsdoc)|\bD10\d/i, 'document public items'],
  [/MD040/, 'give every code fence a language'],
  [/MD001/, 'skip no heading level in Markdown'],
  [/MD0(?:22|31|32)/, 'put blank lines around headings, lists and code fences'],
  [/MD036/, 'use headings, not bold lines'],
  [/MD034/, 'write URLs in Markdown as links or in angle brackets'],
  [/prettier\/prettier/, 'format with Prettier'],
  [/B905/, 'pass `strict=` to `zip()`'],
  [/SC2086/, 'quote shell variables'],
];

/** The usual linters of each language, by which a project's script for one is known. */
export const LINTERS: Record<string, RegExp | undefined> = {
  js: /eslint|biome|oxlint/,
  md: /markdownlint/,
  py: /ruff|flake8|pylint/,
  go: /golangci/,
  rs: /clippy/,
  rb: /rubocop/,
  swift: /swiftlint/,
};

const LIMIT =
  /Expected: (\d+)|\d > (\d+)|\[\d+\/(\d+)\]|(\d+) (?:characters |lines )?or (?:less|fewer)|(?:longer than|max\w*|limit)\D{0,30}(\d+)/i;

export function limitIn(line: string): string | undefined {
  return LIMIT.exec(line)?.slice(1).find(Boolean);
}

/** A clause that starts with a verb in lower case. */
export function knownDemand(rule: string, line: string): string | undefined {
  const limit = limitIn(line);
  const demand = DEMANDS.find(([pattern]) => pattern.test(`${rule} ${line}`))?.[1];
  return limit ? demand?.replace('#', limit) : demand?.replace(/# \w+/, 'the limit');
}

/** The same for any rule, in the linter's words. */
export function quotedDemand(rule: string, line: string, quote: (words: string) => string): string {
  const [before = '', after = ''] = line.split(rule);
  // A line may hold only the place and the rule, and leave the message to the next.
  const leading = before === '' ? line : before.replace(/^.*?\d(?::\d+)*[:\s] ?|\s*[([]$/g, '');
  const message = (after.length > 12 ? after : leading)
    .replace(/^(?:\/\S+|[^\p{L}'"`]|[A-Z]{5,}\b|(?:error|warning|info|style)(?=\)?:|\s+[A-Z]|$)|[A-Z]\d{3,4}:)+/u, '')
    .replace(/ \[\w+: .*\]$/, '');
  if (!/\S \S/.test(message)) return `follow ${inlineCode(rule)}`;
  return `${rule.includes(' ') ? 'avoid' : 'heed'} ${quote(message.trim())}`;
}
