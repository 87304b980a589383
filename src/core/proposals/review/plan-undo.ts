import type { Project } from '../../project/project';
import { compareText } from '../../text/format';
import { sha256 } from '../../text/hash';
import { targetOf } from '../facts';
import type { FileChange, Proposal, RuleChange } from '../proposal';
import { readProposals } from '../records';
import { changeRule, hasRule } from '../rule-placement';
import { allowedTarget, readState, type FileState } from '../targets';
import { planOf, rebased, stateWith, textIn, type Plan, type PlannedFile } from './plan';
import { savedState } from './snapshots';

/**
 * Plans taking an applied proposal back. An untouched file gets its snapshot's bytes. From one that has changed since,
 * only the proposal's own lines go; where that is impossible the plan restores the earlier text, with a warning.
 */
export function planUndo(project: Project, proposal: Proposal): Plan & { warnings: string[] } {
  const snapshot = proposal.steps.findLast((step) => step.action === 'applied')?.snapshot;
  const warnings: string[] = [];
  const files = proposal.changes.flatMap((change): PlannedFile[] => {
    const { path } = change;
    const real = allowedTarget(project, path, proposal.category);
    const before = readState(project, real);
    const saved = snapshot?.files.find((file) => file.path === real);
    const original = snapshot && saved && savedState(project, snapshot.index, saved);
    if (original !== undefined && saved?.written === (before && sha256(before.bytes))) {
      const mode = change.executable ? undefined : before?.mode;
      return [{ path, real, before, after: original && { ...original, mode: mode ?? original.mode } }];
    }
    const rule = change === targetOf(proposal) ? proposal.rule : undefined;
    const { text, warning } = rule ? withoutRule(project, rule, real, before) : withoutChange(change, textIn(before));
    if (warning) warnings.push(warning);
    return text === textIn(before)
      ? []
      : [{ path, real, before, after: stateWith(text, before ?? original ?? null, path) }];
  });
  return { ...planOf('undo', [{ proposal, files }]), warnings };
}

interface Reversal {
  text: string | null;
  warning?: string;
}

function withoutChange({ path, before, after }: FileChange, current: string | null): Reversal {
  const text = rebased({ path, before: after, after: before }, current);
  if (text !== undefined && (text !== null || current === after || current === null)) return { text };
  const warning = `\`${path}\` has changed since, and undoing takes those changes with it. They are kept in a snapshot.`;
  return { text: before, warning };
}

function withoutRule(project: Project, rule: RuleChange, real: string, state: FileState | null): Reversal {
  const current = textIn(state);
  const reverse = { text: rule.replaces ?? null, replaces: rule.text ?? undefined };
  const text = changeRule(current, reverse);
  if (text === undefined) {
    return {
      text: current,
      warning: `The line is no longer in \`${real}\` as it was approved, so the file stays as it is.`,
    };
  }
  // Rules can be undone in any order. The last to go leaves the file as the first one found it, or gone.
  const roundTrip = (each: string | null): string => changeRule(changeRule(each, rule) ?? each, reverse) ?? '';
  const earlier = earlierTexts(project, real).find(
    (each) =>
      rule.replaces === undefined && !hasRule(each, rule.text ?? '') && roundTrip(each).trimEnd() === text.trimEnd(),
  );
  return { text: earlier === undefined ? text : earlier };
}

/** What a file held before each time that Forge changed it, newest first. */
function earlierTexts(project: Project, real: string): (string | null)[] {
  return readProposals(project)
    .flatMap((proposal) => proposal.steps.filter((step) => step.action === 'applied'))
    .sort((left, right) => (right.snapshot?.index ?? 0) - (left.snapshot?.index ?? 0) || compareText(right.at, left.at))
    .flatMap(({ snapshot }) => {
      const saved = snapshot?.files.find((file) => file.path === real);
      const state = snapshot && saved && savedState(project, snapshot.index, saved);
      return state === undefined ? [] : [textIn(state)];
    });
}
