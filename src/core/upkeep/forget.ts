import { clearAnalystLog } from '../analyst/log';
import { readEpisodes } from '../observe/episodes/store';
import { listConversations } from '../observe/transcripts/digests';
import { forgetConversation } from '../observe/transcripts/forget';
import { CHANGE_STAMP, SCAN_FILE } from '../project/location';
import type { Project } from '../project/project';
import { checkpoint, type Work } from '../project/work';
import { forgetInProposals } from '../proposals/forget';
import { forgetReflection } from '../reflect/forget';
import { reflectedIds } from '../reflect/waiting';
import { rescan } from '../scan/scan';
import { ForgeError } from '../store/errors';
import { FORMAT_FILE } from '../store/format';

/** Named one by one, because a store may be a memory folder that also holds an agent's own files. */
const PROJECT_DATA = [
  SCAN_FILE,
  'origin.json',
  'structure-versions.json',
  'trajectory-config.json',
  'core/config/skill-gaps.yaml',
  ...['.forge', '_logs', 'advice', 'agents', 'analyst', 'brain', 'cache', 'cairn', 'cartographer', 'chronicle'],
  ...['enhancement-proposals', 'episodes', 'forge', 'history', 'imported', 'lessons', 'meta', 'proposals'],
  ...['archive', 'events', 'quality-gate', 'trajectories', 'world'],
];

/** Removes a conversation with everything that quotes it, and learns again without it. The transcript is not touched. */
export async function forgetOneConversation(project: Project, id: string, work: Work = {}): Promise<void> {
  if (!listConversations(project).some((conversation) => conversation.id === id)) {
    throw new ForgeError('wrong-call', `Forge knows no conversation ${id} in ${project.name}.`);
  }
  const forget = async (): Promise<void> => {
    // The digest goes last, so that if this is cut short the conversation can still be chosen and forgotten again.
    for (const episode of readEpisodes(project).filter(({ conversationId }) => conversationId === id)) {
      await forgetReflection(project, episode.id);
    }
    await forgetInProposals(project, id);
    clearAnalystLog(project);
    forgetConversation(project, id);
    await rescan(project, { progress: work.progress });
  };
  await project.store.withLock(forget, 'scan', work.signal);
}

/** Empties the store, leaving only the tombstones of its conversations. Gives how many conversations that was. */
export async function forgetProject(project: Project, work: Work = {}): Promise<number> {
  const { store } = project;
  if (!store.exists(FORMAT_FILE)) return 0;
  if (store.exists('.git'))
    throw new ForgeError(
      'store-is-repository',
      `The store at ${store.root} is also a repository, so Forge cannot tell its own files there. Delete them by hand.`,
    );
  const forget = async (): Promise<number> => {
    const conversations = listConversations(project);
    // Reflections also wrote to the themes that projects share.
    for (const episodeId of reflectedIds(project)) await forgetReflection(project, episodeId);
    for (const { id } of conversations) {
      forgetConversation(project, id);
      await checkpoint({});
    }
    await store.withLock(() => {
      PROJECT_DATA.forEach((name) => store.remove(name));
      store.writeText(CHANGE_STAMP, `${process.pid}\n`);
    });
    return conversations.length;
  };
  return store.withLock(forget, 'scan', work.signal);
}
