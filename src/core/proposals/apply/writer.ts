// The only module that changes a project's files. It is bundled into the editor's worker and nothing else.
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import * as z from 'zod';
import { ForgeError, describeError, ifPresent, listFolder, removeIfEmpty, replaceFile, sha256 } from '../../base';
import type { Project } from '../../store';
import { Proposal, SavedFile, type Action } from '../proposal';
import { saveProposal } from '../records';
import type { Plan, PlannedFile, PlannedProposal } from '../review/plan';
import { ARCHIVE, journalName, savedState, snapshotName } from '../review/snapshots';
import { allowedTarget, kindOfTarget, readState, type FileState } from '../targets';
import { listSnapshots } from './versions';

/** Written before the first file and removed after the last record, so that a crash in between can be mended. */
const Journal = z.object({
  /** Every file is written, so the change stands. */
  committed: z.boolean(),
  files: z.array(SavedFile.extend({ target: z.string(), snapshot: z.number() })),
  /** The records as they are to be. */
  proposals: z.array(Proposal),
});
type Journal = z.infer<typeof Journal>;

/** Snapshots the files, writes them, and saves each step's record as `settle` gives it. The caller holds the lock. */
export function carryOut(
  project: Project,
  plan: Plan,
  settle: (step: PlannedProposal, snapshot: Action['snapshot']) => Proposal,
): Proposal[] {
  const taken = listFolder(project.store.path(ARCHIVE)).map(({ name }) => Number(/^snap-(\d+)$/.exec(name)?.[1] ?? 0));
  const first = Math.max(0, ...taken) + 1;
  const journal: Journal = {
    committed: false,
    proposals: plan.steps.map((step, offset) => settle(step, takeSnapshot(project, step.files, first + offset))),
    files: plan.files.map((file) => ({
      ...describe(project, file),
      target: file.path,
      snapshot: first + plan.steps.findIndex((step) => step.files.some(({ real }) => real === file.real)),
    })),
  };
  project.store.writeJson(journalName(project.root), journal);
  try {
    for (const file of plan.files) put(project, file.real, file.after, removableFolders(plan, file));
    project.store.writeJson(journalName(project.root), { ...journal, committed: true });
  } catch (error) {
    rollBack(project, journal);
    throw new ForgeError('write_failed', `Nothing was changed. ${describeError(error)}`, { cause: error });
  }
  return finish(project, journal);
}

/** Undefined when nothing was interrupted; else the proposals that were completed, which after a rollback is none. */
export function recover(project: Project): Proposal[] | undefined {
  const journal = project.store.readJson(journalName(project.root), Journal);
  if (!journal) return undefined;
  if (journal.committed) return finish(project, journal);
  rollBack(project, journal);
  return [];
}

function finish(project: Project, journal: Journal): Proposal[] {
  const proposals = journal.proposals.map((proposal) => saveProposal(project, proposal));
  listSnapshots(project, proposals);
  project.store.remove(journalName(project.root));
  return proposals;
}

/** Puts back each file that holds what the journal meant to write. One that holds anything else is not Forge's work. */
function rollBack(project: Project, journal: Journal): void {
  for (const saved of journal.files.toReversed()) {
    const real = allowedTarget(
      project,
      saved.target,
      kindOfTarget(saved.target) === 'settings' ? 'connection' : 'rule',
    );
    if (real !== saved.path) continue;
    ifPresent(() => rmSync(temporaryFor(join(project.root, real))));
    const current = readState(project, real);
    const original = savedState(project, saved.snapshot, saved);
    const isWritten = saved.written === (current && sha256(current.bytes));
    if (original !== undefined && (isWritten || (!current && !original)))
      put(project, real, original, saved.madeFolders);
  }
  project.store.remove(journalName(project.root));
}

function takeSnapshot(project: Project, files: PlannedFile[], index: number): Action['snapshot'] {
  mkdirSync(project.store.path(snapshotName(index)), { recursive: true });
  for (const { real, before } of files) {
    if (!before) continue;
    const copy = project.store.path(snapshotName(index, real));
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, before.bytes, { flush: true });
  }
  return { index, files: files.map((file) => describe(project, file)), root: project.root };
}

function describe(project: Project, { real, before, after }: PlannedFile): SavedFile {
  return {
    path: real,
    mode: before?.mode ?? null,
    written: after && sha256(after.bytes),
    madeFolders: foldersAbove(real).filter((folder) => !existsSync(join(project.root, folder))),
  };
}

/** The folders that may go when a file's removal empties them: those made for it, and a deleted skill's own. */
function removableFolders(plan: Plan, { real }: PlannedFile): string[] {
  const steps = plan.steps.flatMap(({ proposal }) => (proposal.status === 'applied' ? proposal.steps : []));
  const applied = steps.findLast((step) => step.action === 'applied')?.snapshot?.files;
  const made = new Set(applied?.flatMap((file) => file.madeFolders));
  return foldersAbove(real).filter((folder) => (applied ? made.has(folder) : /(?:^|\/)skills\/./.test(folder)));
}

/** Deepest first. */
function foldersAbove(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' ? [] : [parent, ...foldersAbove(parent)];
}

function put(project: Project, real: string, state: FileState | null, removable: string[]): void {
  const file = join(project.root, real);
  if (!state) {
    ifPresent(() => rmSync(file));
    for (const folder of foldersAbove(real)) if (removable.includes(folder)) removeIfEmpty(join(project.root, folder));
    return;
  }
  mkdirSync(dirname(file), { recursive: true });
  const stats = ifPresent(() => statSync(file));
  if (stats && stats.nlink > 1) return overwrite(file, state);
  const partial = temporaryFor(file);
  ifPresent(() => rmSync(partial));
  replaceFile(file, state.bytes, { flush: true, mode: state.mode, partial });
}

/** Replacing a file that has a second name would part the two, so such a file is written in place. */
function overwrite(file: string, { bytes, mode }: FileState): void {
  const old = readFileSync(file);
  try {
    writeFileSync(file, bytes, { flush: true });
  } catch (error) {
    writeFileSync(file, old);
    throw error;
  }
  chmodSync(file, mode);
}

function temporaryFor(file: string): string {
  return `${file}.forge-writing`;
}
