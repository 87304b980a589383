import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ForgeError, groupBy, sha256 } from '../../base';
import {
  MAX_SKILLS,
  asSaved,
  isSkillFile,
  normaliseText,
  readState,
  renumberLevels,
  textIn,
  type FileState,
} from '../../guidance';
import { changesEntry, isEdited, isQuestion, targetOf } from '../facts';
import { bytesFor } from '../file-text';
import { checkResult } from '../gates/input';
import type { Inputs } from '../inputs';
import { mergeChange } from '../merge';
import type { FileChange, Proposal } from '../proposal';
import { changeRule } from '../placement/lines';
import { withEntryOf } from '../settings/own-entry';
import { isSessionMemory } from '../skills/listings';
import { allowedTarget } from '../targets';

/** Exactly what would happen to one file. */
export interface PlannedFile {
  path: string;
  /** The file that `path` leads to, once links are followed. */
  real: string;
  before: FileState | null;
  after: FileState | null;
}

export interface PlannedProposal {
  proposal: Proposal;
  files: PlannedFile[];
}

/** What a reviewer is shown, and what an approval is bound to. Making one writes nothing. */
export interface Plan {
  parts: PlannedProposal[];
  /** Their effect on each file, taken together. */
  files: PlannedFile[];
  hash: string;
}

const NEEDS_WORDING = 'The wording is yours. Choose Edit, change the file itself, or reject this if the text is right.';

/** Plans proposals in order against the files as they are now. One that cannot be applied is `refused`, with the cause. */
export function planApply(inputs: Inputs, proposals: readonly Proposal[]): Plan & { refused: Map<string, string> } {
  const parts: PlannedProposal[] = [];
  const refused = new Map<string, string>();
  for (const proposal of proposals) {
    try {
      const earlier = parts.flatMap((part) => part.files);
      const files = planFiles(inputs, proposal, earlier);
      checkRoom(inputs, earlier, files);
      parts.push({ proposal, files });
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error;
      refused.set(proposal.id, error.message);
    }
  }
  return { ...planOf('apply', parts), refused };
}

export function planOf(direction: 'apply' | 'undo', parts: PlannedProposal[]): Plan {
  const byFile = groupBy(
    parts.flatMap((part) => part.files),
    (file) => file.real,
  );
  const files = [...byFile.values()].map((touches) => touches.reduce((first, { after }) => ({ ...first, after })));
  const stamp = (state: FileState | null): unknown => state && [sha256(state.bytes), state.mode];
  const shown = files.map(({ path, real, before, after }) => [path, real, stamp(before), stamp(after)]);
  return { parts, files, hash: sha256(JSON.stringify([direction, parts.map((part) => part.proposal.id), shown])) };
}

export function changeOf({ path, before, after }: PlannedFile): FileChange {
  const executable = after !== null && (after.mode & 0o100) > ((before?.mode ?? 0) & 0o100);
  return { path, before: textIn(before), after: textIn(after), executable: executable || undefined };
}

/** The state that gives a file the text, keeping its encoding, line endings and permissions. */
export function stateWith(text: string | null, current: FileState | null, path: string): FileState | null {
  return text === null ? null : { bytes: bytesFor(text, current?.bytes, path), mode: current?.mode ?? 0o644 };
}

/** What a change makes of the file as it is now. Undefined when the file was changed in the same place. */
export function rebased({ before, after }: FileChange, current: string | null): string | null | undefined {
  if (after === null || current === after) return after;
  if (before === null || current === null) return current === before || current === '' ? after : undefined;
  return mergeChange(before, after, current);
}

function planFiles(inputs: Inputs, proposal: Proposal, earlier: PlannedFile[]): PlannedFile[] {
  if (isQuestion(proposal)) throw new ForgeError('refused', NEEDS_WORDING);
  const files: PlannedFile[] = [];
  const latest = (real: string): PlannedFile | undefined =>
    [...earlier, ...files].findLast((file) => file.real === real);
  const exists = (path: string): boolean =>
    latest(path) ? latest(path)?.after !== null : existsSync(join(inputs.tree.root, path));
  for (const change of proposal.changes) {
    const { path } = change;
    const real = allowedTarget(inputs.tree.root, path, proposal.category);
    requireNoTwin(real, [...earlier, ...files]);
    const planned = latest(real);
    const before = planned ? planned.after : readState(inputs.tree.root, real);
    const current = before && change.after !== null ? normaliseText(asSaved(before.bytes, path)) : textIn(before);
    const text = textAfter(inputs, proposal, change, current);
    // The agent clears its session memory as it likes, and the note there is no reason to refuse a skill.
    if (text === undefined && isSessionMemory(path)) continue;
    if (text === undefined) {
      const what =
        current === null ? 'was removed' : change.before === null ? 'was created' : 'changed in the same place';
      throw new ForgeError('refused', `${path} ${what} after this was drafted. Edit the proposal, or reject it.`);
    }
    if (text === current) continue;
    checkResult({ path, before: current, after: text }, exists, proposal.category);
    const after = stateWith(text, before, path);
    files.push({
      path,
      real,
      before,
      after: after && change.executable ? { ...after, mode: after.mode | 0o111 } : after,
    });
  }
  if (files.length > 0) return files;
  throw new ForgeError('refused', `${targetOf(proposal).path} already is as this proposal would leave it.`);
}

/** Where letter case does not count, two new files of such names would be one, and the second would replace the first. */
function requireNoTwin(real: string, planned: PlannedFile[]): void {
  const twin = planned.find(
    (file) => !file.before && file.real !== real && file.real.toLowerCase() === real.toLowerCase(),
  );
  if (twin) throw new ForgeError('refused', `${real} and the new ${twin.real} are one file on Windows and macOS.`);
}

/** Undefined when the file has changed so that the change no longer fits. */
function textAfter(
  inputs: Inputs,
  proposal: Proposal,
  change: FileChange,
  current: string | null,
): string | null | undefined {
  if (proposal.rule && change === targetOf(proposal)) return changeRule(current, proposal.rule);
  // Agents rewrite their own settings, and merging those by lines could leave a part of the entry behind.
  const isEntry = changesEntry(proposal) && !isEdited(proposal);
  if (isEntry && current !== change.before) return withEntryOf(inputs, change, current);
  return renumbered(rebased(change, current), current);
}

/** Two level-ups drafted from one skill would otherwise both claim the same level. */
function renumbered(text: string | null | undefined, current: string | null): string | null | undefined {
  return text && current ? renumberLevels(current, text) : text;
}

/** Each new skill of a batch may fit by itself while together they do not. */
function checkRoom(inputs: Inputs, earlier: PlannedFile[], files: PlannedFile[]): void {
  const newSkills = (among: PlannedFile[]): number =>
    among.filter(({ path, before }) => !before && isSkillFile(path)).length;
  if (newSkills(earlier) === 0 || newSkills(files) === 0) return;
  const present = inputs.skills.filter((skill) => skill.scope === 'project').length;
  if (present + newSkills([...earlier, ...files]) <= MAX_SKILLS) return;
  throw new ForgeError('refused', `With the others, it would take the project past ${MAX_SKILLS} skills.`);
}
