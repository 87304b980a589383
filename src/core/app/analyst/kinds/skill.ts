import * as z from 'zod';
import { keepEnds, readAnswered } from '../../../analyst';
import { ForgeError, unique } from '../../../base';
import { readProposals, requireProposal, saveProposal } from '../../../formats';
import {
  Axes,
  JUDGE_FORM,
  describeScores,
  failedGate,
  isJudged,
  judgeEvidence,
  judgedHash,
  type Proposal,
} from '../../../proposals';
import type { Context } from '../../context';
import { rescoreProposal } from '../../proposals/decide';
import { change } from '../../publish';
import type { Kind } from '../kind';
import { consult, whyUnused } from '../send';

const Key = z.object({ hash: z.string(), title: z.string() });
const Scores = z.object({ hash: z.string(), axes: Axes });

/** The judge's scores of one proposed skill, or of a change to one. They hold for as long as its text does. */
export const SKILL: Kind<z.infer<typeof Key>> = {
  name: 'skill',
  form: JUDGE_FORM,
  key: Key,

  gather({ project }, { subject }, room) {
    if (subject === undefined) throw new ForgeError('wrong_call', 'A dossier of a skill needs the id of its proposal.');
    const proposal = requireProposal(project, subject);
    if (!isJudged(proposal) || !isOpen(proposal))
      throw new ForgeError('refused', `${proposal.id} is not an open proposal of a skill.`);
    const key = { hash: judgedHash(proposal), title: proposal.title };
    return { evidence: keepEnds(judgeEvidence(proposal), room), key, subject: proposal.id };
  },

  check: (_context, checking, { hash, title }) =>
    checking.items('scores', Axes).map(({ value: axes }) => ({
      ...{ change: 'Scored', text: `${title}: ${describeScores(axes)}`, before: [], refs: [] },
      value: { hash, axes },
    })),

  apply: ({ project }, subject) =>
    project.store.withLock(() => {
      const proposal = readProposals(project).find(({ id }) => id === subject);
      const scores = readAnswered(project.store, 'skill', Scores).findLast(({ answer }) => answer.subject === subject);
      if (proposal && isOpen(proposal) && (scores || proposal.judged))
        rescoreProposal(project, proposal.id, scores?.value);
    }),
};

/** Has the analyst score one proposal. */
export async function judgeProposal(context: Context, id: string): Promise<void> {
  const result = await consult(context, SKILL, { subject: id });
  const note = result ? whyUnused(result) : 'No analyst is chosen. Run "Forge: Choose Analyst" first.';
  if (note) throw new ForgeError('refused', note);
}

/** Has the analyst, if there is one, score those of some proposals whose fate its scores could change. */
export async function scoreProposals(context: Context, proposals: readonly Proposal[]): Promise<void> {
  const { project } = context;
  const isUnscored = (proposal: Proposal): boolean =>
    isJudged(proposal) &&
    proposal.judged?.hash !== judgedHash(proposal) &&
    (proposal.status === 'pending' || (proposal.status === 'dropped' && failedGate(proposal)?.gate === 'judge'));
  for (const { id } of context.analyst ? proposals.filter(isUnscored) : []) {
    const result = await consult(context, SKILL, { subject: id });
    const note = result && whyUnused(result);
    if (!note) continue;
    await change(project, () => {
      const proposal = requireProposal(project, id);
      saveProposal(project, { ...proposal, notes: unique([...(proposal.notes ?? []), note]) });
    });
  }
}

function isOpen({ status }: Proposal): boolean {
  return status === 'pending' || status === 'dropped';
}
