import { posix } from 'node:path';
import { sharedCount, terms } from '../../base';
import { isRisky } from '../../calls';
import { landmineFileRoom, moduleOf, readLessons, readModules, recordLandmine, type Lesson } from '../../learn';
import { appendChronicleEvent } from '../../observe';
import { maskSecrets, type Project } from '../../store';
import type { Account, Diagnostic } from '../account/account';
import { listFiles } from '../account/intent';
import { LOGS } from '../layout';
import { JOURNALS, deadEndsOf, journalsIn, parseFixJournal, type Round } from './fix-journal';

/** With this few lines left in `landmines.md`, only dead ends of high severity go in. */
const PRESSURE_LINES = 10;
/** An entry is its title, its dead ends and its diagnostic path. */
const ENTRY_LINES = 3;
const LEAST_SHARED_TERMS = 3;

export interface Filed {
  landmines: Lesson[];
  /** The rounds of the episode's fix journals. */
  rounds: Round[];
  notes: string[];
}

/** Records an episode's dead ends, and those of any fix journal that is waiting. A journal then moves to the episode's logs. */
export async function fileDeadEnds(
  project: Project,
  review: Account,
  diagnostics: readonly Diagnostic[],
): Promise<Filed> {
  const { store } = project;
  const filed: Filed = { landmines: [], rounds: [], notes: [] };
  const logs = `${LOGS}/${review.episodeId}`;
  const roundsOf = (name: string): Round[] | undefined =>
    store.tolerate(name, () => parseFixJournal(store.readText(name) ?? '', store.path(name)));

  for (const diagnostic of diagnostics) await fileOne(project, review, diagnostic, 'debugging', filed);
  for (const name of review.activity === 'investigation' ? [] : journalsIn(store, JOURNALS)) {
    const rounds = roundsOf(name);
    if (!rounds) continue;
    const kept = `${logs}/${posix.basename(name)}`;
    store.writeText(kept, maskSecrets(store.readText(name) ?? ''));
    for (const diagnostic of deadEndsOf(rounds, `store:${kept}`))
      await fileOne(project, review, diagnostic, 'qg', filed);
    store.remove(name);
  }
  filed.rounds = journalsIn(store, logs).flatMap((name) => roundsOf(name) ?? []);
  return filed;
}

async function fileOne(
  project: Project,
  review: Account,
  diagnostic: Diagnostic,
  source: 'debugging' | 'qg',
  filed: Filed,
): Promise<void> {
  const { title, failing, error, fix, deadEnds, paths, severity, ref } = diagnostic;
  const modules = readModules(project);
  const module = moduleOf(modules, paths[0] ?? '.');
  const tried = terms([title, ...deadEnds].join(' ').replaceAll('ruled out', ''));
  const duplicate = readLessons(project).find((lesson) => {
    if (lesson.source !== 'manual') return false;
    if (lesson.evidence.some((each) => each.ref === ref) && (source === 'debugging' || lesson.title === title))
      return true;
    const sameFile = lesson.paths.some((path) => paths.includes(path));
    const sameModule = (lesson.module ?? moduleOf(modules, lesson.paths[0] ?? '.')) === module;
    // The words of the shared path would match by themselves.
    const said = terms([lesson.title, ...(lesson.deadEnds ?? [])].join(' '));
    for (const stem of terms(`${paths.join(' ')} editing failed still same error`)) said.delete(stem);
    return sameFile && sameModule && sharedCount(tried, said) >= LEAST_SHARED_TERMS;
  });
  if (duplicate) return void filed.landmines.push(duplicate);

  const room = landmineFileRoom(project);
  if (room < ENTRY_LINES || (room <= PRESSURE_LINES && severity !== 'high')) {
    if (room < ENTRY_LINES) await appendChronicleEvent(project, { event: 'dead_end_cap_skip', module, source });
    filed.notes.push(
      `The dead end “${title}” was not filed, because landmines.md is ${room < ENTRY_LINES ? 'full' : 'nearly full'}. Resolve some landmines to make room.`,
    );
    return;
  }
  // A fix that destroys something or skips a check is never passed on to an agent unreviewed.
  const safe = !isRisky(`${fix} ${diagnostic.path}`);
  const where = paths.length > 0 && !paths.some((path) => fix.includes(path)) ? ` (${listFiles(paths)})` : '';
  filed.landmines.push(
    await recordLandmine(project, {
      title,
      rule: safe ? `What worked: ${fix}${where}.` : `Do not repeat the dead ends${where}.`,
      failing,
      error,
      fix: safe ? fix : undefined,
      paths,
      deadEnds: deadEnds.map((each) => `${each} (source: ${source})`),
      diagnosticPath: safe ? diagnostic.path : undefined,
      module: module === '.' ? undefined : module,
      severity,
      recordedBy: 'reflection',
      evidence: [{ ref, timestamp: review.endedAt, excerpt: error ?? title, label: 'Dead end' }],
    }),
  );
}
