import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod';
import { clip, groupBy, inlineCode, parseJson, unique } from '../../base';
import type { Evidence } from '../../learn';
import { readProjectFile } from '../../observe';
import { maskSecrets, type Project } from '../../store';
import { editsBetween, joinLike, linesOf } from '../merge';
import type { FileChange, ProposalDraft } from '../proposal';
import { kindOfTarget } from '../targets';
import { trackedFiles, type Guidance } from './guidance';
import { definedNames, findLostCommand, findLostPaths, type CommandKind, type Loss } from './losses';
import { mentionsIn, possibleMentionsIn, type Mention } from './mentions';
import { withoutRemoved } from './stale-cuts';

type Placed = Mention & { file: Guidance };
type Stale = Placed & Partial<Loss>;

const KNOWLEDGE_BASE = '{{KB_PATH}}';
const Context = z.object({ knowledgeBase: z.object({ path: z.string() }).optional() });
const NOUNS = { path: 'path', script: 'script', tool: 'dependency', make: 'make target', just: 'recipe' };

/**
 * A repair, a question or both for each file that names what the project no longer has. Guidance is full of examples, so a missing
 * path counts only when the history shows that it was once there.
 */
export async function draftDriftRepairs(project: Project, guidance: Guidance[]): Promise<ProposalDraft[]> {
  const mentions = guidance.flatMap((file) => possibleMentionsIn(file.text).map((mention) => ({ ...mention, file })));
  const missing = mentions.filter(
    (mention) =>
      mention.kind !== 'path' || !placesOf(project, mention).some((path) => existsSync(join(project.root, path))),
  );
  if (missing.length === 0) return [];
  const tracked = await trackedFiles(project);
  const stale: Stale[] = [];
  for (const [kind, ofKind] of groupBy(missing, (mention) => mention.kind)) {
    stale.push(
      ...(await (kind === 'path'
        ? stalePaths(project, ofKind, tracked)
        : staleCommands(project, kind, ofKind, tracked))),
    );
  }
  return [...groupBy(stale, (mention) => mention.file)].flatMap(([file, found]) =>
    draftsFor(project, file, confirmed(file, found)),
  );
}

/** Only a file that may be stale is parsed, to tell its code from its prose. */
function confirmed({ text }: Guidance, possible: Stale[]): Stale[] {
  const keyOf = ({ kind, name, line }: Mention): string => `${kind} ${name} ${line}`;
  const real = new Set(mentionsIn(text).map(keyOf));
  return possible.filter((mention) => real.delete(keyOf(mention)));
}

async function stalePaths(project: Project, mentions: Placed[], tracked: string[]): Promise<Stale[]> {
  // "See `config.ts`" is still true while a file of that name is anywhere in the project.
  const endings = new Set(
    tracked.flatMap((file) => file.split('/').map((_, index, parts) => parts.slice(index).join('/'))),
  );
  const unknown = mentions.filter(({ name }) => !endings.has(name));
  const losses = await findLostPaths(
    project,
    unique(unknown.flatMap((mention) => placesOf(project, mention))),
    tracked,
  );
  return unknown.flatMap((mention) => {
    const [fromRoot = '', fromFile = ''] = placesOf(project, mention);
    const loss = losses.get(fromRoot) ?? losses.get(fromFile);
    if (mention.name.startsWith(KNOWLEDGE_BASE)) return [{ ...mention, commit: loss?.commit }];
    if (!loss?.successor) return loss ? [{ ...mention, ...loss }] : [];
    const moved = losses.has(fromRoot)
      ? loss.successor
      : posix.relative(posix.dirname(mention.file.path), loss.successor);
    const successor = `${mention.name.startsWith('./') ? './' : ''}${moved}${mention.name.endsWith('/') ? '/' : ''}`;
    return [{ ...mention, ...loss, successor }];
  });
}

async function staleCommands(
  project: Project,
  kind: CommandKind,
  mentions: Placed[],
  tracked: string[],
): Promise<Stale[]> {
  const defined = definedNames(project, kind, tracked);
  const stale: Stale[] = [];
  for (const [name, named] of groupBy(mentions, (mention) => mention.name)) {
    if (!defined || defined.has(name) || existsSync(join(project.root, 'node_modules/.bin', name))) continue;
    const loss = await findLostCommand(project, kind, name);
    // A skill may come from elsewhere, but a script in the project's own instructions is meant to run here.
    const isOwn = ({ file }: Placed): boolean => kind === 'script' && kindOfTarget(file.path) === 'instructions';
    stale.push(...named.filter((mention) => loss ?? isOwn(mention)).map((mention) => ({ ...mention, ...loss })));
  }
  return stale;
}

/** Where a mentioned path could be: from the project's root, or from the file's own folder. */
function placesOf(project: Project, { name, file }: Placed): string[] {
  const clean = (path: string): string => posix.normalize(path).replace(/\/$/, '');
  if (!name.startsWith(KNOWLEDGE_BASE)) return [clean(name), clean(posix.join(posix.dirname(file.path), name))];
  const path = '.forge/project-context.json';
  const text = readProjectFile(project, path);
  const context = text
    ? project.store.tolerate('.', () => parseJson(text, Context, join(project.root, path)))
    : undefined;
  return [clean((context?.knowledgeBase?.path ?? 'engineering') + name.slice(KNOWLEDGE_BASE.length))];
}

