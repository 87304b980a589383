import {
  compareText,
  describeKind,
  describeProposalStanding,
  failedGate,
  isWaiting,
  plainText,
  proposalList,
  targetOf,
  type Context,
  type Proposal,
} from '../../core/app';
import type { Row } from '../shell/row';

const ICONS: Record<Proposal['category'], string> = {
  rule: 'law',
  'new-skill': 'sparkle',
  'skill-update': 'arrow-up',
  deletion: 'trash',
  placeholder: 'symbol-variable',
  drift: 'debug-disconnect',
  repair: 'wrench',
  move: 'file-symlink-file',
  connection: 'plug',
  share: 'organization',
};

/** What awaits review stands at the top, and the rest is folded away by what became of it. */
export function proposalRows(context: Context): Row[] {
  const { all, pending } = proposalList(context);
  const newestFirst = all.toSorted((left, right) => compareText(right.decidedAt ?? '', left.decidedAt ?? ''));
  const group = (label: string, icon: string, belongs: (proposal: Proposal) => boolean): Row[] => {
    const children = newestFirst.filter(belongs).map((proposal) => rowOf(proposal, proposal.status === 'pending'));
    const expanded = label === 'Applied' && pending.length === 0;
    return children.length > 0
      ? [{ id: label, label, icon, description: String(children.length), children, expanded }]
      : [];
  };
  return [
    ...pending.map((proposal) => rowOf(proposal, false)),
    ...group('Later', 'clock', (each) => each.status === 'pending' && !pending.includes(each)),
    ...group('Waiting for room', 'inbox', isWaiting),
    ...group('Applied', 'check', (each) => each.status === 'applied'),
    ...group('Rejected', 'close', (each) => each.status === 'rejected'),
    ...group('Dropped', 'filter', (each) => each.status === 'dropped' && !isWaiting(each)),
  ];
}

function rowOf(proposal: Proposal, postponed: boolean): Row {
  const { id, title, status, category, rule, risky } = proposal;
  const { path } = targetOf(proposal);
  const standing = describeProposalStanding(proposal, postponed);
  const why = status === 'rejected' ? proposal.reason : !isWaiting(proposal) && failedGate(proposal)?.detail;
  return {
    id,
    label: title,
    description: why || path,
    tooltip: [title, rule?.text, `${describeKind(proposal)} · ${path} · ${standing}`]
      .flatMap((line) => (line ? plainText(line) : []))
      .join('\n\n'),
    icon: risky ? 'warning' : ICONS[category],
    color: risky ? 'list.warningForeground' : undefined,
    context: `forge.${status}Proposal`,
    subject: id,
    command: 'forge.openProposal',
  };
}
