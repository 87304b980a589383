import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { ForgeError, MalformedFile, count, parseFrontMatter, parseJson, parseToml } from '../../base';
import { findNaming, hidesAgentsFile, isOfSkill, kindOfTarget, type Worktree } from '../../guidance';
import { parseShared } from '../../learn';
import { isMending, isQuestion, targetOf } from '../facts';
import type { FileChange, GateResult, ProposalDraft } from '../proposal';
import { allowedTarget } from '../targets';

/** Whether a proposal could be applied at all. Nobody is exempt from this gate. */
export function inputGate(tree: Worktree, draft: ProposalDraft): GateResult {
  const failed = (code: string, detail: string): GateResult => ({ gate: 'input', outcome: 'failed', code, detail });
  try {
    for (const change of draft.changes) allowedTarget(tree.root, change.path, draft.category);
    if (draft.queued?.fault) return failed(draft.queued.fault.code, draft.queued.fault.detail);
    for (const change of draft.changes)
      checkResult(change, (path) => existsSync(join(tree.root, path)), draft.category);
  } catch (error) {
    if (error instanceof ForgeError) return failed(error.code, error.message);
    throw error;
  }
  const named = deletesNamedSkill(tree, draft.changes);
  if (named) return failed('skill_named', named);
  if (isQuestion(draft)) return { gate: 'input', outcome: 'passed', detail: 'It changes nothing until you word it.' };
  if (draft.changes.every((change) => change.before === change.after)) {
    const { path, before } = targetOf(draft);
    return before === null
      ? failed('target_missing', `\`${path}\` does not exist.`)
      : failed('already_said', `\`${path}\` already says this.`);
  }
  return { gate: 'input', outcome: 'passed', detail: `It changes ${count(draft.changes.length, 'allowed file')}.` };
}

/** Why the changes may not be made, when they delete a skill that agents are told to use. */
export function deletesNamedSkill(tree: Worktree, changes: readonly FileChange[]): string | undefined {
  const namingOf = findNaming(tree);
  const [reason] = changes.flatMap(({ path, before, after }) =>
    after === null && before !== null && isOfSkill(path) ? (namingOf(path, before) ?? []) : [],
  );
  return reason && `${reason} Take that out first, or keep the skill.`;
}

/** Throws when a change would leave a file that agents cannot load, or stop them loading another. */
export function checkResult(
  change: FileChange,
  exists: (path: string) => boolean,
  category: ProposalDraft['category'],
): void {
  const { path, before, after } = change;
  if (hidesAgentsFile(change, exists)) {
    throw new ForgeError(
      'hides_agents_file',
      `A new ${path} would stop Claude Code from reading AGENTS.md. Change AGENTS.md, or add the line @AGENTS.md.`,
    );
  }
  const fault = faultOf(path, after);
  // An instruction file may open with a horizontal rule, which is no front matter to the agent. Nor need a wrong line
  // wait for the header above it to be mended.
  const wasSo = kindOfTarget(path) === 'instructions' || (isMending(category) && path.endsWith('.md'));
  if (fault && !(wasSo && faultOf(path, before))) throw fault;
}

function faultOf(path: string, text: string | null): ForgeError | undefined {
  // An empty settings file is the person's own, given back.
  if (kindOfTarget(path) === 'settings' && !text?.trim()) return undefined;
  const isData = kindOfTarget(path) !== 'skill';
  const syntax = (['json', 'toml'] as const).find((each) => isData && path.endsWith(`.${each}`)) ?? 'front_matter';
  try {
    if (text !== null && syntax === 'json') parseJson(text, z.unknown(), path);
    if (text !== null && syntax === 'toml') parseToml(text, path);
    if (text !== null && path.endsWith('.md')) parseFrontMatter(text, path);
    if (text !== null && kindOfTarget(path) === 'lesson') parseShared(text, path);
    return undefined;
  } catch (error) {
    if (!(error instanceof MalformedFile)) throw error;
    return new ForgeError(`broken_${syntax}`, `${error.message}.`);
  }
}
