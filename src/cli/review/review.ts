// Takes a person at a terminal through proposals, one by one.
import {
  RECOVERED,
  actOnApproval,
  describeError,
  describeProposalStanding,
  hasCode,
  keepProposalInBatch,
  postponeProposals,
  proposalView,
  recoverInterrupted,
  rejectProposal,
  reopenProposal,
  requireProposal,
  reviewProposal,
  tally,
  unique,
  type Approval,
  type Context,
  type Proposal,
  type ProposalReview,
  type ProposalView,
} from '../../core/app';
import type { Terminal } from '../terminal/terminal';
import { styled } from '../terminal/text';
import { Editing } from './editing';
import { detailLines, proposalLines } from './screen';
import { testScripts } from './scripts';

type Choice =
  'approve' | 'undo' | 'test scripts' | 'edit' | 'reject' | 'later' | 'bring back' | 'details' | 'skip' | 'quit';
type Outcome = 'applied' | 'undone' | 'rejected' | 'put off' | 'left';
/** What follows an answer: the proposal is done with, shown again as it is now, or only asked about again. */
type Next = Outcome | 'quit' | 'show' | 'ask';

export interface Reviewed {
  id: string;
  outcome: Outcome;
}

/** One proposal as it is on the screen. */
interface Shown {
  context: Context;
  terminal: Terminal;
  editing: Editing;
  review: ProposalReview;
  view: ProposalView;
}

/** Reviews these proposals now, and offers an applied one for undoing. Gives what became of each. Call {@link recover} first. */
export async function reviewNow(context: Context, terminal: Terminal, ids: readonly string[]): Promise<Reviewed[]> {
  const queue = unique(ids).map((id) => requireProposal(context.project, id));
  const reviewed: Reviewed[] = [];
  let hasQuit = false;
  for (const [index, proposal] of queue.entries()) {
    const place = `${index + 1} of ${queue.length}`;
    const outcome: Outcome | 'quit' = hasQuit ? 'quit' : await reviewOne(context, terminal, proposal, place);
    hasQuit = outcome === 'quit' || terminal.hasEnded;
    reviewed.push({ id: proposal.id, outcome: outcome === 'quit' ? 'left' : outcome });
  }
  return reviewed;
}

/** Rolls back or completes a change that was cut short, as the editor does when it opens a project. */
export async function recover({ project }: Context, terminal: Terminal): Promise<void> {
  const outcome = await terminal.withoutInterruption(() => recoverInterrupted(project));
  if (outcome) terminal.print(styled('yellow', RECOVERED[outcome]));
}

/** Such as "2 applied, 1 left as it was." */
export function describeReviewed(reviewed: readonly Reviewed[]): string {
  const parts = [...tally(reviewed.map(({ outcome }) => outcome))].map(([outcome, amount]) =>
    outcome === 'left' ? `${amount} left as ${amount === 1 ? 'it was' : 'they were'}` : `${amount} ${outcome}`,
  );
  return parts.length > 0 ? `\n${parts.join(', ')}.` : '';
}

/** What is said in place of a review, where there is no terminal. */
export function describeAwaiting(ids: readonly string[]): string {
  return `Nothing is written until you approve it. Run "review ${ids.join(' ')}" at a terminal.`;
}

async function reviewOne(
  context: Context,
  terminal: Terminal,
  listed: Proposal,
  place: string,
): Promise<Outcome | 'quit'> {
  const editing = new Editing(context.project, terminal);
  try {
    for (let isFirst = true; !terminal.hasEnded; isFirst = false) {
      await keepProposalInBatch(context, listed.id);
      const review = reviewProposal(context, { id: listed.id });
      const { proposal } = review;
      // Another window got there first, or an earlier answer withdrew it.
      if (isFirst && proposal.status !== listed.status) {
        terminal.print('', `${proposal.id} has changed meanwhile. ${describeProposalStanding(proposal, false)}`);
        return 'left';
      }
      const view = proposalView(review);
      terminal.show(proposalLines(review, view, place));
      let next: Next = 'ask';
      while (next === 'ask') next = await askAbout({ context, terminal, editing, review, view });
      if (next !== 'show') return next;
    }
    return 'quit';
  } catch (error) {
    if (!hasCode(error, 'not_found', 'malformed_file')) throw error;
    terminal.print(styled('red', describeError(error)));
    return 'left';
  } finally {
    editing.close();
  }
}

function choicesFor({ review: { proposal, editable, hasScripts }, view }: Shown): Choice[] {
  const isPending = proposal.status === 'pending';
  const offered: [Choice, unknown][] = [
    ['approve', view.hash],
    ['undo', view.undo],
    ['test scripts', hasScripts],
    ['edit', editable],
    ['reject', isPending],
    ['later', isPending && !view.isPostponed],
    ['bring back', view.canReopen],
  ];
  return [...offered.flatMap(([choice, isOffered]) => (isOffered ? choice : [])), 'details', 'skip', 'quit'];
}

/** A failure is told and ends nothing, as on the review page. */
async function askAbout(shown: Shown): Promise<Next> {
  const choice = await shown.terminal.choose('', choicesFor(shown));
  try {
    return await act(shown, choice ?? 'quit');
  } catch (error) {
    shown.terminal.print(styled('red', describeError(error)));
    return choice === 'approve' || choice === 'undo' ? 'show' : 'ask';
  }
}

async function act(shown: Shown, choice: Choice): Promise<Next> {
  const { context, terminal, editing, review, view } = shown;
  const { proposal, editable } = review;
  const { id } = proposal;
  switch (choice) {
    case 'approve':
      await carryOut(shown, 'apply', view.hash);
      terminal.print(styled('green', `Applied to ${pathsOf(view.files)}. "review --undo ${id}" takes it back.`));
      return 'applied';
    case 'undo':
      await carryOut(shown, 'undo', view.undo?.hash);
      terminal.print(styled('green', `Undone in ${pathsOf(view.undo?.files ?? [])}.`));
      return 'undone';
    case 'test scripts':
      await testScripts(context, terminal, id);
      return 'show';
    case 'edit':
      return editable && (await editing.edit(proposal, editable)) ? 'show' : 'ask';
    case 'reject': {
      const reason = await terminal.ask('Reason (may be empty): ');
      if (reason === undefined) return 'quit';
      await rejectProposal(context.project, id, reason);
      terminal.print(`Rejected. "reopen ${id}" brings it back.`);
      return 'rejected';
    }
    case 'later':
      await postponeProposals(context, [id]);
      terminal.print(describeProposalStanding(proposal, true));
      return 'put off';
    case 'bring back':
      await reopenProposal(context.project, id);
      return 'show';
    case 'details':
      terminal.show(detailLines(proposal));
      return 'ask';
    case 'skip':
      return 'left';
    case 'quit':
      return 'quit';
  }
}

/** The one place in the command line where an approval is made, in answer to what a person typed below the diff. */
async function carryOut(
  { context, terminal, review }: Shown,
  direction: Approval['direction'],
  shownHash: string | undefined,
): Promise<void> {
  const proposalIds: readonly string[] = [review.proposal.id];
  const approval = { direction, proposalIds, shownHash } as Approval;
  const { lines } = await terminal.withoutInterruption(() => actOnApproval(context.project, approval));
  terminal.show(lines);
}

function pathsOf(files: readonly { path: string }[]): string {
  return files.map(({ path }) => path).join(', ');
}
