import { ForgeError } from '../../base';
import { readTarget } from '../../guidance';
import type { Inputs } from '../inputs';
import type { FileChange, Proposal } from '../proposal';
import { obstaclesTo } from './obstacles';
import { changeOf, planApply, type Plan } from './plan';

/** What a person may edit: a rule's line, or the texts of files. */
export type Editable = { rule: string } | { files: { path: string; before: string | null; after: string }[] };

/** Apply All takes what needs no thought of its own. The rest are `apart`, each with the reason. */
export function planBatch(inputs: Inputs, pending: Proposal[]): { plan: Plan; apart: Map<string, string> } {
  const apart = new Map<string, string>();
  for (const proposal of pending) {
    const [reason] = [
      ...(proposal.risky ? ['It concerns a risky fix, so it needs its own approval.'] : []),
      ...(proposal.category === 'connection'
        ? ['It connects or disconnects an agent, so it needs its own approval.']
        : []),
      ...obstaclesTo(inputs, proposal),
    ];
    if (reason) apart.set(proposal.id, reason);
  }
  const plan = planApply(
    inputs,
    pending.filter(({ id }) => !apart.has(id)),
  );
  return { plan, apart: new Map([...apart, ...plan.refused]) };
}

export function shownChanges(proposal: Proposal, plan: Plan): FileChange[] {
  return plan.files.length > 0
    ? plan.files.map(changeOf)
    : proposal.changes.filter(({ before, after }) => before !== after);
}

export function editableOf(root: string, proposal: Proposal, plan: Plan): Editable | undefined {
  const { status, rule, reason, category, changes } = proposal;
  const isOpen = status === 'pending' || (status === 'dropped' && !/^(?:target_|lesson_)/.test(reason ?? ''));
  if (!isOpen || category === 'deletion') return undefined;
  if (rule) return rule.text === null ? undefined : { rule: rule.text };
  try {
    // Where the change no longer fits the file, the person starts from the file as it is.
    const starts = plan.files.length > 0 ? plan.files.map(changeOf) : changes.map((change) => startOf(root, change));
    const files = starts.flatMap(({ path, before, after }) => (after === null ? [] : [{ path, before, after }]));
    return files.length > 0 ? { files } : undefined;
  } catch (error) {
    if (error instanceof ForgeError) return undefined;
    throw error;
  }
}

function startOf(root: string, change: FileChange): FileChange {
  const current = readTarget(root, change.path);
  return current === change.before ? change : { ...change, before: current, after: current ?? change.after };
}
