import { ForgeError, oneLine, splitSpans } from '../../base';
import { isRisky } from '../../calls';
import { normaliseText, readTarget } from '../../guidance';
import { maskSecrets } from '../../store';
import { admitted, isWaiting } from '../batch';
import { failedGate, isQuestion, targetOf } from '../facts';
import { runGates } from '../gates/run';
import type { Inputs } from '../inputs';
import type { Action, FileChange, Proposal } from '../proposal';
import { changeRule } from '../placement/lines';
import { ruleText, titleOfRule } from '../rules';

/** A rule's new line; or files' new texts, each with the text that the person started from. */
export type Edit = { rule: string } | { files: Pick<FileChange, 'path' | 'before' | 'after'>[] };

export function rejected(proposal: Proposal, reason: string, now: string): Proposal {
  return {
    ...withAction(proposal, 'rejected', now),
    status: 'rejected',
    reason: oneLine(maskSecrets(reason)) || 'No reason was given.',
    decidedAt: now,
  };
}

/** Brings back a proposal that was rejected, put off, or waiting for room. */
export function reopened(proposal: Proposal, now: string): Proposal {
  if (proposal.status === 'dropped' && !isWaiting(proposal)) {
    throw new ForgeError('refused', 'A gate dropped this proposal. Edit it to bring it back.');
  }
  const noted = proposal.status === 'rejected' ? withAction(proposal, 'reopened', now) : proposal;
  return { ...admitted(noted), postponedIn: undefined, decidedAt: undefined };
}

/** Takes the person's wording and runs the gates again, now as advice. Text that could not be applied is refused. */
export function edited(inputs: Inputs, proposal: Proposal, edit: Edit): Proposal {
  const changed = 'rule' in edit ? withRule(inputs.tree.root, proposal, edit.rule) : withFiles(proposal, edit.files);
  if (isQuestion(changed)) throw new ForgeError('refused', 'The text is as it was. Change it, or reject this.');
  const gated = regated(inputs, {
    ...withAction(changed, 'edited', inputs.now),
    queued: undefined,
    postponedIn: undefined,
  });
  const failure = failedGate(gated);
  if (failure) throw new ForgeError('refused', failure.detail);
  return gated;
}

export function regated(inputs: Inputs, proposal: Proposal): Proposal {
  const gated = runGates(proposal, inputs);
  return gated.status === 'pending' ? admitted(gated) : gated;
}

function withAction(proposal: Proposal, action: Action['action'], at: string): Proposal {
  return { ...proposal, steps: [...proposal.steps, { at, action }] };
}

function withRule(root: string, proposal: Proposal, typed: string): Proposal {
  // What a person types is markdown as they mean it, so unlike mined text it is not escaped.
  const text = oneLine(typed).replace(/^[-*+] /, '');
  if (!proposal.rule || !ruleText(text)) throw new ForgeError('wrong_call', 'A rule needs some text.');
  if (maskSecrets(text) !== text)
    throw new ForgeError('refused', 'The rule holds a credential. Name a variable instead.');
  const { path } = targetOf(proposal);
  const before = readTarget(root, path);
  const rule = { ...proposal.rule, text };
  const risky = proposal.risky && splitSpans(text).some((span) => isRisky(span.text));
  const title = proposal.source === 'request' ? titleOfRule(text) : proposal.title;
  return { ...proposal, title, rule, risky, changes: [{ path, before, after: changeRule(before, rule) ?? before }] };
}

function withFiles(proposal: Proposal, files: Pick<FileChange, 'path' | 'before' | 'after'>[]): Proposal {
  const changes = proposal.changes.map((change) => {
    const typed = files.find((file) => file.path === change.path);
    return typed ? { ...change, before: typed.before, after: typed.after && normaliseText(typed.after) } : change;
  });
  return { ...proposal, changes, rule: undefined };
}
