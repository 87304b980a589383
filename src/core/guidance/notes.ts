// What a team, or its agents, already wrote down about past mistakes.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { clip, oneLine, readLossily, splitFrontMatter } from '../base';
import { maskSecrets } from '../store';
import { filesBelow } from './files/below';
import { normaliseText } from './files/text';
import type { Worktree } from './files/worktree';
import { headerOf } from './skills/library';

export interface Note {
  /** From the project's root, or absolute for one in an agent's own folder. */
  path: string;
  file: string;
  /** The zero-based line at which it starts, since a log holds many. */
  line: number;
  title: string;
  /** Its advice, in a sentence or two. */
  gist: string;
  tags: string[];
  /** Masked. */
  text: string;
}

const FOLDERS = [
  '.learnings',
  'docs/learnings',
  'docs/solutions',
  '.claude/agent-memory',
  '.claude/memory',
  '.serena/memories',
];
/** These say how to write notes, or list the others. */
const NO_NOTE = /(?:^|\/)(?:readme|index|_?template\w*)\.md$/i;
/** One file with an entry under each heading. */
const LOG = /^(?:learnings|errors|memory|lessons|notes)\.md$/i;
const ADVICE =
  /\b(?:solution|fix|resolution|prevention|takeaways?|lessons?|learn(?:ed|ings?)|rules?|action|how to apply)\b/i;
const MOST_FILES = 500;
const LONGEST_NOTE = 20_000;
const LONGEST_GIST = 220;

/** `memories` are the folders in which agents keep their own notes of this project. */
export function readNotes(tree: Worktree, memories: readonly string[] = []): Note[] {
  const pagesIn = (root: string, folder: string): string[] =>
    (existsSync(join(root, folder)) ? (tree.tolerate(() => filesBelow(root, folder)) ?? []) : []).flatMap(
      ({ path, isFile }) => (isFile && path.endsWith('.md') && !NO_NOTE.test(path) ? path : []),
    );
  const pages = [
    ...FOLDERS.flatMap((folder) => pagesIn(tree.root, folder)).map((path) => ({ path, file: join(tree.root, path) })),
    ...memories.flatMap((folder) =>
      pagesIn(folder, '.').map((path) => ({ path: join(folder, path), file: join(folder, path) })),
    ),
  ];
  return pages.slice(-MOST_FILES).flatMap((page) => {
    const text = normaliseText(tree.tolerate(() => readLossily(page.file)) ?? '');
    return entriesOf(basename(page.file), text).flatMap(({ line, entry }) => {
      const note = noteOf(basename(page.file, '.md'), maskSecrets(entry.slice(0, LONGEST_NOTE)));
      return note.gist ? { ...page, line, ...note } : [];
    });
  });
}

function entriesOf(name: string, text: string): { line: number; entry: string }[] {
  let line = 0;
  return (LOG.test(name) ? text.split(/^(?=## )/m) : [text]).map((entry) => {
    const start = line;
    line += entry.split('\n').length - 1;
    return { line: start, entry };
  });
}

/** Briefings read every note, which is too often for the markdown parser. */
function noteOf(name: string, text: string): Pick<Note, 'title' | 'gist' | 'tags' | 'text'> {
  const header = headerOf(text);
  const said = (key: string): string | undefined =>
    typeof header[key] === 'string' ? oneLine(header[key]) : undefined;
  const body = splitFrontMatter(text).body.replace(/^ *```[^]*?^ *```/gm, '');
  const sections = body.split(/^(?=#+ )/m);
  const heading = /^#+ (.*)/m.exec(body)?.[1]?.replace(/^\[[^\]]*\]\s*/, '');
  const prose = (section = ''): string | undefined =>
    section
      .split(/\n\s*\n|\n(?=\s*(?:[-*]|\d+\.) )|(?<=^#.*)\n/m)
      .map((block) => oneLine(block.replace(/^\s*(?:[-*]|\d+\.) |\*\*/gm, '')))
      .find((block) => block.split(' ').length > 4 && !/^(?:[#>|<[]|\w+(?: \w+)?: \S+$)|:$/.test(block));
  const advice = sections.slice(1).filter((section) => ADVICE.test(section.replace(/\n[^]*/, '')));
  const gist = said('description') ?? [...advice, ...sections].map(prose).find(Boolean) ?? '';
  const tags = ['tags', 'keywords', 'module', 'component', 'symptoms'].flatMap((key) => header[key] ?? []).map(String);
  return {
    title: said('title') ?? heading ?? said('name') ?? name.replace(/[-_]/g, ' '),
    gist: clip(gist, LONGEST_GIST),
    tags,
    text,
  };
}