/** The repair of what can be repaired safely, and a question about the mentions that it leaves. */
function draftsFor(project: Project, file: Guidance, stale: Stale[]): ProposalDraft[] {
  const { path, text } = file;
  const byLine = groupBy(stale, (mention) => mention.line);
  const lines = linesOf(text).map((line, index) => byLine.get(index)?.reduce(renamedIn, line) ?? line);
  const isRemoved = ({ kind, name }: Mention): boolean =>
    stale.some((each) => each.kind === kind && each.name === name && !each.successor);
  const after = withoutRemoved(joinLike(lines, text), isRemoved);
  const edits = editsBetween(linesOf(text), linesOf(after));
  const remaining = new Set(mentionsIn(after).map(({ name }) => name));
  const left = stale.filter(({ name, line }) => {
    const edit = edits.find(({ start, end }) => start <= line && line < end);
    return remaining.has(name) && (edit?.added.some((each) => each.includes(name)) ?? true);
  });
  const repaired = stale.filter((mention) => !left.includes(mention));
  return [
    ...(after !== text && repaired.length > 0
      ? [draftRepair(project, file, repaired, { path, before: text, after })]
      : []),
    ...(left.length > 0 ? [draftQuestion(project, file, left)] : []),
  ];
}

function draftRepair(project: Project, file: Guidance, stale: Stale[], change: FileChange): ProposalDraft {
  const distinct = firstOfEachName(stale);
  const [first, ...others] = distinct.map(({ name }) => inlineCode(name));
  return {
    op: 'update_skill',
    category: 'drift',
    source: 'drift',
    author: 'forge',
    topic: `drift:${file.path}:${distinct.map(({ name }) => name).sort()}`,
    title: `${inlineCode(file.path)} still names ${first}${others.length > 0 ? ` and ${others.length} more` : ''}`,
    rationale: distinct.map(describeStale).join(' '),
    changes: [change],
    evidence: distinct.map((mention) => commitOf(mention) ?? lineOf(project, mention)),
    frictions: [],
    confidence: distinct.every(({ successor }) => successor) ? 'high' : 'medium',
    score: distinct.length + 2,
  };
}

/** Says what is stale and where, and changes nothing. It takes more of the person's time, so it ranks below a repair. */
function draftQuestion(project: Project, file: Guidance, stale: Stale[]): ProposalDraft {
  const { path, text } = file;
  const draft = draftRepair(project, file, stale, { path, before: text, after: text });
  const places = [...groupBy(stale, (mention) => mention.line).values()].flatMap((same) => same.slice(0, 1));
  const numbers = places.map(({ line }) => line + 1).sort((left, right) => left - right);
  const where = numbers.length > 1 ? `Lines ${numbers.join(', ')} need` : `Line ${numbers.join()} needs`;
  return {
    ...draft,
    topic: draft.topic.replace('drift:', 'drift:ask:'),
    rationale: `${draft.rationale} ${where} rewording, since more than the name would be lost by cutting it.`,
    evidence: [
      ...places.map((mention) => lineOf(project, mention)),
      ...firstOfEachName(stale).flatMap((mention) => commitOf(mention) ?? []),
    ],
    confidence: undefined,
    score: 2,
  };
}

/** Puts in the new name, also as the words of a link that were the file's old one. */
function renamedIn(line: string, { kind, name, successor }: Stale): string {
  if (!successor) return line;
  const literal = (text: string): string => text.replace(/[.{}]/g, '\\$&');
  const lead = kind === 'path' ? String.raw`(?<![\w./-])` : String.raw`(?<=\b(?:run|exec|npx|bunx|make|just) )`;
  const label = `(?<=\\[\`?)${literal(posix.basename(name))}(?=\`?\\]\\(${literal(name)}[#)])`;
  return line
    .replace(new RegExp(label, 'g'), (old) => (old.includes('.') ? posix.basename(successor) : old))
    .replace(new RegExp(String.raw`${lead}${literal(name)}(?![\w/-]|[.:][a-z])`, 'g'), () => successor);
}

function firstOfEachName(stale: Stale[]): Stale[] {
  return [...groupBy(stale, (mention) => mention.name).values()].flatMap((same) => same.slice(0, 1));
}

function commitOf({ commit, successor, name }: Stale): Evidence | undefined {
  return commit && { ...commit, label: `${successor ? 'Renamed' : 'Removed'} ${name}` };
}

function lineOf(project: Project, { file, line, name }: Stale): Evidence {
  return {
    ref: `file:${file.path}:${line + 1}`,
    timestamp: project.now().toISOString().slice(0, 10),
    excerpt: clip(maskSecrets(linesOf(file.text)[line] ?? ''), 300),
    label: `Names ${name}`,
  };
}

function describeStale({ kind, name, successor, commit }: Stale): string {
  const subject = `The ${NOUNS[kind]} ${inlineCode(name)}`;
  if (successor) return `${subject} is now ${inlineCode(successor)}.`;
  return `${subject} ${commit ? 'was removed' : 'does not exist'}.`;
}
