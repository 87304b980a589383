import { buildId, count, groupBy, remember, shortHash, unique } from '../../base';
import {
  EPISODES,
  IMPORTED_EPISODES,
  SIGNALS_FILE,
  SUMMARY_FILE,
  frictionSigns,
  readEpisodes,
  readSignals,
  renderSummary,
  troubledFiles,
  type Episode,
  type Signal,
} from '../../observe';
import type { Project } from '../../store';
import { moduleOf, readModules, type Module } from '../cartographer/modules';
import type { Evidence } from '../evidence';
import { HOTSPOTS_FILE, MIN_TROUBLES, rankHotspots, readHotspots, saveHotspots, type Hotspot } from './hotspots';
import { isBookkeeping, isProse } from './kinds';

const MAX_FOLDERS = 5;
const MAX_EVIDENCE = 8;
/** Files at the top of a project, or of the folder that holds all its source, have nothing in common but that. */
const TOP = /^(?:\.|src|sources?|lib|app)$/i;

/**
 * Rewrites the hotspots and `summary.md` from the signals as they are now. `files` are the hotspots of the git history,
 * which otherwise stay as they were.
 */
export function refreshChronicle(
  project: Project,
  files = readHotspots(project).filter(({ kind }) => kind === 'file'),
): void {
  const { store } = project;
  const modules = readModules(project);
  const key = (): string => {
    const stamps = [SIGNALS_FILE, EPISODES, IMPORTED_EPISODES, HOTSPOTS_FILE, SUMMARY_FILE].map((name) =>
      store.stampOf(name),
    );
    return shortHash(buildId(), JSON.stringify([files, modules, stamps]));
  };
  if (store.readCache('chronicle', key())) return;
  const signals = readSignals(project);
  const folders = folderHotspots(signals, readEpisodes(project), modules);
  saveHotspots(project, rankHotspots([...files, ...folders]));
  store.writeIfChanged(SUMMARY_FILE, renderSummary(signals, { files, folders }));
  store.writeCache('chronicle', key(), true);
}

/** The modules, or else the folders, in which several episodes met friction. */
function folderHotspots(
  signals: readonly Signal[],
  episodes: readonly Episode[],
  modules: readonly Module[],
): Hotspot[] {
  const byId = new Map(episodes.map((episode) => [episode.id, episode]));
  const folderOf = remember((path): string => {
    const name = moduleOf(modules, path);
    return modules.find((module) => module.name === name && `${path}/`.startsWith(`${module.path}/`))?.path ?? name;
  });
  const visits = signals.flatMap((signal) =>
    unique(signal.files_touched.filter((path) => !isBookkeeping(path) && !isProse(path)).map(folderOf)).map(
      (folder) => ({
        folder,
        signal,
      }),
    ),
  );
  const hotspots = [...groupBy(visits, ({ folder }) => folder)].flatMap(([path, group]): Hotspot[] => {
    const troubled = group
      .map(({ signal }) => signal)
      .filter((signal) => troubledFiles(signal).some((file) => folderOf(file) === path));
    const isTop = TOP.test(path) && !modules.some((module) => module.path === path);
    if (troubled.length < MIN_TROUBLES || isTop) return [];
    return [
      {
        id: `hot-${shortHash('folder', path)}`,
        path,
        kind: 'folder',
        summary: `friction in ${troubled.length} of ${count(group.length, 'episode')}`,
        count: troubled.length,
        score: troubled.length,
        evidence: troubled
          .slice(-MAX_EVIDENCE)
          .reverse()
          .map((signal) => evidenceOf(signal, byId.get(signal.episode ?? ''))),
      },
    ];
  });
  return rankHotspots(hotspots).slice(0, MAX_FOLDERS);
}

function evidenceOf(signal: Signal, episode: Episode | undefined): Evidence {
  return {
    ref: episode?.conversationId ?? episode?.commits.at(-1)?.hash ?? `store:${SIGNALS_FILE}`,
    timestamp: signal.ts,
    excerpt: `${episode?.title ?? signal.skill}: ${frictionSigns(signal).join(', ')}`,
    label: 'Friction',
  };
}
