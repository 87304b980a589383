// The only module that changes a project's files. It is bundled into the editor's worker and the commands, and into no hook or tool.
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import * as z from 'zod';
import {
  ForgeError,
  deleteFile,
  describeError,
  ifPresent,
  listFolder,
  mayBeInUse,
  removeIfEmpty,
  replaceFile,
  sha256,
  whenFree,
} from '../../base';
import {
  ARCHIVE,
  StoredProposal,
  journalName,
  listSnapshots,
  saveProposal,
  savedState,
  snapshotName,
  toStored,
} from '../../formats';
import { kindOfTarget, readState, type FileState } from '../../guidance';
import {
  SavedFile,
  allowedTarget,
  type Action,
  type Approved,
  type Plan,
  type PlannedFile,
  type Proposal,
} from '../../proposals';
import type { Project } from '../../store';

/** Written before the first file and removed after the last record, so that a crash in between can be mended. */
const Journal = z.object({
  /** Every file is written, so the change stands. */
  committed: z.boolean(),
  files: z.array(SavedFile.extend({ target: z.string(), snapshot: z.number() })),
  /** The records as they are to be. */
  proposals: z.array(StoredProposal),
});
type Journal = z.infer<typeof Journal>;

/** Snapshots the files, writes them, and saves the records. The caller holds the lock. */
export function carryOut(project: Project, { plan, settle }: Approved): Proposal[] {
  const taken = listFolder(project.store.path(ARCHIVE)).map(({ name }) => Number(/^snap-(\d+)$/.exec(name)?.[1] ?? 0));
  const first = Math.max(0, ...taken) + 1;
  const journal: Journal = {
    committed: false,
    proposals: plan.parts.map((part, offset) => settle(part, takeSnapshot(project, part.files, first + offset))),
    files: plan.files.map((file) => ({
      ...describe(project.root, file),
      target: file.path,
      snapshot: first + plan.parts.findIndex((part) => part.files.some(({ real }) => real === file.real)),
    })),
  };
  writeJournal(project, journal);
  try {
    for (const file of plan.files) put(project.root, file.real, file.after, removableFolders(plan, file));
    writeJournal(project, { ...journal, committed: true });
  } catch (error) {
    throw new ForgeError('write_failed', abandon(project, journal, error), { cause: error });
  }
  return finish(project, journal);
}

/** Rolls back after a failure, and says how that went. */
function abandon(project: Project, journal: Journal, cause: unknown): string {
  try {
    rollBack(project, journal);
    return `Nothing was changed. ${describeError(cause)}`;
  } catch (error) {
    const [first, second] = [cause, error].map((each) => describeError(each).replace(/\.$/, ''));
    const remedy = 'Forge finishes that before the next change, or when the window is reloaded or "review" is run';
    return `The change failed (${first}), and is not yet fully taken back (${second}). ${remedy}.`;
  }
}

/** Undefined when nothing was interrupted; else the proposals that were completed, which after a rollback is none. */
export function recoverChange(project: Project): Proposal[] | undefined {
  const journal = project.store.readJson(journalName(project.root), Journal);
  if (!journal) return undefined;
  if (journal.committed) return finish(project, journal);
  rollBack(project, journal);
  return [];
}

function writeJournal({ store, root }: Project, journal: Journal): void {
  store.writeJson(journalName(root), { ...journal, proposals: journal.proposals.map(toStored) });
}

function finish(project: Project, journal: Journal): Proposal[] {
  const proposals = journal.proposals.map((proposal) => saveProposal(project, proposal));
  listSnapshots(project.store, proposals);
  project.store.remove(journalName(project.root));
  return proposals;
}

/** A file that cannot be put back keeps no other from it. The journal then stays, for the next try. */
function rollBack(project: Project, journal: Journal): void {
  const failures: unknown[] = [];
  for (const saved of journal.files.toReversed()) {
    try {
      putBack(project, saved);
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
  project.store.remove(journalName(project.root));
}

/** Restores a file that holds what the journal meant to write. One that holds anything else is not Forge's work. */
function putBack(project: Project, saved: Journal['files'][number]): void {
  const real = allowedTarget(
    project.root,
    saved.target,
    kindOfTarget(saved.target) === 'settings' ? 'connection' : 'rule',
  );
  if (real !== saved.path) return;
  ifPresent(() => deleteFile(temporaryFor(join(project.root, real)), 'full'));
  const current = readState(project.root, real);
  const original = savedState(project.store, saved.snapshot, saved);
  const isWritten = saved.written === (current && sha256(current.bytes));
  if (original !== undefined && (isWritten || (!current && !original)))
    put(project.root, real, original, saved.madeFolders);
}

function takeSnapshot(project: Project, files: PlannedFile[], index: number): Action['snapshot'] {
  mkdirSync(project.store.path(snapshotName(index)), { recursive: true });
  for (const { real, before } of files) {
    if (!before) continue;
    const copy = project.store.path(snapshotName(index, real));
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, before.bytes, { flush: true });
  }
  return { index, files: files.map((file) => describe(project.root, file)), root: project.root };
}

function describe(root: string, { real, before, after }: PlannedFile): SavedFile {
  return {
    path: real,
    mode: before?.mode ?? null,
    written: after && sha256(after.bytes),
    madeFolders: foldersAbove(real).filter((folder) => !existsSync(join(root, folder))),
  };
}

/** The folders that may go when a file's removal empties them: those made for it, and a deleted skill's own. */
function removableFolders(plan: Plan, { real }: PlannedFile): string[] {
  const actions = plan.parts.flatMap(({ proposal }) => (proposal.status === 'applied' ? proposal.steps : []));
  const applied = actions.findLast(({ action }) => action === 'applied')?.snapshot?.files;
  const made = new Set(applied?.flatMap((file) => file.madeFolders));
  return foldersAbove(real).filter((folder) => (applied ? made.has(folder) : /(?:^|\/)skills\/./.test(folder)));
}

/** Deepest first. */
function foldersAbove(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' ? [] : [parent, ...foldersAbove(parent)];
}

function put(root: string, real: string, state: FileState | null, removable: string[]): void {
  const file = join(root, real);
  if (!state) {
    ifPresent(() => deleteFile(file, 'full'));
    for (const folder of foldersAbove(real)) if (removable.includes(folder)) tidy(join(root, folder));
    return;
  }
  whenFree(() => mkdirSync(dirname(file), { recursive: true }), 'full');
  const stats = ifPresent(() => statSync(file));
  if (stats && stats.nlink > 1) return overwrite(file, state);
  const partial = temporaryFor(file);
  ifPresent(() => deleteFile(partial, 'full'));
  replaceFile(file, state.bytes, { flush: true, mode: state.mode, partial, patience: 'full' });
}

/** An empty folder that is in use, as it is while a terminal stands in it, is no reason to fail a change. */
function tidy(folder: string): void {
  try {
    removeIfEmpty(folder);
  } catch (error) {
    if (!mayBeInUse(error)) throw error;
  }
}

/** Replacing a file that has a second name would part the two, so such a file is written in place. */
function overwrite(file: string, { bytes, mode }: FileState): void {
  const old = whenFree(() => readFileSync(file), 'full');
  try {
    whenFree(() => writeFileSync(file, bytes, { flush: true }), 'full');
  } catch (error) {
    whenFree(() => writeFileSync(file, old), 'full');
    throw error;
  }
  chmodSync(file, mode);
}

function temporaryFor(file: string): string {
  return `${file}.forge-writing`;
}
