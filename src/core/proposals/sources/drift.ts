import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod';
import type { Project } from '../../project/project';
import { parseJson } from '../../store/json';
import { maskSecrets } from '../../store/redact';
import { groupBy, unique } from '../../text/collections';
import { clip } from '../../text/format';
import { inlineCode } from '../../text/markdown';
import { joinLike, linesOf } from '../merge';
import type { ProposalDraft } from '../proposal';
import { kindOfTarget } from '../targets';
import { trackedFiles, type Guidance } from './guidance';
import { definedNames, findLostCommand, findLostPaths, type CommandKind, type Loss } from './losses';
import { mentionsIn, type Mention } from './mentions';
import { readProjectFile } from './project-facts';

type Placed = Mention & { file: Guidance };
type Stale = Placed & Partial<Loss>;

const KNOWLEDGE_BASE = '{{KB_PATH}}';
const Context = z.object({ knowledgeBase: z.object({ path: z.string() }).optional() });
const NOUNS = { path: 'path', script: 'script', tool: 'dependency', make: 'make target', just: 'recipe' };

/**
 * One repair for each file that names what the project no longer has. Guidance is full of examples, so a missing
 * path counts only when the history shows that it was once there.
 */
export async function draftDriftRepairs(project: Project, guidance: Guidance[]): Promise<ProposalDraft[]> {
  const mentions = guidance.flatMap((file) => mentionsIn(file.text).map((mention) => ({ ...mention, file })));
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
  return [...groupBy(stale, (mention) => mention.file)].map(([file, found]) => draftRepair(project, file, found));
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

function draftRepair(project: Project, { path, text }: Guidance, stale: Stale[]): ProposalDraft {
  const old = linesOf(text);
  const byLine = groupBy(stale, (mention) => mention.line);
  const lines = old.flatMap(
    (line, index) => byLine.get(index)?.reduce<string | undefined>(repairLine, line) ?? (byLine.has(index) ? [] : line),
  );
  const distinct = [...groupBy(stale, (mention) => mention.name).values()].flatMap((same) => same.slice(0, 1));
  const [first, ...others] = distinct.map(({ name }) => inlineCode(name));
  return {
    op: 'update_skill',
    category: 'drift',
    source: 'drift',
    author: 'forge',
    topic: `drift:${path}:${distinct.map(({ name }) => name).sort()}`,
    title: `${inlineCode(path)} still names ${first}${others.length > 0 ? ` and ${others.length} more` : ''}`,
    rationale: distinct.map(describeStale).join(' '),
    changes: [{ path, before: text, after: joinLike(lines, text) }],
    evidence: distinct.map(
      ({ commit, successor, name, line }) =>
        (commit && { ...commit, label: `${successor ? 'Renamed' : 'Removed'} ${name}` }) ?? {
          ref: `file:${path}:${line + 1}`,
          timestamp: project.now().toISOString().slice(0, 10),
          excerpt: clip(maskSecrets(old[line] ?? ''), 300),
          label: `Names ${name}`,
        },
    ),
    frictions: [],
    confidence: distinct.every(({ successor }) => successor) ? 'high' : 'medium',
    score: distinct.length + 2,
  };
}

/** Puts in the new name, or else takes out the sentences with the old one. Undefined when nothing is left. */
function repairLine(line: string | undefined, { kind, name, successor }: Stale): string | undefined {
  if (line === undefined) return undefined;
  const lead = kind === 'path' ? String.raw`(?<![\w./-])` : String.raw`(?<=\b(?:run|exec|npx|bunx|make|just) )`;
  const pattern = new RegExp(String.raw`${lead}${name.replace(/[.{}]/g, '\\$&')}(?![\w/-]|[.:][a-z])`, 'g');
  if (successor) return line.replace(pattern, () => successor);
  const [, marker = '', content = ''] = /^(\s*(?:[-*+] |\d+[.)] |> )?)(.*)$/s.exec(line) ?? [];
  const sentences = content.startsWith('|') ? [content] : content.split(/(?<=[.!?]) +(?=[A-Z`*])/);
  const kept = sentences.filter((sentence) => sentence.search(pattern) < 0);
  return kept.length > 0 ? marker + kept.join(' ') : undefined;
}

function describeStale({ kind, name, successor, commit }: Stale): string {
  const subject = `The ${NOUNS[kind]} ${inlineCode(name)}`;
  if (successor) return `${subject} is now ${inlineCode(successor)}.`;
  return `${subject} ${commit ? 'was removed' : 'does not exist'}.`;
}
