import { compareText, sha256 } from '../../base';
import { readState, textIn } from '../../guidance';
import { changesEntry, targetOf } from '../facts';
import type { Inputs } from '../inputs';
import type { FileChange, Proposal, RuleChange } from '../proposal';
import { changeRule, hasRule } from '../placement/lines';
import { withEntryOf } from '../settings/own-entry';
import { isSessionMemory, withoutNote } from '../skills/listings';
import { allowedTarget } from '../targets';
import { appliedHere, appliedSnapshot, orderOf, otherCheckoutOf } from './applied';
import { planOf, rebased, stateWith, type Plan, type PlannedFile } from './plan';
import {
  buildsOn,
  checkNothingStays,
  checkRuleIsGone,
  undoBlocked,
  undoFirst,
  type LaterChange,
} from './undo-obstacles';

/** One file of the proposal, and what has happened to it since. */
interface Situation {
  change: FileChange;
  real: string;
  current: string | null;
  /** Oldest first. */
  later: LaterChange[];
}

interface Reversal {
  text: string | null;
  warning?: string;
}

/**
 * Plans taking an applied proposal back. An untouched file gets its snapshot's bytes. From one that has changed since,
 * only the proposal's own lines go; where that is impossible the plan restores the earlier text, with a warning.
 * Throws, saying what to do, when the change would stay in a file or another applied one would go with it.
 */
export function planUndo(inputs: Inputs, proposal: Proposal): Plan & { warnings: string[] } {
  const snapshot = appliedSnapshot(proposal);
  const since = appliedHere(inputs).filter((other) => orderOf(other) > orderOf(proposal));
  const warnings: string[] = [];
  const files = proposal.changes.flatMap((change): PlannedFile[] => {
    const { path } = change;
    const real = allowedTarget(inputs.tree.root, path, proposal.category, true);
    const saved = snapshot?.files.find((file) => file.path === real);
    if (!saved && change.before === change.after) return [];
    const before = readState(inputs.tree.root, real);
    const later = since.flatMap((other) => changeTo(other, path, real) ?? []);
    const dependent = later.findLast((each) => buildsOn(each.change, proposal, change));
    if (dependent) throw undoFirst(dependent);
    const original = snapshot && saved && inputs.savedState(snapshot.index, saved);
    if (original !== undefined && saved?.written === (before && sha256(before.bytes))) {
      const mode = change.executable ? undefined : before?.mode;
      return [{ path, real, before, after: original && { ...original, mode: mode ?? original.mode } }];
    }
    const { text, warning } = reversal(inputs, proposal, { change, real, current: textIn(before), later });
    if (warning) warnings.push(warning);
    return text === textIn(before)
      ? []
      : [{ path, real, before, after: stateWith(text, before ?? original ?? null, path) }];
  });
  const elsewhere = otherCheckoutOf(inputs.tree.root, proposal);
  if (elsewhere && (files.length === 0 || proposal.category === 'connection')) {
    throw undoBlocked(`This was applied in another checkout, \`${elsewhere}\`. Open that folder to undo it.`);
  }
  return { ...planOf('undo', [{ proposal, files }]), warnings };
}

/** The proposal's change to a file, which it may have reached by another of its names. */
function changeTo(proposal: Proposal, path: string, real: string): LaterChange | undefined {
  const written = proposal.changes.filter(({ before, after }) => before !== after);
  const index = appliedSnapshot(proposal)?.files.findIndex((file) => file.path === real) ?? -1;
  const change = written.find((each) => each.path === path) ?? written[index];
  return change && { proposal, change };
}

function reversal(inputs: Inputs, proposal: Proposal, situation: Situation): Reversal {
  const { change, current } = situation;
  if (changesEntry(proposal)) return { text: withEntryOf(inputs, reversed(change), current) };
  if (current === null && change.after !== null) {
    return { text: null, warning: `\`${change.path}\` was removed since, and stays removed.` };
  }
  if (isSessionMemory(change.path)) return { text: withoutNote(change, current ?? '') };
  const rule = change === targetOf(proposal) ? proposal.rule : undefined;
  // A rule that was written into an example is no list item, and is taken out like any other lines.
  const isItem = rule && (rule.text === null || hasRule(change.after, rule.text));
  return isItem ? withoutRule(rule, situation, () => earlierTexts(inputs, situation.real)) : withoutChange(situation);
}

function withoutChange({ change, current, later }: Situation): Reversal {
  const text = rebased(reversed(change), current);
  if (text !== undefined && (text !== null || current === change.after)) {
    if (text !== null && current !== null) checkNothingStays(change, current, text, later);
    return { text };
  }
  const last = later.at(-1);
  if (last) throw undoFirst(last);
  const warning = `\`${change.path}\` has changed since, and undoing takes those changes with it. They are kept in a snapshot.`;
  return { text: change.before, warning };
}

function withoutRule(
  rule: RuleChange,
  { change, real, current, later }: Situation,
  history: () => (string | null)[],
): Reversal {
  const reverse = { text: rule.replaces ?? null, replaces: rule.text ?? undefined };
  const text = changeRule(current, reverse);
  if (text === undefined) {
    checkRuleIsGone(rule.text ?? '', change, current ?? '', later);
    return { text: current, warning: `The rule is no longer in \`${real}\`, so the file stays as it is.` };
  }
  // Rules can be undone in any order. The last to go leaves the file as the first one found it, or gone.
  const roundTrip = (each: string | null): string => changeRule(changeRule(each, rule) ?? each, reverse) ?? '';
  const earlier = history().find(
    (each) =>
      rule.replaces === undefined &&
      differsLittle(each ?? '', text) &&
      !hasRule(each, rule.text ?? '') &&
      roundTrip(each).trimEnd() === text.trimEnd(),
  );
  return { text: earlier === undefined ? text : earlier };
}

/** Adding and removing a rule changes no more than white space and a heading, which spares parsing most texts. */
function differsLittle(left: string, right: string): boolean {
  const said = (text: string): string => text.replace(/^ *#.*|\s/gm, '');
  return said(left) === said(right);
}

function reversed({ path, before, after }: FileChange): FileChange {
  return { path, before: after, after: before };
}

/** What a file held before each time that Forge changed it, newest first. */
function earlierTexts(inputs: Inputs, real: string): (string | null)[] {
  return inputs.proposals
    .flatMap((proposal) => proposal.steps.filter(({ action }) => action === 'applied'))
    .sort((left, right) => (right.snapshot?.index ?? 0) - (left.snapshot?.index ?? 0) || compareText(right.at, left.at))
    .flatMap(({ snapshot }) => {
      const saved = snapshot?.files.find((file) => file.path === real);
      const state = snapshot && saved && inputs.savedState(snapshot.index, saved);
      return state === undefined ? [] : [textIn(state)];
    });
}
