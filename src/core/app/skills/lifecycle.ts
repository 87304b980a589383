import { join, posix } from 'node:path';
import { count, day, describeError, readText } from '../../base';
import {
  SIMILAR_WHEN_FORGED,
  addValidationGoal,
  changeGap,
  postToBoard,
  readForged,
  readGaps,
  setCompositions,
  setForged,
  skipValidationGoal,
} from '../../formats';
import { VALIDATING_USES, headerOf, isOfSkill, levelOf, nameFromPath, type Gap } from '../../guidance';
import { FORGED_TOPIC, scriptsOf, type FileChange, type Proposal } from '../../proposals';
import type { Project, Store } from '../../store';

const ARCHIVE = '.forge/archive/skills';

/** Brings the registry, the gap, the board and the goals up to date with a change that was just written. The caller holds the lock. */
export function afterApplied(project: Project, proposal: Proposal): string[] {
  const changes = proposal.changes.filter(({ path }) => isOfSkill(path));
  return changes.flatMap((change) => {
    const name = nameFromPath(change.path);
    // The files are already written, so trouble with the records is told rather than thrown.
    try {
      if (change.after === null) return archive(project, proposal, name);
      return change.before === null ? register(project, proposal, change.path) : noteUpdate(project, proposal, change);
    } catch (error) {
      return `The records of ${name} are incomplete: ${describeError(error)}`;
    }
  });
}

/** Takes back what {@link afterApplied} recorded. The board and the goals keep their history. */
export function afterUndone(project: Project, proposal: Proposal): void {
  const [store, now] = [project.store, project.now().toISOString()];
  const changes = proposal.changes.filter(({ path }) => isOfSkill(path));
  if (changes.length === 0) return;

  for (const { path, before, after } of changes) {
    const name = nameFromPath(path);
    if (!isRegistered(store, name)) continue;
    if (after === null) {
      setForged(store, name, { archived_date: undefined });
      addValidationGoal(store, name, now);
    } else if (before === null) {
      setForged(store, name, null);
      setCompositions(store, name, []);
      skipValidationGoal(store, name);
      postToBoard(store, now, `Withdrew skill: ${name}. Its approval was undone.`, ['forge', name]);
    }
  }
  const gap = gapOf(project, proposal);
  if (gap?.status === 'forged' || gap?.status === 'satisfied-by-extension') {
    changeGap(store, gap.id, { status: 'registered', forged_into: undefined, forged_date: undefined }, now);
  }
}

function register(project: Project, proposal: Proposal, path: string): string[] {
  const [store, now] = [project.store, project.now().toISOString()];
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
  const forged_date = day(now);
  const record = { parent, type, forged_date, forged_by, gap_ref: gap?.id ?? null, triggers, path };
  setForged(store, name, { ...record, archived_date: undefined });
  if (gap) changeGap(store, gap.id, { status: 'forged', forged_into: name, forged_date }, now);
  setCompositions(store, name, [header.compose_with ?? []].flat().map(String), SIMILAR_WHEN_FORGED);
  addValidationGoal(store, name, now);
  const { exempt } = scriptsOf(project.root, proposal);
  const post = [
    `Forged skill: ${name}${gap ? ` (from gap ${gap.id})` : ''}. Type: ${type}.`,
    `Parent: ${parent ?? 'none'}. Path: ${posix.dirname(path)}/`,
    ...(exempt.length > 0
      ? [`Untested, as thin wrappers: ${exempt.map((script) => posix.basename(script)).join(', ')}`]
      : []),
  ];
  postToBoard(store, now, post.join(' '), ['forge', name, type]);
  return [`Forged ${name} at Lv.1. It is validated after ${count(VALIDATING_USES, 'successful use')}.`];
}

function noteUpdate(project: Project, proposal: Proposal, { path, before, after }: FileChange): string[] {
  const [store, now] = [project.store, project.now().toISOString()];
  const [name, level, gap] = [nameFromPath(path), levelOf(after ?? ''), gapOf(project, proposal)];
  if (gap)
    changeGap(store, gap.id, { status: 'satisfied-by-extension', forged_into: name, forged_date: day(now) }, now);
  if (level <= levelOf(before ?? '')) return [];
  postToBoard(store, now, `Levelled up skill: ${name} to Lv.${level}. Path: ${path}`, ['forge', name, 'level-up']);
  return [`${name} is now Lv.${level}.`];
}

function archive(project: Project, proposal: Proposal, name: string): string[] {
  const [store, now] = [project.store, project.now().toISOString()];
  const folder = `${ARCHIVE}/${day(now)}-${name}`;
  for (const { path, before, after } of proposal.changes) {
    if (before !== null && after === null) store.writeText(`${folder}/${path}`, before);
  }
  if (isRegistered(store, name)) {
    setForged(store, name, { archived_date: day(now) });
    skipValidationGoal(store, name);
  }
  return [`${name} is archived in the store, under ${folder}.`];
}

function isRegistered(store: Store, name: string): boolean {
  return readForged(store).some((record) => record.name === name);
}

function gapOf(project: Project, { gapId }: Proposal): Gap | undefined {
  return gapId === undefined ? undefined : readGaps(project).find((gap) => gap.id === gapId);
}
