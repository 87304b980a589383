import { count, inlineCode, plainText } from '../base';
import { findOverlap, findSkill, readStep, type Skill } from '../guidance';
import { findLesson, isAdvisable, isJob, isObjection, type Lesson } from '../learn';
import type { Account } from './account/account';
import type { Patterns } from './patterns';
import type { Retrospective } from './retrospective';

type Sign = 'complexity' | 'error-recovery' | 'user-correction' | 'novel-workflow' | 'recurrence';

/** The one reusable pattern that a reflection notes. */
export interface Candidate {
  name: string;
  summary: string;
  /** A procedure's commands. Empty when the pattern is a fix that `skill` lacks. */
  steps: string[];
  skill?: Skill;
  lesson?: Lesson;
  triggers: Sign[];
  /** It has earned a proposal, and has none. */
  warranted: boolean;
}

interface Known {
  lessons: readonly Lesson[];
  skills: readonly Skill[];
  retrospectives: readonly Retrospective[];
  patterns: Patterns;
}

/** A procedure of this many steps is worth noting for its length alone. */
const COMPLEX_STEPS = 5;
/** Earlier reflections that noted it. With this one they are the three that a workflow needs too. */
const RECURRENCE = 2;

/**
 * Looks for a reusable pattern in work that succeeded: a fix that a skill in use lacked, or a job. Any trigger
 * gets it noted in `patterns.md`. It is proposed only once it recurs, since nearly all real work fires some trigger.
 */
export function findSkillWorthy(
  account: Account,
  { lessons, skills, retrospectives, patterns }: Known,
): Candidate | undefined {
  const all = account.lessonIds.flatMap((id) => findLesson(lessons, id) ?? []);
  const found = missingFix(account, all.filter(isAdvisable), skills) ?? jobIn(all);
  if (!found) return undefined;

  const earlier = retrospectives.filter(
    ({ pattern, episodeId }) => pattern === found.name && episodeId !== account.episodeId,
  );
  const listed = patterns.skillWorthy.find(({ name }) => name === found.name);
  const unproposed = (listed?.status ?? 'none') === 'none';
  const overlap = findOverlap(skills, {
    name: plainText(found.name),
    purpose: plainText(found.name),
    steps: found.steps.map(readStep),
  });
  const fired: Record<Sign, boolean> = {
    complexity: found.steps.length >= COMPLEX_STEPS,
    'error-recovery': account.roadblocks.some(
      ({ resolution, ref }) => resolution && account.worked.some((each) => each.ref === ref),
    ),
    'user-correction': account.roadblocks.some(isObjection),
    'novel-workflow': found.steps.length > 0 && !overlap.same,
    recurrence: earlier.length >= RECURRENCE && unproposed,
  };
  const triggers = (Object.keys(fired) as Sign[]).filter((trigger) => fired[trigger]);
  if (triggers.length === 0 && !listed) return undefined;
  const covered = found.steps.length > 0 && overlap.same !== undefined && overlap.missing.length === 0;
  // A skill that sent its agent into a known mistake need not do so in three more reflections first.
  const earned = found.skill !== undefined || fired.recurrence;
  return { ...found, triggers, warranted: earned && unproposed && !covered };
}

type Found = Pick<Candidate, 'name' | 'summary' | 'steps' | 'skill' | 'lesson'>;

function missingFix(account: Account, met: readonly Lesson[], skills: readonly Skill[]): Found | undefined {
  for (const roadblock of account.roadblocks) {
    const lesson = met.find(({ id, fix, riskyFix }) => id === roadblock.lessonId && fix !== null && !riskyFix);
    const skill = roadblock.skill === undefined ? undefined : findSkill(skills, roadblock.skill);
    if (!lesson || skill?.scope !== 'project' || lesson.scope !== 'repository' || skill.text.includes(lesson.rule))
      continue;
    return { name: `${inlineCode(skill.name)}: ${lesson.title}`, summary: lesson.rule, steps: [], skill, lesson };
  }
  return undefined;
}

/** Only what was asked for as a job is a procedure. Its name is no prompt, since agents read `patterns.md`. */
function jobIn(met: readonly Lesson[]): Found | undefined {
  const lesson = met.find((each) => isJob(each) && each.status === 'active' && !each.riskyFix);
  const { name = '', steps = [], occurrences = 0 } = lesson ?? {};
  return lesson && { name, summary: `Asked for in ${count(occurrences, 'conversation')}.`, steps, lesson };
}
