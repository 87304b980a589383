import { posix } from 'node:path';
import { ForgeError } from '../../base';
import { logName, loggedEpisodes, readRetrospectives } from '../../formats';
import { partsOf, readEpisodesAndMerged, type Episode } from '../../observe';
import { extentsOf, selectWaiting, type Retrospective } from '../../reflect';
import type { Project } from '../../store';
import type { Context } from '../context';
import { change } from '../publish';
import { readScanState } from '../scan/state';
import { extentsRead, readMark, readReflected, saveMark } from './marks';
import { readSession } from './sessions';

export interface ListedEpisode extends Episode {
  reflected: boolean;
  waiting: boolean;
  /** Something has been entered in its form. */
  drafted: boolean;
}

/** Newest first. */
export function listEpisodes({ project }: Pick<Context, 'project'>): ListedEpisode[] {
  const { store } = project;
  const [episodes, reflected, logged] = [readEpisodesAndMerged(project), readReflected(project), loggedEpisodes(store)];
  const drafted = new Set(logged.filter((id) => store.exists(logName(id, 'draft.json'))));
  const skipped = new Map(
    logged.flatMap((id) => {
      const mark = readMark(project, id, 'skipped.json');
      return mark ? [[id, mark]] : [];
    }),
  );
  const watchedSince = readScanState(project)?.firstScannedAt;
  const waiting = new Set(selectWaiting(episodes, { reflected, skipped, drafted, watchedSince }));
  return episodes.map((each) => ({
    ...each,
    reflected: reflected.has(each.id),
    waiting: waiting.has(each),
    drafted: drafted.has(each.id),
  }));
}

export function waitingEpisodes(project: Project): Episode[] {
  return listEpisodes({ project }).filter(({ waiting }) => waiting);
}

/** Newest first, each with its absolute path. */
export function listRetrospectives({ project }: Context): (Retrospective & { file: string })[] {
  return readRetrospectives(project)
    .map((each) => ({ ...each, file: project.store.path(each.name) }))
    .reverse();
}

/** Stops an episode from waiting, until it gains more work. Its draft is kept, and opening its form undoes this. */
export function skipReflection({ project }: Context, episodeId: string): Promise<void> {
  const episode = requireEpisode(project, episodeId);
  const extents = extentsOf(episode, partsOf(project, episode));
  return change(project, () => saveMark(project, episode.id, 'skipped.json', extents));
}

/** Skips what an open form shows, which may be less than the episode has by now. */
export function skipAsShown(context: Context, episodeId: string): Promise<void> {
  const { project } = context;
  const account = readSession(project, requireEpisode(project, episodeId).id)?.account;
  if (!account) return skipReflection(context, episodeId);
  return change(project, () => saveMark(project, account.episodeId, 'skipped.json', extentsRead(account)));
}

export function reflectedIds(project: Project): Set<string> {
  return new Set(readRetrospectives(project).flatMap(({ episodeId }) => episodeId ?? []));
}

/** The episode with this id, or the only one whose id starts with it. */
export function requireEpisode(project: Project, id: string): Episode {
  const episodes = readEpisodesAndMerged(project);
  const matches = episodes.filter((episode) => id !== '' && episode.id.startsWith(id));
  const episode = matches.find((each) => each.id === id) ?? (matches.length === 1 ? matches[0] : undefined);
  // An imported id is used as a folder's name, so it must not lead anywhere else.
  if (episode && episode.id === posix.basename(episode.id) && !episode.id.startsWith('.')) return episode;
  if (matches.length > 1)
    throw new ForgeError('not_found', `${matches.length} episodes start with "${id}". Give more of the id.`);
  throw new ForgeError(
    'not_found',
    `There is no episode "${id}" in ${project.name}.${episodes.length === 0 ? ' Scan the project first.' : ''}`,
  );
}
