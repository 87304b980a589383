import { checkpoint, type Work } from '../../base';
import { GAPS, dropForgottenEncounters, saveConversationUse } from '../../guidance';
import { parseRef, type Clues } from '../../learn';
import { readEpisodes } from '../../observe';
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
      project,
      clues.map(({ conversation: { id, startedAt }, skills }) => ({
        conversationId: id,
        sprintId: sprints.get(id) ?? '',
        at: startedAt,
        ...skills,
      })),
    );
    project.store.tolerate(GAPS.name, () => dropForgottenEncounters(project, isKnown));
  });
}
