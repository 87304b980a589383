import { ForgeError, count, inlineCode } from '../../base';
import { CHECKS_SCRIPT, loggedEvidence, whyClosed, type AssessedGap } from '../../guidance';
import { findLesson, isOpen } from '../../learn';
import { citedFrom, isPersonal } from '../facts';
import type { Inputs } from '../inputs';
import type { ProposalDraft } from '../proposal';
import { draftNewSkill } from '../skills/drafts';
import { attempt, fewest, type ScanSource } from './source';

export interface GapRequest extends AssessedGap {
  scriptChecks?: boolean;
  /** What a person calls a gap that nobody has written, and what they say that it does. The draft is then theirs. */
  named?: { name: string; purpose: string };
}

export const READY_GAPS: ScanSource = {
  draft(inputs) {
    const ready = inputs.assessedGaps
      .filter(({ gap, unmet }) => {
        const lesson = findLesson(inputs.lessons, gap.mined_from ?? '');
        return unmet.length === 0 && (!lesson || isOpen(lesson));
      })
      .sort((left, right) => right.gap.times_encountered - left.gap.times_encountered)
      .slice(0, inputs.gapRegistry.limit);
    const draftsOf = (gaps: AssessedGap[]): ProposalDraft[] =>
      gaps.flatMap((assessed) => {
        const scriptChecks = inputs.proposals.some(
          ({ gapId, changes }) => gapId === assessed.gap.id && changes.some(({ path }) => path.endsWith(CHECKS_SCRIPT)),
        );
        return attempt(inputs.tree, inputs.gapRegistry.file, () => draftFromGap(inputs, { ...assessed, scriptChecks }));
      });
    // Somebody asked for what a model wrote.
    return [
      ...draftsOf(ready.filter(({ written }) => written)),
      ...fewest(draftsOf(ready.filter(({ written }) => !written)), inputs.proposals),
    ];
  },

  whyGone(proposal, inputs) {
    const { gapId, category, source, topic } = proposal;
    const { gap, written, unmet = [] } = (gapId && inputs.assessedGaps.find((each) => each.gap.id === gapId)) || {};
    const closed = gap && whyClosed(gap);
    if (closed) return { code: 'gap_closed', detail: closed };
    if (isPersonal(proposal)) return undefined;
    if (written && !topic.endsWith(`:${written.name}`))
      return { code: 'out_of_date', detail: 'The skill has been written anew.' };
    const unwritten = unmet.find(({ criterion }) => criterion === 'text')?.reason;
    const isChain = source === 'extraction' && category === 'new-skill';
    const detail = unwritten ?? (isChain && 'Its commands followed each other, and nobody asked for them as one job.');
    return detail ? { code: 'unwritten', detail } : undefined;
  },
};

/** The skill, or the level-up, that closes a gap. Throws with every criterion that the gap fails. */
export function draftFromGap(inputs: Inputs, request: GapRequest): ProposalDraft {
  const { gap, steps, written, named, scriptChecks } = request;
  const unmet = request.unmet.filter(({ criterion }) => !(named && criterion === 'text'));
  if (unmet.length > 0) {
    throw new ForgeError('refused', `${gap.name} cannot be forged. ${unmet.map(({ reason }) => reason).join(' ')}`);
  }
  const lesson = gap.mined_from ? findLesson(inputs.lessons, gap.mined_from) : undefined;
  const origin = lesson
    ? `asked for in ${count(lesson.occurrences, 'conversation')}`
    : `${gap.id}, met ${count(gap.times_encountered, 'time')}`;
  const byAgent = gap.recorded_by === 'agent' || gap.encounter_log.some(({ by }) => by === 'agent');
  return draftNewSkill(inputs, {
    name: (named ?? written ?? gap).name,
    purpose: (named ?? written)?.purpose ?? gap.description ?? '',
    steps: steps.map((step) => (step.isCommand && !step.text.includes('\n') ? inlineCode(step.text) : step.text)),
    phrases: (written ?? gap).phrases,
    written,
    origin,
    parent: gap.related_skill ?? undefined,
    scriptChecks,
    source: 'gap',
    author: named && 'person',
    evidence: lesson?.evidence ?? loggedEvidence(gap),
    frictions: lesson
      ? citedFrom(lesson.sightings)
      : Array.from({ length: Math.min(gap.times_encountered, 100) }, (_, index) => ({ id: `${gap.id}/${index + 1}` })),
    confidence: gap.times_encountered >= 4 ? 'high' : 'medium',
    gapId: gap.id,
    notes: [
      ...(byAgent ? ['An agent recorded this gap. Forge has not seen its steps run, so read them with care.'] : []),
      ...(written ? ['A model wrote the text. Forge checked its commands and phrases against the evidence.'] : []),
      ...(named
        ? ['These are the commands that mostly worked. Choose Edit to say why, and what to do between them.']
        : []),
    ],
  });
}
