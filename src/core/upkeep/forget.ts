import { carryOutForgetting, type Forgotten } from '../forget/carry-out';
import { onceEach, stillQuoting } from '../forget/left';
import { EVERYTHING, notePending } from '../forget/pending';
import { readLessons } from '../lessons/catalogue';
import { isConversationId, recoverIndex } from '../observe/transcripts/digests';
import { readTombstones } from '../observe/transcripts/forget';
import { SCAN_FILE } from '../project/location';
import type { Project } from '../project/project';
import type { Work } from '../project/work';
import { relearn } from '../scan/scan';
import { ForgeError } from '../store/errors';
import { FORMAT_FILE } from '../store/format';

/** Removes a conversation with everything that quotes it, and learns again without it. The transcript is not touched. */
export async function forgetOneConversation(project: Project, id: string, work: Work = {}): Promise<Forgotten> {
  const { store } = project;
  // One that already has its tombstone may have been forgotten only in part.
  const isKnown = recoverIndex(store).entries.has(id) || readTombstones(store).some((each) => each.id === id);
  if (!isKnown || !isConversationId(id))
    throw new ForgeError('wrong-call', `Forge knows no conversation ${id} in ${project.name}.`);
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
