import { join, posix } from 'node:path';
import { count, describeError, readText } from '../../base';
import {
  FORGED,
  GAPS,
  SIMILAR_WHEN_FORGED,
  VALIDATING_USES,
  addValidationGoal,
  changeGap,
  headerOf,
  isOpenGap,
  lackOfRoom,
  levelOf,
  lintSkill,
  lostLevels,
  nameFromPath,
  postToBoard,
  readForged,
  readGaps,
  readSkills,
  setCompositions,
  setForged,
  skipValidationGoal,
  today,
  unwritableReason,
  type Gap,
} from '../../guidance';
import type { Project } from '../../store';
import type { FileChange, Proposal } from '../proposal';
import { FORGED_TOPIC } from './drafts';
import { deletesNamedSkill, isOfSkill } from './named';
import { scriptsOf, unprovenScripts } from './scripts';

const ARCHIVE = '.forge/archive/skills';

/** Why a proposal cannot be approved yet. Empty when nothing stands in its way. */
export function blockersOf(project: Project, proposal: Proposal): string[] {
  const changes = proposal.changes.filter(({ path }) => isOfSkill(path));
  const forged = proposal.topic.startsWith(FORGED_TOPIC);
  const gap = gapOf(project, proposal);
  return [
    ...changes.flatMap(({ path, before, after }) => {
      const lost = before !== null && after !== null ? lostLevels(before, after) : [];
      return lost.length > 0
        ? `The level history only grows, but this changes Lv.${lost.join(', Lv.')} of ${nameFromPath(path)}.`
        : [];
    }),
    ...(changes.some(({ before }) => before === null) ? [lackOfRoom(readSkills(project))] : []),
    ...(forged ? changes.flatMap(flawsOfForged) : []),
    ...(forged ? [unwritableReason(project.store, FORGED)] : []),
    ...(proposal.gapId ? [unwritableReason(project.store, GAPS)] : []),
    ...(gap && !isOpenGap(gap) ? [`Its gap, ${gap.name}, is ${gap.status.replaceAll('-', ' ')}.`] : []),
    deletesNamedSkill(project, changes),
    ...unprovenScripts(project, proposal),
  ].filter((blocker) => blocker !== undefined);
}

/** Brings the registry, the gap, the board and the goals up to date with a change that was just written. */
export async function afterApplied(project: Project, proposal: Proposal): Promise<string[]> {
  const changes = proposal.changes.filter(({ path }) => isOfSkill(path));
  if (changes.length === 0) return [];
  return project.store.withLock(() =>
    changes.flatMap((change) => {
      const name = nameFromPath(change.path);
      // The files are already written, so trouble with the records is told rather than thrown.
      try {
        if (change.after === null) return archive(project, proposal, name);
        return change.before === null
          ? register(project, proposal, change.path)
          : noteUpdate(project, proposal, change);
      } catch (error) {
        return `The records of ${name} are incomplete: ${describeError(error)}`;
      }
    }),
  );
}

/** Takes back what {@link afterApplied} recorded. The board and the goals keep their history. */
export async function afterUndone(project: Project, proposal: Proposal): Promise<void> {
  const changes = proposal.changes.filter(({ path }) => isOfSkill(path));
  if (changes.length === 0) return;
  await project.store.withLock(() => {
    for (const { path, before, after } of changes) {
      const name = nameFromPath(path);
      if (!isRegistered(project, name)) continue;
      if (after === null) {
        setForged(project, name, { archived_date: undefined });
        addValidationGoal(project, name);
      } else if (before === null) {
        setForged(project, name, null);
        setCompositions(project, name, []);
        skipValidationGoal(project, name);
        postToBoard(project, `Withdrew skill: ${name}. Its approval was undone.`, ['forge', name]);
      }
    }
    const gap = gapOf(project, proposal);
    if (gap?.status === 'forged' || gap?.status === 'satisfied-by-extension') {
      changeGap(project, gap.id, { status: 'registered', forged_into: undefined, forged_date: undefined });
    }
  });
}

function register(project: Project, proposal: Proposal, path: string): string[] {
  const name = nameFromPath(path);
  // The tags are read back from the file, which is what agents and other machines will see.
  const header = headerOf(readText(join(project.root, path)) ?? '');
  if (header.forged !== true) {
    return proposal.topic.startsWith(FORGED_TOPIC)
      ? [`${path} lacks "forged: true" as written, so it was not registered.`]
      : [];
  }
  const gap = gapOf(project, proposal);
  const [type, parent] = [gap?.type ?? 'utility', gap?.related_skill ?? null];
  const triggers = [...String(header.description).matchAll(/"([^"]+)"/g)].map((match) => match[1] ?? '');
  const forged_by = typeof header.forged_by === 'string' ? header.forged_by : 'forge-reflect';
  const forged_date = today(project);
  const record = { parent, type, forged_date, forged_by, gap_ref: gap?.id ?? null, triggers, path };
  setForged(project, name, { ...record, archived_date: undefined });
  if (gap) changeGap(project, gap.id, { status: 'forged', forged_into: name, forged_date });
  setCompositions(project, name, [header.compose_with ?? []].flat().map(String), SIMILAR_WHEN_FORGED);
  addValidationGoal(project, name);
  const { exempt } = scriptsOf(project, proposal);
  const post = [
    `Forged skill: ${name}${gap ? ` (from gap ${gap.id})` : ''}. Type: ${type}.`,
    `Parent: ${parent ?? 'none'}. Path: ${posix.dirname(path)}/`,
    ...(exempt.length > 0
      ? [`Untested, as thin wrappers: ${exempt.map((script) => posix.basename(script)).join(', ')}`]
      : []),
  ];
  postToBoard(project, post.join(' '), ['forge', name, type]);
  return [`Forged ${name} at Lv.1. It is validated after ${count(VALIDATING_USES, 'successful use')}.`];
}

function noteUpdate(project: Project, proposal: Proposal, { path, before, after }: FileChange): string[] {
  const [name, level, gap] = [nameFromPath(path), levelOf(after ?? ''), gapOf(project, proposal)];
  if (gap)
    changeGap(project, gap.id, { status: 'satisfied-by-extension', forged_into: name, forged_date: today(project) });
  if (level <= levelOf(before ?? '')) return [];
  postToBoard(project, `Levelled up skill: ${name} to Lv.${level}. Path: ${path}`, ['forge', name, 'level-up']);
  return [`${name} is now Lv.${level}.`];
}

function archive(project: Project, proposal: Proposal, name: string): string[] {
  const folder = `${ARCHIVE}/${today(project)}-${name}`;
  for (const { path, before, after } of proposal.changes) {
    if (before !== null && after === null) project.store.writeText(`${folder}/${path}`, before);
  }
  if (isRegistered(project, name)) {
    setForged(project, name, { archived_date: today(project) });
    skipValidationGoal(project, name);
  }
  return [`${name} is archived in the store, under ${folder}.`];
}

function flawsOfForged({ path, after }: FileChange): string[] {
  if (after === null) return [];
  const flaws = lintSkill(after, path).filter(({ level, code }) => level === 'error' || code === 'forged-tag-missing');
  if (flaws.length > 0) return flaws.map(({ line, message }) => `${path}:${line}: ${message}`);
  return headerOf(after).forged === true ? [] : [`${path} must keep "forged: true" in its front matter.`];
}

function isRegistered(project: Project, name: string): boolean {
  return readForged(project).some((record) => record.name === name);
}

function gapOf(project: Project, { gapId }: Proposal): Gap | undefined {
  return gapId === undefined ? undefined : readGaps(project).find((gap) => gap.id === gapId);
}
