import { ForgeError, count, day, inlineCode, namesHome, unique } from '../../base';
import {
  CHECKS_SCRIPT,
  isOpenGap,
  loggedEvidence,
  occasionOf,
  runs,
  whyClosed,
  type AssessedGap,
  type Examples,
  type Step,
} from '../../guidance';
import { findLesson, isAdvisable, type Evidence } from '../../learn';
import { citedFrom } from '../facts';
import type { Inputs } from '../inputs';
import type { ProposalDraft } from '../proposal';
import { draftNewSkill } from '../skills/drafts';
import { attempt, fewest, isDraftedElsewhere, type ScanSource } from './source';

const EXAMPLES = 3;

export const READY_GAPS: ScanSource = {
  draft(inputs) {
    const { proposals } = inputs;
    return fewest(draftReadyGaps(inputs), proposals).filter((draft) => !isDraftedElsewhere(draft, proposals));
  },
  whyGone({ gapId }, { gaps }) {
    const [detail] = gaps.flatMap((gap) => (gap.id === gapId && whyClosed(gap)) || []);
    return detail ? { code: 'gap_closed', detail } : undefined;
  },
};

/** The skill, or the level-up, that closes a gap. Throws with every criterion that the gap fails. */
export function draftFromGap(
  inputs: Inputs,
  { gap, steps, unmet, scriptChecks }: AssessedGap & { scriptChecks?: boolean },
): ProposalDraft {
  if (unmet.length > 0) {
    throw new ForgeError('refused', `${gap.name} cannot be forged. ${unmet.map(({ reason }) => reason).join(' ')}`);
  }
  const lesson = gap.mined_from ? findLesson(inputs.lessons, gap.mined_from) : undefined;
  const evidence = lesson?.evidence ?? loggedEvidence(gap);
  const origin = lesson
    ? `done by hand in ${count(lesson.occurrences, 'conversation')} since ${day(lesson.firstSeen)}`
    : `${gap.id}, met ${count(gap.times_encountered, 'time')}`;
  const byAgent = gap.recorded_by === 'agent' || gap.encounter_log.some(({ by }) => by === 'agent');
  return draftNewSkill(inputs, {
    name: gap.name,
    purpose: gap.description ?? '',
    steps: steps.map((step) => (step.isCommand && !step.text.includes('\n') ? inlineCode(step.text) : step.text)),
    phrases: gap.phrases,
    origin,
    parent: gap.related_skill ?? undefined,
    examples: lesson && examplesOf(inputs, steps, evidence),
    scriptChecks,
    source: 'gap',
    evidence,
    frictions: lesson
      ? citedFrom(lesson.sightings)
      : Array.from({ length: Math.min(gap.times_encountered, 100) }, (_, index) => ({ id: `${gap.id}/${index + 1}` })),
    confidence: gap.times_encountered >= 4 ? 'high' : 'medium',
    score: lesson?.score,
    lessonId: lesson?.id,
    gapId: gap.id,
    notes: byAgent ? ['An agent recorded this gap. Forge has not seen its steps run, so read them with care.'] : [],
  });
}

function draftReadyGaps(inputs: Inputs): ProposalDraft[] {
  const { tree, lessons, proposals, assessedGaps: gaps, gapRegistry } = inputs;
  const chosen = gaps.filter(({ gap }) => !isOpenGap(gap)).map(({ steps }) => steps);
  return gaps
    .filter(({ unmet }) => unmet.length === 0)
    .sort((left, right) => right.gap.times_encountered - left.gap.times_encountered)
    .slice(0, gapRegistry.limit)
    .flatMap((assessed) => {
      const { gap, steps } = assessed;
      const lesson = findLesson(lessons, gap.mined_from ?? '');
      if (gap.mined_from?.startsWith('workflow') && !(lesson && isAdvisable(lesson))) return [];
      if (chosen.some((other) => wouldCompete(steps, other))) return [];
      chosen.push(steps);
      const scriptChecks = proposals.some(
        ({ gapId, changes }) => gapId === gap.id && changes.some(({ path }) => path.endsWith(CHECKS_SCRIPT)),
      );
      return attempt(tree, gapRegistry.file, () => draftFromGap(inputs, { ...assessed, scriptChecks }));
    });
}

/** Two such skills would fire on the same requests, so Forge offers one. The user can still forge the other. */
function wouldCompete(steps: Step[], others: Step[]): boolean {
  const occasion = occasionOf(steps);
  if (occasion !== occasionOf(others)) return false;
  const subjects = steps.flatMap((step) => step.subjects);
  const shared = subjects.filter((subject) => others.some((step) => step.subjects.includes(subject)));
  return occasion !== undefined || shared.length * 2 > subjects.length;
}

/** What the parts that vary have looked like in this project. */
function examplesOf(inputs: Inputs, steps: readonly Step[], evidence: readonly Evidence[]): Examples[] {
  const shareable = (line: string): boolean =>
    !/…|\[REDACTED|\$\(|<<|(?:^|[\s="'])[A-Z]:\\/.test(line) && !namesHome(line);
  const seen = unique(evidence.flatMap(({ excerpt }) => excerpt.split('\n'))).filter(shareable);
  const commands = steps
    .filter((step) => !runs([step], 'git commit') && step.parameters.some((name) => name !== 'files'))
    .flatMap(({ subjects }) => seen.filter((line) => subjects.some((each) => line.includes(each))).slice(0, EXAMPLES));
  const subjects = runs(steps, 'git commit')
    ? inputs.conversations.flatMap(({ commits }) => commits.flatMap(({ subject }) => subject ?? []))
    : [];
  return [
    { title: 'Commands', lines: commands },
    { title: 'Commit subjects', lines: unique(subjects).filter(shareable).slice(-EXAMPLES) },
  ].filter(({ lines }) => lines.length > 0);
}
