import { posix } from 'node:path';
import { splitSpans } from '../../text/markdown';
import { linesOf } from '../merge';

/** Something that a guidance file expects the project to have. */
export interface Mention {
  kind: 'path' | 'script' | 'tool' | 'make' | 'just';
  /** As the file spells it. */
  name: string;
  /** Zero-based. */
  line: number;
}

const COMMANDS: [Mention['kind'], RegExp][] = [
  ['script', /(?<![\w-])(?:npm|pnpm|yarn|bun) run ([a-z][\w:-]*)(?![\w:./*<{-])/gi],
  ['tool', /(?<![\w-])(?:npx|bunx|pnpm exec) ([a-z][\w-]*)(?![\w@./-])/g],
  ['make', /(?:^\s*|[$;&] )make ([a-z][\w-]*)(?![\w=./*<{-])/g],
  ['just', /(?:^\s*|[$;&] )just ([a-z][\w-]*)(?![\w=./*<{-])/g],
];
const PATH = /^(?:\{\{KB_PATH\}\}\/|\.\/)?[\w.][\w.@-]*(?:\/[\w.@-]+)*\/?$/;
/** A line that tells of what was removed is right to name it. */
const PAST = /\b(?:removed|deleted|renamed|no longer|formerly|used to|deprecated|replaced|legacy)\b/i;

/** The paths, scripts and commands in a file's code spans, code blocks and links. */
export function mentionsIn(text: string): Mention[] {
  let fenced = false;
  return linesOf(text).flatMap((content, line) => {
    if (/^\s*(?:```|~~~)/.test(content)) {
      fenced = !fenced;
      return [];
    }
    if (PAST.test(content)) return [];
    const code = fenced ? [content] : splitSpans(content).flatMap((span) => (span.code ? [span.text] : []));
    const links = content.match(/(?<=\]\()[^()\s#]+|\{\{KB_PATH\}\}\/[\w./-]*\w/g) ?? [];
    const paths = [...code.flatMap((each) => each.split(/[\s"'=,()]+/)), ...links]
      .map((word) => word.replace(/(?::\d+){1,2}$/, ''))
      .filter(isPath);
    return [
      ...paths.map((name) => ({ kind: 'path' as const, name, line })),
      ...COMMANDS.flatMap(([kind, pattern]) =>
        code.flatMap((each) => [...each.matchAll(pattern)].map((match) => ({ kind, name: match[1] ?? '', line }))),
      ),
    ];
  });
}

function isPath(word: string): boolean {
  return (
    PATH.test(word) && !word.includes('..') && (word.includes('/') || /^\.[a-z]\w{0,4}$/i.test(posix.extname(word)))
  );
}
