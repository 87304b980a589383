import {
  compareText,
  count,
  describeKind,
  describeProposalStanding,
  failedGate,
  groupBy,
  inlineCode,
  isWaiting,
  plainText,
  proposalList,
  targetOf,
  unescapeText,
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

/** Up to this many that await review are shown unfolded. */
const FEW = 3;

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
    ...pendingRows(pending),
    ...group('Later', 'clock', (each) => each.status === 'pending' && !pending.includes(each)),
    ...group('Waiting for room', 'inbox', isWaiting),
    ...group('Applied', 'check', (each) => each.status === 'applied'),
    ...group('Rejected', 'close', (each) => each.status === 'rejected'),
    ...group('Dropped', 'filter', (each) => each.status === 'dropped' && !isWaiting(each)),
  ];
}

/** By the file that would change. Their lessons are in the view above, and a list of the same ten would say nothing more. */
function pendingRows(pending: Proposal[]): Row[] {
  if (pending.length === 0) return [];
  const review = {
    id: 'review',
    label: `Review ${count(pending.length, 'Proposal')}`,
    icon: 'git-pull-request',
    command: 'forge.reviewProposals',
  };
  const files = [...groupBy(pending, (proposal) => targetOf(proposal).path)].map(([path, same]): Row => ({
    id: `file ${path}`,
    label: inlineCode(path),
    icon: 'diff',
    description: count(same.length, 'change'),
    tooltip: [path, ...same.map((proposal) => `• ${plainText(changeOf(proposal))}`)].join('\n'),
    children: same.map((proposal) => ({ ...rowOf(proposal, false), description: undefined })),
    expanded: pending.length <= FEW,
  }));
  return [review, ...files];
}

/** A rule goes by its own words, and not by its lesson's title. */
function changeOf({ title, rule }: Proposal): string {
  return rule?.text && rule.replaces === undefined ? unescapeText(rule.text) : title;
}

function rowOf(proposal: Proposal, postponed: boolean): Row {
  const { id, title, status, category, rule, risky } = proposal;
  const { path } = targetOf(proposal);
  const standing = describeProposalStanding(proposal, postponed);
  const why = status === 'rejected' ? proposal.reason : !isWaiting(proposal) && failedGate(proposal)?.detail;
  return {
    id,
    label: changeOf(proposal),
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
