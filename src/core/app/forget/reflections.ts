import { inlineText, unique } from '../../base';
import {
  LOGS,
  RETROSPECTIVES,
  archiveName,
  gapId,
  isReflectorEvent,
  isScaffolding,
  loadThemes,
  logName,
  loggedEpisodes,
  readRetrospectives,
  removeDesignChoice,
  removeTrajectory,
  renderRetrospective,
} from '../../formats';
import { readRecorded, recordName } from '../../learn';
import { conversationIdsOf, readEpisodesAndMerged } from '../../observe';
import { trajectoryId, type Retrospective } from '../../reflect';
import {
  OwnedFiles,
  REMAINDER_NOTE,
  entriesBelow,
  removeFile,
  withdrawFrom,
  withoutLines,
  withoutRecords,
  type Project,
  type Remainder,
} from '../../store';
import { readMark } from '../reflections/marks';
import { readSession, withEpisodeLock } from '../reflections/sessions';
import { brainsOf, withdrawFromThemes } from '../reflections/themes';

/** The records by which Forge knows its part of the other files come last, so that this can be cut short and repeated. */
const RECORDS = [
  'draft.json',
  'skipped.json',
  'reflected.json',
  'reflection.json',
  'added.json',
  'written.json',
] as const;

/** The episodes that hold any of the conversations, and merged work that did when it was read. */
export function episodesHolding(project: Project, conversationIds: readonly string[]): string[] {
  const holding = readEpisodesAndMerged(project)
    .filter((episode) => conversationIdsOf(episode).some((id) => conversationIds.includes(id)))
    .map(({ id }) => id);
  const held = loggedEpisodes(project.store).filter((id) => {
    const read = { ...readMark(project, id, 'reflected.json'), ...readSession(project, id)?.account.extents };
    return holding.some((part) => Object.hasOwn(read, part));
  });
  return unique([...holding, ...held]);
}

/**
 * Removes what reflecting on episodes wrote: retrospectives, logs, archives, trajectories, dead ends, decisions and their
 * part in themes. What people wrote in or beside those files stays. Gives the paths of the files that hold it.
 */
export async function withdrawReflections(project: Project, episodeIds: readonly string[]): Promise<string[]> {
  const { store } = project;
  const brains = brainsOf(project);
  const { themes } = loadThemes(brains);
  const retrospectives = readRetrospectives(project);
  const touched: string[] = [];
  for (const id of episodeIds.filter((each) => /^[^./\\][^/\\]*$/.test(each))) {
    await withEpisodeLock(project, id, async () => {
      if (themes.some((theme) => theme.episodeIds.includes(id)))
        await withdrawFromThemes(project, id, { forgotten: true });
      const own = retrospectives.filter(({ episodeId }) => episodeId === id);
      touched.push(...(await store.withLock(() => withdrawFiles(project, id, own))));
    });
  }
  const orphans = themes.filter((theme) => theme.written && theme.episodeIds.every((id) => episodeIds.includes(id)));
  return [
    ...unique(touched).flatMap((name) => (store.exists(name) ? store.path(name) : [])),
    ...orphans.flatMap(({ brain, name, file, episodeIds: sources }) =>
      sources.length > 0 && brains[brain].exists(name) ? file : [],
    ),
  ];
}

/** Gives the names of the files that it looked at. */
function withdrawFiles(project: Project, episodeId: string, retrospectives: readonly Retrospective[]): string[] {
  const { store } = project;
  const session = readSession(project, episodeId);
  const { diagnostics = [], decisions = [] } = session?.account ?? {};
  for (const choice of decisions) removeDesignChoice(store, choice);
  const isOwnRef = (ref: string): boolean =>
    diagnostics.some((each) => each.ref === ref) || ref.startsWith(`store:${LOGS}/${episodeId}/`);
  for (const { id, recordedBy, evidence } of readRecorded(project)) {
    if (recordedBy === 'reflection' && evidence.some(({ ref }) => isOwnRef(ref))) removeFile(store, recordName(id));
  }
  removeTrajectory(store, trajectoryId(project.name, episodeId));

  const files = new OwnedFiles(store, episodeId);
  // Without its record, a retrospective is Forge's only if it is exactly as Forge would write it.
  for (const each of files.names.some((name) => name.startsWith(RETROSPECTIVES)) ? [] : retrospectives) {
    withdrawFrom(store, each.name, (text) => (text === renderRetrospective(each) ? null : undefined));
  }
  for (const name of files.names) withdrawFrom(store, name, (text) => remainderOfPage(text, files.linesOf(name)));

  const feedback = logName(episodeId, 'user-feedback.md');
  const asked = [...(session?.questions ?? []), ...(session?.answered ?? [])].map(({ question }) => question);
  const supplied = new Set([
    ...files.linesOf(feedback),
    ...asked.map((question) => `### ${inlineText(question)}`),
    ...(session?.questions ?? []).flatMap(({ options }) => options.map(({ label }) => label)),
  ]);
  if (session || files.names.length > 0) {
    withdrawFrom(store, feedback, (text) =>
      withoutLines(text, (line) => line !== '' && (supplied.has(line) || isScaffolding(line))),
    );
    withdrawFrom(store, logName(episodeId, 'events.jsonl'), (text) => withoutRecords(text, isReflectorEvent));
  }
  withdrawFrom(store, logName(episodeId, 'brain-gaps.jsonl'), (text) =>
    withoutRecords(text, ({ gap_id, query }) => gap_id === gapId(String(query))),
  );
  for (const record of RECORDS) withdrawFrom(store, logName(episodeId, record), () => null);

  const beside = entriesBelow(store, `${LOGS}/${episodeId}`).map(({ name }) => name);
  return [...files.names, ...retrospectives.map(({ name }) => name), archiveName(episodeId), ...beside];
}

/** The lines that a person added or changed. Half of one of Forge's, at the end of a file that was cut short, is not theirs. */
function remainderOfPage(text: string, own: ReadonlySet<string>): Remainder {
  const tail = text.slice(text.lastIndexOf('\n') + 1).replace(/[^ -~]+$/, '');
  const whole = [...own].some((line) => line.startsWith(tail)) ? text.slice(0, text.lastIndexOf('\n') + 1) : text;
  const rest = withoutLines(whole, (line) => line !== '' && (own.has(line) || line === REMAINDER_NOTE));
  return rest && `${REMAINDER_NOTE}\n\n${rest.replace(/^\s*\n|(?<=\n)\s+$/g, '')}`;
}
