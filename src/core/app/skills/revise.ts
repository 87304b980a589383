import { checkpoint, type Work } from '../../base';
import {
  GAPS,
  dropForgottenEncounters,
  readGaps,
  readLimits,
  recordGaps,
  recordSkillWarning,
  reviseValidationGoals,
  saveConversationUse,
} from '../../formats';
import { findSkill, findSkillWarnings, mineGaps, worthRecording } from '../../guidance';
import { parseRef, type Clues } from '../../learn';
import { readEpisodes } from '../../observe';
import { sprintIdAfter, type Inputs } from '../../proposals';
import type { Project } from '../../store';

/** Records how skills were used, and takes forgotten conversations out of the gaps. */
export async function reviseSkills(project: Project, clues: Clues[], work: Work): Promise<void> {
  await checkpoint(work);
  const sprints = new Map(readEpisodes(project).map(({ conversationId, sprintId }) => [conversationId, sprintId]));
  const known = new Set(clues.map(({ conversation }) => conversation.id));
  const isKnown = (ref: string): boolean => {
    const parsed = parseRef(ref);
    return parsed.kind !== 'conversation' || known.has(parsed.conversationId);
  };
  await project.store.withLock(() => {
    saveConversationUse(
      project.store,
      clues.map(({ conversation: { id, startedAt }, skills }) => ({
        conversationId: id,
        sprintId: sprints.get(id) ?? '',
        at: startedAt,
        ...skills,
      })),
    );
    project.store.tolerate(GAPS.name, () => dropForgottenEncounters(project.store, isKnown));
  });
}

/** Registers the best few mined gaps, and counts the uses that validate forged skills. */
export async function reviseGapsAndGoals({ store }: Project, inputs: Inputs): Promise<void> {
  const { skills, personas, lessons, uses, reported, usageOf } = inputs;
  const mined = mineGaps({ lessons, uses, frictions: reported.frictions, known: [...skills, ...personas] });
  await store.withLock(() => {
    store.tolerate(GAPS.name, () => {
      const news = mined.length > 0 ? worthRecording(mined, readGaps({ store }), readLimits(store).max_gaps) : [];
      if (news.length > 0) recordGaps(store, news, inputs.now);
    });
    reviseValidationGoals(store, (name) => usageOf(findSkill(skills, name) ?? { name, path: '' }));
  });
}

/** Leaves an event for each stale or redundant skill, which other tools that read the store can act on. */
export async function recordSkillWarnings({ store }: Project, inputs: Inputs): Promise<void> {
  const warningsOf = findSkillWarnings(inputs.skills, inputs.usageOf);
  const found = inputs.skills.flatMap((skill) => warningsOf(skill).map((warning) => ({ skill, warning })));
  if (found.length === 0) return;
  const when = { sprintId: sprintIdAfter(inputs.sprints), at: inputs.now };
  await store.withLock(() => found.forEach(({ skill, warning }) => recordSkillWarning(store, skill, warning, when)));
}
