import { count, day, failedGate, isEdited, isWaiting, recurrenceOf, type Proposal } from '../../core/app';

export const KINDS: Record<Proposal['category'], { name: string; icon: string }> = {
  rule: { name: 'Rule', icon: 'law' },
  'new-skill': { name: 'New skill', icon: 'sparkle' },
  'skill-update': { name: 'Skill update', icon: 'arrow-up' },
  deletion: { name: 'Deletion', icon: 'trash' },
  placeholder: { name: 'Placeholder', icon: 'symbol-variable' },
  drift: { name: 'Drift', icon: 'debug-disconnect' },
  repair: { name: 'Repair', icon: 'wrench' },
  move: { name: 'Move', icon: 'file-symlink-file' },
  share: { name: 'Shared lesson', icon: 'organization' },
  connection: { name: 'Connection', icon: 'plug' },
};

const AUTHORS = { forge: 'Drafted by Forge', person: 'Asked for by you', agent: 'Handed in by an agent or a script' };

export function describeOrigin(proposal: Proposal): string {
  const { author, createdAt, confidence } = proposal;
  const edited = isEdited(proposal) ? ', edited by you' : '';
  return `${AUTHORS[author]} on ${day(createdAt)}${edited}${confidence ? ` · ${confidence} confidence` : ''}`;
}

/** For a pending proposal, what stands behind it; for any other, what became of it. */
export function describeStanding(proposal: Proposal, postponed: boolean): string {
  const when = day(proposal.decidedAt ?? proposal.createdAt);
  if (postponed) return 'Put off until the next sprint.';
  if (proposal.status === 'applied') return `Applied on ${when}.`;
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
