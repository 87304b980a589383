import { existsSync } from 'node:fs';
import { forgetInAnswers } from '../../analyst';
import { listFolder, unique } from '../../base';
import { ERRORS, LAST_CALL } from '../../brief';
import { LOGS, forgetInGaps, logName, readRetrospectives } from '../../formats';
import { IMPORT_LOG, readLessons, readRecorded, recordName } from '../../learn';
import { CLUES_FOLDER, TOMBSTONES, forgetConversations, listConversations } from '../../observe';
import { CHANGE_STAMP, ConfinedStore, removeFile, withdrawFrom, withoutRecords, type Project } from '../../store';
import { clearAnalystLog } from '../analyst/log';
import { forgetInProposals } from '../proposals/submit';
import { reflectedIds } from '../reflections/episodes';
import { readSession } from '../reflections/sessions';
import { NOT_KNOWN_AS_OWN, leftInStore, onceEach, otherStores, type Left } from './left';
import { EVERYTHING, clearPending, readPending } from './pending';
import { putBack } from './put-back';
import { episodesHolding, withdrawReflections } from './reflections';
import { IMPORTS, OWN_FILES, QUOTING_CACHES, REPORTS, type StoredFile } from './rules';
import { removePartials, sweep } from './sweep';

export interface Forgotten {
  conversations: number;
  left: Left[];
}

type Confined = Project & { store: ConfinedStore };

/**
 * Deletes what is noted as pending. Every step can be repeated. The note of a single conversation stays, for the scan
 * that learns again without it to clear. The caller holds the scan lock.
 */
export async function carryOutForgetting(given: Project): Promise<Forgotten> {
  const subjects = readPending(given.store);
  if (subjects.length === 0) return { conversations: 0, left: [] };
  const project = { ...given, store: new ConfinedStore(given.store.root, [TOMBSTONES]) };
  await removePartials(project);
  const everything = subjects.includes(EVERYTHING);
  const { conversations, left } = await (everything ? emptyStore(project) : removeConversations(project, subjects));
  return { conversations, left: onceEach([...left, ...otherStores(project)]) };
}

async function emptyStore(project: Confined): Promise<Forgotten> {
  const { store, home } = project;
  const conversations = forgetConversations(project, () => true);
  const withLogs = listFolder(store.path(LOGS))
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .filter(
      (id) => /^ep-[0-9a-f]{12}$/.test(id) || readSession(project, id) || store.exists(logName(id, 'written.json')),
    );
  const edited = await withdrawReflections(project, unique([...reflectedIds(project), ...withLogs]));
  await store.withLock(() => {
    sweep(project, OWN_FILES);
    store.writeText(CHANGE_STAMP, `${process.pid}\n`);
    // What was set aside may have been imported.
    putBack(store);
    sweep(project, IMPORTS);
    // Reading a large registry has just cached it again.
    sweep(project, [QUOTING_CACHES]);
  });
  for (const name of [LAST_CALL, ERRORS]) home.tolerate(name, () => removeFile(home, `hooks/${project.key}/${name}`));
  clearPending(store);
  return {
    conversations,
    left: [...leftInStore(store), ...stillThere(edited)],
  };
}

async function removeConversations(project: Confined, ids: string[]): Promise<Forgotten> {
  const { store } = project;
  const episodeIds = episodesHolding(project, ids);
  const retrospectives = readRetrospectives(project).filter(({ episodeId = '' }) => episodeIds.includes(episodeId));
  const traces = [...ids.map((id) => `${id}#`), ...episodeIds, ...retrospectives.map(({ name }) => name)];
  // A batch's page does not say what it rests on, but the records beside it do.
  const cites = ({ name, text }: StoredFile): boolean => {
    const stem = /^(.*phase2-\w+)\.md$/.exec(name)?.[1];
    const beside = stem ? (store.readText(`${stem}.json`) ?? '') : '';
    return traces.some((trace) => text.includes(trace) || beside.includes(trace));
  };
  await store.withLock(() => {
    sweep(project, REPORTS, (file) => file.name.endsWith('.md') && cites(file));
    sweep(project, REPORTS, cites);
    forgetInGaps(project, ids, readLessons(project));
  });
  const edited = await withdrawReflections(project, episodeIds);
  const isTheirs = (name: string): boolean =>
    retrospectives.some((each) => each.name === name) || episodeIds.some((id) => name.includes(id));
  await store.withLock(() => {
    sweep(project, IMPORTS, ({ name }) => isTheirs(name));
    const isGone = (name: string): boolean => isTheirs(name) && !store.exists(name);
    withdrawFrom(store, IMPORT_LOG, (text) => withoutRecords(text, ({ name }) => isGone(String(name))));
    for (const { id, imported, sightings } of readRecorded(project)) {
      if (imported && sightings.some(({ conversationId }) => ids.includes(conversationId)))
        removeFile(store, recordName(id));
    }
  });
  for (const id of ids) await forgetInProposals(project, id);
  await store.withLock(() => forgetInAnswers(store, traces));
  clearAnalystLog(project);
  const conversations = forgetConversations(project, (id) => ids.includes(id));
  const current = new Set(listConversations(project).map(({ id }) => `${CLUES_FOLDER}/${id}.json`));
  await store.withLock(() => sweep(project, [QUOTING_CACHES], ({ name }) => !current.has(name)));
  const refused = [...store.refused].map(([name, reason]) => ({ file: store.path(name), reason }));
  return { conversations, left: [...refused, ...stillThere(edited)] };
}

/** A page that no reflection of this store wrote may since have gone as an import. */
function stillThere(edited: string[]): Left[] {
  return edited.filter((file) => existsSync(file)).map((file) => ({ file, reason: NOT_KNOWN_AS_OWN }));
}
