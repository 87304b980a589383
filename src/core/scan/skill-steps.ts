import type { Findings } from '../lessons/findings';
import { parseRef } from '../lessons/refs';
import { readEpisodes } from '../observe/episodes/store';
import type { Project } from '../project/project';
import { checkpoint, type Work } from '../project/work';
import { GAPS, dropForgottenEncounters } from '../skills/gaps';
import { saveConversationUse } from '../skills/usage';

/** Records how skills were used, and takes forgotten conversations out of the gaps. */
export async function reviseSkills(project: Project, findings: Findings[], work: Work): Promise<void> {
  await checkpoint(work);
  const sprints = new Map(readEpisodes(project).map(({ conversationId, sprintId }) => [conversationId, sprintId]));
  const known = new Set(findings.map(({ conversation }) => conversation.id));
  const isKnown = (ref: string): boolean => {
    const parsed = parseRef(ref);
    return parsed.kind !== 'conversation' || known.has(parsed.conversationId);
  };
  await project.store.withLock(() => {
    saveConversationUse(
      project,
      findings.map(({ conversation: { id, startedAt }, skills }) => ({
        conversationId: id,
        sprintId: sprints.get(id) ?? '',
        at: startedAt,
        ...skills,
      })),
    );
    project.store.tolerate(GAPS.name, () => dropForgottenEncounters(project, isKnown));
  });
}
