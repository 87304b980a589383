// The format of `.forge/lessons/NAME.md`. The body is the rule, and the front matter says when it applies.
import * as z from 'zod';
import {
  MalformedFile,
  Text,
  clip,
  inlineCode,
  lineAt,
  lineOfKey,
  oneLine,
  parseFrontMatter,
  renderFrontMatter,
  sentencesIn,
  shortHash,
  unescapeText,
} from '../../base';
import { Agent } from '../../observe';
import { Trigger } from '../landmines/trigger';
import { Lesson, LessonId } from '../lesson';

const LONGEST_TITLE = 120;

/** A list, or one line of items between commas. A comma in braces or quotes is part of its item. */
const Items = z
  .union([z.array(Text), Text.transform((text) => text.match(/(?:\{[^}]*\}|"[^"]*"|'[^']*'|[^,\n])+/g) ?? [])], {
    error: 'it must be a list of texts, such as [a, b]',
  })
  .nullish()
  .transform((items) => items?.map(oneLine).filter(Boolean) ?? []);

/** What Forge adds to a file that it drafts, to know the mistake in a call and the same lesson in another store. */
const Added = Trigger.extend({
  kind: Lesson.shape.kind.default('landmine'),
  lessons: z.array(LessonId).default([]),
  /** The hash of the rule as it was drafted, which tells whether a person has worded it since. */
  drafted: Text.optional(),
});

const Header = z.object({
  title: Text.nullish(),
  commands: Items,
  paths: Items,
  error: Text.nullish(),
  agents: Items.pipe(z.array(Agent)),
  forge: Added.optional(),
});

/** What people type for a key, some of it after the rule files of other tools. */
const SPELLINGS: Record<string, keyof typeof Header.shape> = {
  command: 'commands',
  path: 'paths',
  files: 'paths',
  globs: 'paths',
  applyto: 'paths',
  agent: 'agents',
};

export interface SharedText {
  title: string;
  rule: string;
  commands: string[];
  /** Files, folders or glob patterns, from the project's root. */
  paths: string[];
  error?: string;
  agents: string[];
  added?: z.infer<typeof Added>;
  /** The one-based line on which the rule starts. */
  line: number;
}

/** Throws {@link MalformedFile}. */
export function parseShared(text: string, file: string): SharedText {
  const conflict = /^<{7} [^]*?^>{7} /m.exec(text);
  if (conflict)
    throw new MalformedFile({ file, line: lineAt(text, conflict.index), message: 'it holds a merge conflict' });
  const { data = {}, body, bodyLine } = parseFrontMatter(text, file);
  const keyOf = (typed: string): string => SPELLINGS[typed.toLowerCase()] ?? typed.toLowerCase();
  const checked = Header.safeParse(Object.fromEntries(Object.entries(data).map(([key, value]) => [keyOf(key), value])));
  if (!checked.success) {
    const [issue] = checked.error.issues;
    const key = Object.keys(data).find((typed) => keyOf(typed) === issue?.path[0]) ?? '';
    throw new MalformedFile({ file, line: lineOfKey(text, key), message: `"${key}": ${issue?.message}` });
  }
  const { commands, paths, error, agents, forge: added } = checked.data;
  const [, heading = '', rest = ''] = /^\s*(?:#+ +(.*))?([^]*)/.exec(body.replace(/<!--[^]*?-->/g, '')) ?? [];
  const [given, said] = [flatten(checked.data.title ?? heading), flatten(rest) || flatten(heading)];
  if (said === '') throw new MalformedFile({ file, line: bodyLine, message: 'it has no rule. Write one as its text' });
  // A person's rule may lean on its title, and Forge's never does.
  const leans = given !== '' && !added && !said.includes(given);
  return {
    title: given || clip(said.slice(0, sentencesIn(said)[0]?.end).replace(/\.$/, ''), LONGEST_TITLE),
    rule: leans ? `${given.replace(/[.:]$/, '')}. ${said}` : said,
    commands: commands.map((command) => command.replace(/^`(.+)`$/, '$1')),
    paths: paths.map((path) => path.replaceAll('\\', '/').replace(/^\.?\//, '')),
    error: error ? oneLine(error) : undefined,
    agents,
    added,
    line: bodyLine + (/^\s*/.exec(body)?.[0].split('\n').length ?? 1) - 1,
  };
}

/** `markdown` is the rule as it is to stand in the file. Whatever is empty is left out. */
export function renderShared(
  { title, commands, paths, error, agents, added }: Omit<SharedText, 'rule' | 'line'>,
  markdown: string,
): string {
  const filled = (fields: object): Record<string, unknown> =>
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value?.length !== 0 && value !== undefined));
  const forge = filled({ ...added, drafted: shortHash(flatten(markdown)) });
  return renderFrontMatter(filled({ title, commands, paths, error, agents, forge }), `\n${markdown}\n`);
}

export function isAsDrafted({ rule, added }: SharedText): boolean {
  return added?.drafted === shortHash(rule);
}

/** Markdown as one line in which only code spans are markup. */
function flatten(markdown: string): string {
  const inline = markdown
    .replace(/^ *(`{3,}|~{3,}).*\n([^]*?)^ *\1 *$/gm, (_, __, code: string) =>
      code.split('\n').filter(oneLine).map(inlineCode).join(', '),
    )
    .replace(/^ *(?:#+|[-*+>]) +/gm, '')
    .replace(/(?<![\w`/*])\*\*(?=\w)([^*\n]+)\*\*(?![\w/*])/g, '$1');
  return unescapeText(oneLine(inline));
}
