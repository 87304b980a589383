// The format of `.forge/lessons/NAME.md`. The body is the rule, and the front matter says when it applies.
import { diffChars } from 'diff';
import * as z from 'zod';
import {
  MalformedFile,
  Text,
  asOneLine,
  clip,
  lineAt,
  lineOfKey,
  oneLine,
  outlineOf,
  parseFrontMatter,
  renderFrontMatter,
  sentencesIn,
  shortHash,
  slug,
  sum,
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
  // An error may hold commas.
  error: z
    .union([z.array(Text), Text.transform((text) => [text])], { error: 'it must be a text, or a list of texts' })
    .nullish(),
  // `claude` stands for Claude Code, and `copilot` for both of Copilot's.
  agents: Items.transform((names) => names.flatMap(agentsNamed)).pipe(z.array(Agent)),
  forge: Added.optional(),
});
const KEYS = Object.keys(Header.shape);

/** What people type for a key, some of it after the rule files of other tools. */
const SPELLINGS = new Map(
  Object.entries({
    command: 'commands',
    path: 'paths',
    files: 'paths',
    globs: 'paths',
    applyto: 'paths',
    errors: 'error',
    agent: 'agents',
  }),
);

export interface SharedText {
  title: string;
  rule: string;
  commands: string[];
  /** Files, folders or glob patterns, from the project's root. */
  paths: string[];
  errors: string[];
  agents: string[];
  added?: z.infer<typeof Added>;
  /** The one-based line on which the rule starts. */
  line: number;
}

/** Throws {@link MalformedFile}. */
export function parseShared(saved: string, file: string): SharedText {
  // Text that was pasted from a page has no-break spaces, which neither YAML nor markdown takes for spaces.
  const text = saved.replaceAll('\u00a0', ' ');
  const conflict = /^<{7} [^]*?^>{7} /m.exec(text);
  if (conflict)
    throw new MalformedFile({ file, line: lineAt(text, conflict.index), message: 'it holds a merge conflict' });
  const { data = {}, body, bodyLine } = parseFrontMatter(text, file);
  const { title, commands, paths, error, agents, forge: added } = headerOf(data, text, file);
  const outline = outlineOf(body, 'inline');
  const [first, ...others] = outline.headings;
  // One of several like headings is part of the rule.
  const isTitled = first?.index === 0 && others.every(({ depth }) => depth > first.depth);
  const heading = isTitled ? asOneLine(outline, outline.blocks.slice(0, 1)).replace(/:$/, '') : '';
  const [given, said] = [
    oneLine(title ?? heading),
    asOneLine(outline, outline.blocks.slice(Number(isTitled))) || heading,
  ];
  if (said === '') throw new MalformedFile({ file, line: bodyLine, message: 'it has no rule. Write one as its text' });
  // A person's rule may lean on its title, and Forge's never does.
  const leans = given !== '' && !added && !said.includes(given);
  return {
    title: given || clip(said.slice(0, sentencesIn(said)[0]?.end).replace(/\.$/, ''), LONGEST_TITLE),
    rule: leans ? `${given.replace(/[.:]$/, '')}. ${said}` : said,
    commands: commands.map((command) => command.replace(/^`(.+)`$/, '$1')),
    paths: paths.map((path) => path.replaceAll('\\', '/')),
    errors: error?.map(oneLine).filter(Boolean) ?? [],
    agents,
    added,
    line: bodyLine + (/^\s*/.exec(body)?.[0].split('\n').length ?? 1) - 1,
  };
}

/** `markdown` is the rule as it is to stand in the file. Whatever is empty is left out. */
export function renderShared(
  { title, commands, paths, errors, agents, added }: Omit<SharedText, 'rule' | 'line'>,
  markdown: string,
): string {
  const filled = (fields: object): Record<string, unknown> =>
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value?.length !== 0 && value !== undefined));
  const forge = filled({ ...added, drafted: shortHash(asOneLine(outlineOf(markdown, 'inline'))) });
  const error = errors.length > 1 ? errors : errors[0];
  return renderFrontMatter(filled({ title, commands, paths, error, agents, forge }), `\n${markdown}\n`);
}

export function isAsDrafted({ rule, added }: SharedText): boolean {
  return added?.drafted === shortHash(rule);
}

function headerOf(data: Record<string, unknown>, text: string, file: string): z.infer<typeof Header> {
  const keyOf = (typed: string): string => SPELLINGS.get(typed.toLowerCase()) ?? typed.toLowerCase();
  const fault = (key: string, message = ''): MalformedFile =>
    new MalformedFile({ file, line: lineOfKey(text, key), message: `"${key}": ${message}` });
  // Other keys are the team's own. But without its condition, a lesson would be told to every agent at the start.
  for (const typed of Object.keys(data).filter((key) => !KEYS.includes(keyOf(key)))) {
    const meant = ['commands', 'paths', 'error', 'agents'].find((key) => isSlipFor(key, typed.toLowerCase()));
    if (meant) throw fault(typed, `it should probably be "${meant}"`);
  }
  const checked = Header.safeParse(Object.fromEntries(Object.entries(data).map(([key, value]) => [keyOf(key), value])));
  if (checked.success) return checked.data;
  const [issue] = checked.error.issues;
  throw fault(Object.keys(data).find((typed) => keyOf(typed) === issue?.path[0]) ?? '', issue?.message);
}

/** A letter is missing, added or wrong, or two are swapped. */
function isSlipFor(key: string, typed: string): boolean {
  return sum(diffChars(key, typed).map(({ added, removed, value }) => (added || removed ? value.length : 0))) <= 2;
}

function agentsNamed(typed: string): string[] {
  const name = slug(typed).replace(/^gemini-cli$/, 'gemini');
  const known = Agent.options.filter((agent) => agent === name || agent.startsWith(`${name}-`));
  return known.length > 0 ? known : [typed];
}
