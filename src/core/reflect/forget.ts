import { recordName, readRecorded } from '../lessons/recorded';
import type { Project } from '../project/project';
import { updatePatterns } from './aggregate/update';
import { withEpisodeLock } from './begin';
import { withdrawFromThemes } from './brain/withdraw';
import { removeTrajectory } from './capture/record';
import { removeDecision } from './knowledge/decisions';
import { LOGS, archiveName } from './layout';
import { OwnedFiles } from './owned';
import { RETROSPECTIVES, readRetrospectives } from './retrospectives';
import { readSession } from './session';

/** Removes what reflecting on an episode wrote: its retrospective, logs, archive, trajectory, dead ends, decisions and its part in themes. */
export async function forgetReflection(project: Project, episodeId: string): Promise<void> {
  const { store } = project;
  if (!/^[^./\\][^/\\]*$/.test(episodeId)) return;
  await withEpisodeLock(project, episodeId, async () => {
    store.remove(archiveName(episodeId));
    await withdrawFromThemes(project, episodeId);
    await store.withLock(() => {
      const { diagnostics = [], decisions = [] } = readSession(project, episodeId)?.review ?? {};
      for (const decision of decisions) removeDecision(project, decision);
      const refs = diagnostics.map(({ ref }) => ref);
      const isOwn = (ref: string): boolean => refs.includes(ref) || ref.startsWith(`store:${LOGS}/${episodeId}/`);
      [
        ...readRecorded(project).flatMap(({ id, recordedBy, evidence }) =>
          recordedBy === 'reflection' && evidence.some(({ ref }) => isOwn(ref)) ? recordName(id) : [],
        ),
        ...readRetrospectives(project).flatMap((each) => (each.episodeId === episodeId ? each.name : [])),
        ...new OwnedFiles(store, episodeId).names.filter((name) => name.startsWith(`${RETROSPECTIVES}/`)),
        `${LOGS}/${episodeId}`,
      ].forEach((name) => store.remove(name));
      removeTrajectory(project, episodeId);
      updatePatterns(project);
    });
  });
}
