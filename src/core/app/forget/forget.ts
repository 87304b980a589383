import { ForgeError, type Work } from '../../base';
import { readLessons } from '../../learn';
import { isConversationId, readTombstones, recoverIndex } from '../../observe';
import { FORMAT_FILE, SCAN_FILE, type Project } from '../../store';
import { relearn } from '../scan/scan';
import { carryOutForgetting, type Forgotten } from './carry-out';
import { onceEach, stillQuoting } from './left';
import { EVERYTHING, notePending } from './pending';

/** Removes a conversation with everything that quotes it, and learns again without it. The transcript is not touched. */
export async function forgetOneConversation(project: Project, id: string, work: Work = {}): Promise<Forgotten> {
  const { store } = project;
  // One that already has its tombstone may have been forgotten only in part.
  const isKnown = recoverIndex(store).entries.has(id) || readTombstones(store).some((each) => each.id === id);
  if (!isKnown || !isConversationId(id))
    throw new ForgeError('wrong_call', `Forge knows no conversation ${id} in ${project.name}.`);
  const forget = async (): Promise<Forgotten> => {
    notePending(store, id);
    const lessons = readLessons(project);
    const { left } = await carryOutForgetting(project);
    await relearn(project, { progress: work.progress });
    return { conversations: 1, left: onceEach([...left, ...stillQuoting(project, id, lessons)]) };
  };
  return store.withLock(forget, 'scan', work.signal);
}

/** Takes all that Forge wrote out of the store, but for the tombstones of its conversations. */
export async function forgetProject(project: Project, work: Work = {}): Promise<Forgotten> {
  const { store } = project;
  if (!store.exists(FORMAT_FILE) && !store.exists(SCAN_FILE)) return { conversations: 0, left: [] };
  const forget = (): Promise<Forgotten> => {
    notePending(store, EVERYTHING);
    return carryOutForgetting(project);
  };
  return store.withLock(forget, 'scan', work.signal);
}
