import type { Analyst } from '../../analyst';
import { problemOf, type Work } from '../../base';
import {
  CHECKS_SCRIPT,
  GAPS,
  assessGaps,
  findSkill,
  findSkillFrictions,
  isOpenGap,
  occasionOf,
  readConversationUse,
  readLimits,
  readPersonas,
  readSkills,
  readStoredEvents,
  readUsage,
  recordMinedGaps,
  reviseValidationGoals,
  type Skill,
  type Step,
  type Usage,
} from '../../guidance';
import { findLesson, isAdvisable, readLessons, type Lesson } from '../../learn';
import type { Project } from '../../store';
import { withdraw } from '../batch';
import { submitProposals } from '../pipeline';
import type { Proposal, ProposalDraft } from '../proposal';
import { readProposals } from '../records';
import { deletionTopic, draftDeletion } from './deletions';
import { draftSkillUpdate } from './drafts';
import { updatesFromFriction } from './friction';
import { draftFromGap, withdrawClosedGaps } from './gap-draft';
import { draftsForLargeSprint } from './large-sprint';
import { findNaming, type Naming } from './named';

/** A skill takes far longer to review than a rule, so only this many of each kind wait at once, unasked. */
const MAX_WAITING = 2;

/** Updates the gaps and validation goals from what the store holds, and proposes the skill changes that follow. */
export async function findSkillProposals(
  project: Project,
  work: Work & { analyst?: Analyst } = {},
  lessons = readLessons(project),
): Promise<Proposal[]> {
  const skills = readSkills(project);
  const events = readStoredEvents(project);
  const usageOf = readUsage(project, events);
  const sources = {
    lessons,
    uses: readConversationUse(project),
    frictions: events.frictions,
    known: [...skills, ...readPersonas(project)],
  };
  await recordMinedGaps(project, sources).catch(reporting(project, project.store.path(GAPS.name)));
  await project.store.withLock(() =>
    reviseValidationGoals(project, (name) => usageOf(findSkill(skills, name) ?? { name, path: '' })),
  );
  const known = readProposals(project);
  const namingOf = findNaming(project);
  const drafts = [
    ...updatesFromFriction(sources).flatMap(({ op, ...update }) =>
      attempt(project, update.skill, () => ({ ...draftSkillUpdate(project, update), op })),
    ),
    ...fewest(gapDrafts(project, skills, lessons, known), known),
    ...(await draftsForLargeSprint(project, skills).catch(reporting(project, project.root))),
    ...fewest(deletionDrafts(project, skills, usageOf, namingOf), known),
  ];
  await project.store.withLock(() => {
    withdrawClosedGaps(project);
    withdraw(project, ({ author, topic }) => {
      const skill = author === 'forge' ? skills.find(({ path }) => topic === deletionTopic(path)) : undefined;
      if (!skill) return undefined;
      const isUsed = usageOf(skill).idle?.advisory !== false;
      const detail = isUsed ? `${skill.name} is no longer a skill that goes unused.` : namingOf(skill.path, skill.text);
      return detail ? { code: 'out_of_date', detail } : undefined;
    });
  });
  return submitProposals(
    project,
    drafts.filter((draft) => !known.some((other) => saysTheSame(draft, other))),
    work,
  );
}

/** A reflection can draft from a lesson too, under a topic of its own. */
function saysTheSame(draft: ProposalDraft, other: Proposal): boolean {
  const sameLesson = draft.lessonId !== undefined && draft.lessonId === other.lessonId;
  return sameLesson && draft.category === other.category && draft.topic !== other.topic && other.status !== 'dropped';
}

function gapDrafts(project: Project, skills: Skill[], lessons: Lesson[], known: Proposal[]): ProposalDraft[] {
  const gaps = assessGaps(project, skills);
  const chosen = gaps.filter(({ gap }) => !isOpenGap(gap)).map(({ steps }) => steps);
  return gaps
    .filter(({ unmet }) => unmet.length === 0)
    .sort((left, right) => right.gap.times_encountered - left.gap.times_encountered)
    .slice(0, readLimits(project).max_gaps)
    .flatMap((assessed) => {
      const { gap, steps } = assessed;
      const lesson = findLesson(lessons, gap.mined_from ?? '');
      if (gap.mined_from?.startsWith('workflow') && !(lesson && isAdvisable(lesson))) return [];
      if (chosen.some((other) => wouldCompete(steps, other))) return [];
      chosen.push(steps);
      const scripted = known.some(
        ({ gapId, changes }) => gapId === gap.id && changes.some(({ path }) => path.endsWith(CHECKS_SCRIPT)),
      );
      return attempt(project, project.store.path(GAPS.name), () => draftFromGap(project, assessed, scripted, lessons));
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

function deletionDrafts(
  project: Project,
  skills: Skill[],
  usageOf: (skill: Skill) => Usage,
  namingOf: Naming,
): ProposalDraft[] {
  const frictionsOf = findSkillFrictions(skills, usageOf);
  return skills.flatMap((skill) => {
    const idle = skill.scope === 'project' ? usageOf(skill).idle : undefined;
    return idle && !idle.advisory && !namingOf(skill.path, skill.text)
      ? attempt(project, skill.file, () => draftDeletion(project, skill, idle, frictionsOf(skill)))
      : [];
  });
}

/** Drafts on a topic that is already known only bring evidence. New ones are let in while there is room. */
function fewest(drafts: ProposalDraft[], known: readonly Proposal[]): ProposalDraft[] {
  const standingOf = (draft: ProposalDraft): Proposal | undefined => known.find(({ topic }) => topic === draft.topic);
  let room = MAX_WAITING - drafts.filter((draft) => standingOf(draft)?.status === 'pending').length;
  return drafts.filter((draft) => standingOf(draft) !== undefined || (room -= 1) >= 0);
}

/** One skill that cannot be read must not cost the others their proposals. */
function attempt(project: Project, file: string, draft: () => ProposalDraft): ProposalDraft[] {
  try {
    return [draft()];
  } catch (error) {
    return reporting(project, file)(error);
  }
}

function reporting(project: Project, file: string): (error: unknown) => never[] {
  return (error) => {
    project.store.report(problemOf(file, error));
    return [];
  };
}
