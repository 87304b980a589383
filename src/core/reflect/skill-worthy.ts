import { count, inlineCode, plainText } from '../base';
import { findOverlap, findSkill, readSkills, readStep, type Skill } from '../guidance';
import { findLesson, isAdvisable, type Lesson } from '../learn';
import type { Project } from '../store';
import type { Account } from './account/account';
import { readPatterns } from './patterns';
import { readRetrospectives } from './retrospectives';
import type { Judgement } from './session';

export type Trigger = 'complexity' | 'error-recovery' | 'user-correction' | 'novel-workflow' | 'recurrence';

/** The one reusable pattern that a reflection notes. */
export interface Candidate {
  name: string;
  summary: string;
  /** A procedure's commands. Empty when the pattern is a fix that `skill` lacks. */
  steps: string[];
  skill?: Skill;
  lesson?: Lesson;
  triggers: Trigger[];
  /** It has earned a proposal, and has none. */
  warranted: boolean;
}

const COMPLEX_STEPS = 5;
const LEAST_STEPS = 3;
const RECURRENCE = 2;

/**
 * Looks for a reusable pattern in work that succeeded: a fix that a skill in use lacked, or a procedure. Any trigger
 * gets it noted in `patterns.md`. It is proposed only once it recurs, since nearly all real work fires some trigger.
 */
export function findSkillWorthy(
  project: Project,
  review: Account,
  { outcome }: Judgement,
  lessons: readonly Lesson[],
): Candidate | undefined {
  if (outcome !== 'success') return undefined;
  const met = review.lessonIds.flatMap((id) => findLesson(lessons, id) ?? []).filter(isAdvisable);
  if (met.length === 0 && !review.procedure) return undefined;
  const skills = readSkills(project);
  const found = missingFix(review, met, skills) ?? procedureIn(review, met);
  if (!found) return undefined;

  const earlier = readRetrospectives(project).filter(
    ({ pattern, episodeId }) => pattern === found.name && episodeId !== review.episodeId,
  );
  const listed = readPatterns(project).skillWorthy.find(({ name }) => name === found.name);
  const unproposed = (listed?.status ?? 'none') === 'none';
  const overlap = findOverlap(skills, {
    name: plainText(found.name),
    purpose: plainText(found.name),
    steps: found.steps.map(readStep),
  });
  const fired: Record<Trigger, boolean> = {
    complexity: (review.procedure?.steps.length ?? 0) >= COMPLEX_STEPS,
    'error-recovery': review.roadblocks.some(
      ({ resolution, ref }) => resolution && review.worked.some((each) => each.ref === ref),
    ),
    'user-correction': review.roadblocks.some(({ kind }) => kind === 'correction' || kind === 'rejection'),
    'novel-workflow': found.steps.length > 0 && !overlap.same,
    recurrence: earlier.length >= RECURRENCE && unproposed,
  };
  const triggers = (Object.keys(fired) as Trigger[]).filter((trigger) => fired[trigger]);
  if (triggers.length === 0 && !listed) return undefined;
  const covered = found.steps.length > 0 && overlap.same !== undefined && overlap.missing.length === 0;
  // A skill that sent its agent into a known mistake need not do so in three more reflections first. Commands that
  // mining has not found to be a procedure are only noted.
  const earned = found.skill !== undefined || (fired.recurrence && found.lesson !== undefined);
  return { ...found, triggers, warranted: earned && unproposed && !covered };
}

type Found = Pick<Candidate, 'name' | 'summary' | 'steps' | 'skill' | 'lesson'>;

function missingFix(review: Account, met: readonly Lesson[], skills: readonly Skill[]): Found | undefined {
  for (const roadblock of review.roadblocks) {
    const lesson = met.find(({ id, fix, riskyFix }) => id === roadblock.lessonId && fix !== null && !riskyFix);
    const skill = roadblock.skill === undefined ? undefined : findSkill(skills, roadblock.skill);
    if (!lesson || skill?.scope !== 'project' || lesson.scope !== 'repository' || skill.text.includes(lesson.rule))
      continue;
    return {
      name: `${inlineCode(skill.name)}: ${lesson.title}`,
      summary: lesson.rule,
      steps: [],
      skill,
      lesson,
    };
  }
  return undefined;
}

function procedureIn({ procedure }: Account, met: readonly Lesson[]): Found | undefined {
  const lesson = met.find(
    ({ kind, steps = [], riskyFix }) => kind === 'workflow' && steps.length >= LEAST_STEPS && !riskyFix,
  );
  if (lesson) return { name: lesson.title, summary: lesson.rule, steps: lesson.steps ?? [], lesson };
  return (
    procedure && {
      ...procedure,
      summary: `A sequence of ${count(procedure.steps.length, 'command')} that was carried through.`,
    }
  );
}
