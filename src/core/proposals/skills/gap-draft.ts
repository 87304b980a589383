import { ForgeError, count, day, inlineCode, namesHome, unique } from '../../base';
import { GAPS, isOpenGap, readGaps, runs, type AssessedGap, type Examples, type Gap, type Step } from '../../guidance';
import { findLesson, readLessons, type Evidence } from '../../learn';
import { listConversations } from '../../observe';
import type { Project } from '../../store';
import { withdraw } from '../batch';
import type { ProposalDraft } from '../proposal';
import { draftNewSkill } from './drafts';

const EXAMPLES = 3;

/** The skill, or the level-up, that closes a gap. Throws with every criterion that the gap fails. */
export function draftFromGap(
  project: Project,
  { gap, steps, unmet }: AssessedGap,
  scriptChecks = false,
  lessons = readLessons(project),
): ProposalDraft {
  if (unmet.length > 0) {
    throw new ForgeError('refused', `${gap.name} cannot be forged. ${unmet.map(({ reason }) => reason).join(' ')}`);
  }
  const lesson = gap.mined_from ? findLesson(lessons, gap.mined_from) : undefined;
  const evidence = lesson?.evidence ?? loggedEvidence(gap);
  const origin = lesson
    ? `done by hand in ${count(lesson.occurrences, 'conversation')} since ${day(lesson.firstSeen)}`
    : `${gap.id}, met ${count(gap.times_encountered, 'time')}`;
  const byAgent = gap.recorded_by === 'agent' || gap.encounter_log.some(({ by }) => by === 'agent');
  return draftNewSkill(
    project,
    {
      name: gap.name,
      purpose: gap.description ?? '',
      steps: steps.map((step) => (step.isCommand && !step.text.includes('\n') ? inlineCode(step.text) : step.text)),
      phrases: gap.phrases,
      origin,
      parent: gap.related_skill ?? undefined,
      examples: lesson && examplesOf(project, steps, evidence),
      scriptChecks,
      source: 'gap',
      evidence,
      frictions:
        lesson?.sightings.map(({ eventId, conversationId }) => ({ id: eventId, episodeId: conversationId })) ??
        Array.from({ length: Math.min(gap.times_encountered, 100) }, (_, index) => ({ id: `${gap.id}/${index + 1}` })),
      confidence: gap.times_encountered >= 4 ? 'high' : 'medium',
      score: lesson?.score,
      lessonId: lesson?.id,
      gapId: gap.id,
      notes: byAgent ? ['An agent recorded this gap. Forge has not seen its steps run, so read them with care.'] : [],
    },
    lessons,
  );
}

/** Takes the proposals of gaps that are no longer open out of the review. The caller holds the store's lock. */
export function withdrawClosedGaps(project: Project): void {
  const closed = readGaps(project).filter((gap) => !isOpenGap(gap));
  if (closed.length === 0) return;
  withdraw(project, ({ gapId }) => {
    const gap = closed.find(({ id }) => id === gapId);
    return gap && { code: 'gap_closed', detail: `Its gap, ${gap.name}, is ${gap.status.replaceAll('-', ' ')}.` };
  });
}

export function loggedEvidence({ id, name, encounter_log: log }: Gap): Evidence[] {
  return log.map(({ ref, date, note, context, phrase, by }, index) => ({
    ref: ref ?? `store:${GAPS.name}#${id}/${index + 1}`,
    timestamp: date ?? '',
    excerpt: [note ?? context ?? name, phrase && `"${phrase}"`].filter(Boolean).join('\n'),
    label: by === 'agent' ? 'Recorded by an agent' : 'Encountered',
  }));
}

/** What the parts that vary have looked like in this project. */
function examplesOf(project: Project, steps: readonly Step[], evidence: readonly Evidence[]): Examples[] {
  const shareable = (line: string): boolean =>
    !/…|\[REDACTED|\$\(|<<|(?:^|[\s="'])[A-Z]:\\/.test(line) && !namesHome(line);
  const seen = unique(evidence.flatMap(({ excerpt }) => excerpt.split('\n'))).filter(shareable);
  const commands = steps
    .filter((step) => !runs([step], 'git commit') && step.parameters.some((name) => name !== 'files'))
    .flatMap(({ subjects }) => seen.filter((line) => subjects.some((each) => line.includes(each))).slice(0, EXAMPLES));
  const subjects = runs(steps, 'git commit')
    ? listConversations(project).flatMap(({ commits }) => commits.flatMap(({ subject }) => subject ?? []))
    : [];
  return [
    { title: 'Commands', lines: commands },
    { title: 'Commit subjects', lines: unique(subjects).filter(shareable).slice(-EXAMPLES) },
  ].filter(({ lines }) => lines.length > 0);
}
