// What the review page and the terminal both say.
import { clip, count, localDay, plainText } from '../../base';
import { capitalise } from '../../guidance';
import { failedGate, isEdited, isWaiting, recurrenceOf, targetOf, type Proposal } from '../../proposals';
import { holdsMask } from '../../store';
import type { Confirmed } from './confirm';
import type { ProposalReview } from './review';

export const RECOVERED = {
  'rolled-back': 'Forge was stopped while it applied a change. It has put the files back as they were.',
  completed: 'Forge was stopped just after it applied a change. It has completed its records.',
};

export const CONNECTION_STANDINGS = { absent: '', connected: 'connected', outdated: 'needs an update' };

const HELD_BACK: Record<NonNullable<Confirmed['heldBack']>, string> = {
  withheld: 'its fix deletes something or skips a check, and waits until you approve or reword it',
  rejected: 'its rule was rejected',
  secret: 'it holds a credential',
  risky: 'its title holds a command that deletes something or skips a check',
};

const AUTHORS = { forge: 'Drafted by Forge', person: 'Asked for by you', agent: 'Handed in by an agent or a script' };

/** Such as "Rule" or "New skill". */
export function describeKind({ category }: Pick<Proposal, 'category'>): string {
  return category === 'share' ? 'Shared lesson' : capitalise(category.replaceAll('-', ' '));
}

export function describeOrigin({ proposal, lastSeen }: Pick<ProposalReview, 'proposal' | 'lastSeen'>): string {
  const { author, createdAt, confidence } = proposal;
  const edited = isEdited(proposal) ? ', edited by you' : '';
  const drafted = `${AUTHORS[author]} on ${localDay(createdAt)}${edited}`;
  return [drafted, confidence && `${confidence} confidence`, lastSeen && `last seen ${localDay(lastSeen)}`]
    .filter(Boolean)
    .join(' · ');
}

/** For a pending proposal, what stands behind it; for any other, what became of it. */
export function describeProposalStanding(proposal: Proposal, postponed: boolean): string {
  const when = localDay(proposal.decidedAt ?? proposal.createdAt);
  if (postponed) return 'Put off until the next merge, tag or week.';
  if (proposal.status === 'applied')
    return `Applied on ${when}.${proposal.category === 'share' ? ' The team gets it once the file is committed.' : ''}`;
  if (proposal.status === 'rejected') return `Rejected on ${when}: ${proposal.reason ?? ''}`;
  if (proposal.status === 'dropped') {
    return `${isWaiting(proposal) ? 'Waiting.' : 'Dropped.'} ${failedGate(proposal)?.detail ?? proposal.reason}`;
  }
  if (proposal.steps.at(-1)?.action === 'undone') return 'undone';
  const episodes = recurrenceOf(proposal).taskIds.length;
  if (episodes > 0) return count(episodes, /^(?:lesson|repair)$/.test(proposal.source) ? 'conversation' : 'episode');
  if (proposal.evidence.length > 0) return `${count(proposal.evidence.length, 'piece')} of evidence`;
  return AUTHORS[proposal.author].toLowerCase();
}

/** Tells the person what follows from a confirmation. */
export function describeConfirmed(result: Confirmed): string {
  return holdsMask(result.lesson.rule)
    ? 'Saved, with a credential masked. Agents are not told the line until it names a variable instead.'
    : `Confirmed "${clip(plainText(result.lesson.title), 60)}". ${whatFollows(result)}`;
}

function whatFollows({ lesson, proposal, heldBack }: Confirmed): string {
  const told = heldBack ? `Agents are not told the line yet: ${HELD_BACK[heldBack]}.` : 'Agents can be told it now.';
  if (!proposal) {
    return lesson.scope === 'repository'
      ? told
      : `${told} It holds only for this ${lesson.scope}, so no rule is proposed.`;
  }
  const { path } = targetOf(proposal);
  if (proposal.status === 'applied') return `${path} already has its rule.`;
  if (proposal.status === 'pending') return `${told} A rule for ${path} waits for your review.`;
  return `${told} No rule could be proposed. ${failedGate(proposal)?.detail ?? ''}`.trimEnd();
}

export function describeStayingRule({ path }: { path: string }): string {
  return `The rule that you approved stays in ${path} until you undo it.`;
}

/** For an agent's settings that already are as wanted. */
export function describeUnchangedEntry(file: string, connect: boolean): string {
  return `Forge's entry in ${file} is already ${connect ? 'there' : 'gone'}.`;
}

/** For a change to an agent's settings that does not await review. */
export function describeUnmadeEntry(file: string, { status, reason }: Pick<Proposal, 'status' | 'reason'>): string {
  return `The change to ${file} was ${status}: ${reason}`;
}
