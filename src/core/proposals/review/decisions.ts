import type { Analyst } from '../../analyst';
import { ForgeError, oneLine, splitSpans } from '../../base';
import { isRisky } from '../../calls';
import { findLesson, readLessons, refineRule } from '../../learn';
import { maskSecrets, type Project } from '../../store';
import { WAITING, admitted, currentSprintId } from '../batch';
import { writeBatch } from '../batch-files';
import { failedGate, isQuestion, targetOf } from '../facts';
import { normaliseText } from '../file-text';
import { askJudge } from '../gates/judge';
import { logQualityVerdict } from '../gates/quality';
import { runGates } from '../gates/run';
import { InstructionFiles } from '../instruction-files';
import type { Action, FileChange, Proposal } from '../proposal';
import { readProposals, requireProposal, saveProposal } from '../records';
import { ruleText } from '../rule-lines';
import { changeRule } from '../rule-placement';
import { titleOfRule } from '../rules';
import { readTarget } from '../targets';

/** A rule's new line; or files' new texts, each with the text that the person started from. */
export type Edit = { rule: string } | { files: Pick<FileChange, 'path' | 'before' | 'after'>[] };

export function rejectProposal(project: Project, id: string, reason: string): Promise<Proposal> {
  return decide(project, id, ['pending'], (proposal) => ({
    ...withStep(project, proposal, 'rejected'),
    status: 'rejected',
    reason: oneLine(maskSecrets(reason)) || 'No reason was given.',
    decidedAt: project.now().toISOString(),
  }));
}

/** Later: the proposal stays pending, and leaves the badge and the batch until the next sprint. */
export function postponeProposal(project: Project, id: string): Promise<Proposal> {
  return decide(project, id, ['pending'], (proposal) => ({
    ...admitted(proposal),
    postponedIn: currentSprintId(project),
  }));
}

/** Brings back a proposal that was rejected, put off, or waiting for room. */
export function reopenProposal(project: Project, id: string): Promise<Proposal> {
  return decide(project, id, ['pending', 'rejected', 'dropped'], (proposal) => {
    if (proposal.status === 'dropped' && proposal.reason !== WAITING) {
      throw new ForgeError('refused', 'A gate dropped this proposal. Edit it to bring it back.');
    }
    const reopened = proposal.status === 'rejected' ? withStep(project, proposal, 'reopened') : proposal;
    return { ...admitted(reopened), postponedIn: undefined, decidedAt: undefined };
  });
}

/** Takes the person's wording and runs the gates again, now as advice. Text that could not be applied is refused. */
export function editProposal(project: Project, id: string, edit: Edit): Promise<Proposal> {
  return decide(project, id, ['pending', 'dropped'], (proposal) => {
    const changed = 'rule' in edit ? withRule(project, proposal, edit.rule) : withFiles(proposal, edit.files);
    if (isQuestion(changed)) throw new ForgeError('refused', 'The text is as it was. Change it, or reject this.');
    const gated = regated(project, {
      ...withStep(project, changed, 'edited'),
      queued: undefined,
      postponedIn: undefined,
    });
    const failure = failedGate(gated);
    if (failure) throw new ForgeError('refused', failure.detail);
    return gated;
  });
}

/** Has the analyst score a skill proposal. Its scores replace those of the rules, and can drop or restore it. */
export async function judgeProposal(project: Project, id: string, analyst: Analyst): Promise<Proposal> {
  const answer = await askJudge(analyst, requireProposal(project, id));
  if (!answer.ok) throw new ForgeError('refused', answer.note);
  return decide(project, id, ['pending', 'dropped'], (proposal) =>
    regated(project, { ...proposal, judged: answer.value }),
  );
}

/** The analyst's wording of a rule, for the person to take or leave. Nothing is stored. */
export async function suggestWording(project: Project, id: string, analyst: Analyst): Promise<string> {
  const lesson = findLesson(readLessons(project), requireProposal(project, id).lessonId ?? '');
  if (!lesson) throw new ForgeError('refused', 'This rule has no lesson whose evidence the analyst could read.');
  const answer = await refineRule(analyst, lesson);
  if (!answer.ok) throw new ForgeError('refused', answer.note);
  return answer.value;
}

function decide(
  project: Project,
  id: string,
  from: Proposal['status'][],
  change: (proposal: Proposal) => Proposal,
): Promise<Proposal> {
  return project.store.withLock(() => {
    const proposal = requireProposal(project, id);
    if (!from.includes(proposal.status))
      throw new ForgeError('refused', `This proposal is already ${proposal.status}.`);
    const saved = saveProposal(project, { ...change(proposal), sprintId: currentSprintId(project) });
    logQualityVerdict(project, saved, proposal);
    writeBatch(project);
    return saved;
  });
}

function withStep(project: Project, proposal: Proposal, action: Action['action']): Proposal {
  return { ...proposal, steps: [...proposal.steps, { at: project.now().toISOString(), action }] };
}

function regated(project: Project, proposal: Proposal): Proposal {
  const gated = runGates(proposal, { project, known: readProposals(project), files: new InstructionFiles(project) });
  return gated.status === 'pending' ? admitted(gated) : gated;
}

function withRule(project: Project, proposal: Proposal, typed: string): Proposal {
  // What a person types is markdown as they mean it, so unlike mined text it is not escaped.
  const text = oneLine(typed).replace(/^[-*+] /, '');
  if (!proposal.rule || !ruleText(text)) throw new ForgeError('wrong_call', 'A rule needs some text.');
  if (maskSecrets(text) !== text)
    throw new ForgeError('refused', 'The rule holds a credential. Name a variable instead.');
  const { path } = targetOf(proposal);
  const before = readTarget(project, path);
  const rule = { ...proposal.rule, text };
  const risky = proposal.risky && splitSpans(text).some((span) => isRisky(span.text));
  const title = proposal.source === 'request' ? titleOfRule(text) : proposal.title;
  return { ...proposal, title, rule, risky, changes: [{ path, before, after: changeRule(before, rule) ?? before }] };
}

function withFiles(proposal: Proposal, files: Pick<FileChange, 'path' | 'before' | 'after'>[]): Proposal {
  const changes = proposal.changes.map((change) => {
    const edited = files.find((file) => file.path === change.path);
    return edited ? { ...change, before: edited.before, after: edited.after && normaliseText(edited.after) } : change;
  });
  return { ...proposal, changes, rule: undefined };
}
