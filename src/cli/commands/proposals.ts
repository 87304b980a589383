import {
  changedLines,
  count,
  failedGate,
  isQuestion,
  proposalList,
  queueShapeOf,
  targetOf,
  type Proposal,
} from '../../core/app';
import type { CliCommand, CliResult } from '../command';
import { numbered } from '../terminal/text';

export const proposalsCommand: CliCommand<{ all?: boolean }> = {
  usage: 'proposals',
  description: 'list the proposals that await review, best first',
  addOptions: (command) => command.option('--all', 'include applied, rejected and dropped proposals'),
  run({ project, options }) {
    const { all } = proposalList({ project });
    const shown = all.filter((proposal) => options.all || proposal.status === 'pending');
    const hidden = all.length - shown.length;
    const { json, text } = listProposals(shown);
    const rest = hidden > 0 ? `\nAdd --all to see ${count(hidden, 'decided or dropped proposal')}.` : '';
    return { json, text: (text || 'No proposals await review.') + rest };
  },
};

export function listProposals(proposals: Proposal[]): CliResult {
  const pending = proposals.some((proposal) => proposal.status === 'pending');
  const advice = pending ? ['To approve, run "review" at a terminal.'] : [];
  return { json: proposals.map(proposalJson), text: [...proposals.map(toText), ...advice].join('\n\n') };
}

export function proposalJson(proposal: Proposal): object {
  const { id, status, reason, title, category, author, lessonId, evidence, changes, gates, createdAt } = proposal;
  return {
    id,
    ...queueShapeOf(proposal),
    status,
    reason,
    detail: (status === 'dropped' && failedGate(proposal)?.detail) || null,
    title,
    category,
    author,
    lessonId: lessonId ?? null,
    paths: changes.map((change) => change.path),
    evidence,
    gates: gates.map(({ gate, outcome, code, detail, figures }) => ({
      gate,
      outcome,
      code: code ?? null,
      detail,
      figures,
    })),
    createdAt,
  };
}

function toText(proposal: Proposal, index: number): string {
  const { id, title, status, reason, rule, changes, risky } = proposal;
  const edits = changes.map(changedLines);
  const size = `+${edits.flatMap((edit) => edit.added).length} -${edits.flatMap((edit) => edit.removed).length} lines`;
  const others = changes.length > 1 ? ` and ${count(changes.length - 1, 'other file')}` : '';
  const lines = [
    title,
    [
      id,
      status,
      targetOf(proposal).path + others,
      ...(rule || status === 'dropped' ? [] : [isQuestion(proposal) ? 'needs your wording' : size]),
      ...(risky ? ['risky fix'] : []),
    ].join(' · '),
    ...(isQuestion(proposal) && status === 'pending' ? [proposal.rationale] : []),
    ...(rule?.replaces ? [`- ${rule.replaces}`] : []),
    ...(rule?.text ? [`+ ${rule.text}`] : []),
    ...(status === 'dropped' ? [`${reason}: ${failedGate(proposal)?.detail ?? ''}`] : []),
    ...(status === 'rejected' && reason ? [reason] : []),
  ];
  return numbered(index, lines);
}
