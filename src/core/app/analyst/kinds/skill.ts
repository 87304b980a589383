import * as z from 'zod';
import { keepEnds, readAnswered, refuse, type Form } from '../../../analyst';
import { ForgeError, unique } from '../../../base';
import { readProposals, requireProposal, saveProposal } from '../../../formats';
import { WRITING_FORM, WritingKey } from '../../../guidance';
import {
  Axes,
  JUDGE_FORM,
  describeScores,
  failedGate,
  isJudged,
  isPersonal,
  judgeEvidence,
  judgedHash,
  type Proposal,
} from '../../../proposals';
import type { Context } from '../../context';
import { rescoreProposal } from '../../proposals/decide';
import { change } from '../../publish';
import { checkWriting, draftWritten, gapsToWrite, gatherWriting, requireWritable } from '../../skills/writing';
import type { Kind } from '../kind';
import { consult, whyUnused } from '../send';

const Key = z.object({ hash: z.string().optional(), title: z.string().optional(), writing: WritingKey.optional() });
/** An item that is the text of a skill has neither. */
const Scores = z.object({ hash: z.string(), axes: Axes }).partial();

const BOTH_FORMS: Form = {
  questions: `${WRITING_FORM.questions}\n\n**scores.** ${JUDGE_FORM.questions}`,
  shape: WRITING_FORM.shape.extend(JUDGE_FORM.shape.shape),
};

/**
 * The text of the skills that gaps call for: of the best few, or of the one that is the subject. For a proposal it
 * asks the judge's scores, which hold for as long as its text does, and the text too if its gap has none yet.
 */
export const SKILL: Kind<z.infer<typeof Key>> = {
  name: 'skill',
  form: BOTH_FORMS,
  key: Key,

  gather({ project }, { subject, shown }, room) {
    const proposal = subject?.startsWith('p-') ? requireProposal(project, subject) : undefined;
    if (!proposal) {
      const gaps = subject === undefined ? gapsToWrite(project, shown) : [requireWritable(project, subject)];
      const writing = gatherWriting(project, gaps, room);
      return writing && { ...writing, key: { writing: writing.key }, form: WRITING_FORM };
    }
    if (!isJudged(proposal) || !isOpen(proposal))
      throw new ForgeError('refused', `${proposal.id} is not an open proposal of a skill.`);
    const unwritten = isPersonal(proposal) ? [] : gapsToWrite(project, shown).filter(({ id }) => id === proposal.gapId);
    const writing = gatherWriting(project, unwritten, room / 2);
    const scored = keepEnds(judgeEvidence(proposal), writing ? room / 2 - 10 : room);
    return {
      evidence: writing ? `${writing.evidence}\n\nThe proposed change:\n${scored}` : scored,
      key: { hash: judgedHash(proposal), title: proposal.title, writing: writing?.key },
      form: writing ? BOTH_FORMS : JUDGE_FORM,
      subject: proposal.id,
      shown: writing?.shown,
    };
  },

  check: ({ project }, checking, { hash, title, writing = { jobs: {}, usual: '', guidance: '' } }) => [
    ...checking.passing(checking.items('scores', Axes), (axes) => ({
      ...{ change: 'Scored', text: `${title}: ${describeScores(axes)}`, before: [], refs: [] },
      value: { hash: hash ?? refuse('The dossier shows no proposal to score.'), axes },
    })),
    ...checkWriting(project, checking, writing),
  ],

  async apply({ project }, subject) {
    await draftWritten(project);
    await project.store.withLock(() => {
      const proposal = readProposals(project).find(({ id }) => id === subject);
      const { hash, axes } =
        readAnswered(project.store, 'skill', Scores).findLast(
          ({ answer, value }) => answer.subject === subject && value.axes,
        )?.value ?? {};
      if (proposal && isOpen(proposal) && failedGate(proposal)?.gate !== 'source' && (axes || proposal.judged))
        rescoreProposal(project, proposal.id, hash && axes ? { hash, axes } : undefined);
    });
  },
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
