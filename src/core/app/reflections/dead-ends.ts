import { posix } from 'node:path';
import { JOURNALS, LOGS, journalsIn, parseFixJournal } from '../../formats';
import { landmineFileRoom, moduleOf, readLessons, readModules, recordLandmine, type Lesson } from '../../learn';
import { appendChronicleEvent } from '../../observe';
import {
  deadEndsOf,
  findRecorded,
  landmineOf,
  whyNotFiled,
  type Account,
  type DeadEndSource,
  type Diagnostic,
  type FixRound,
} from '../../reflect';
import { maskSecrets, type Project } from '../../store';

interface Filed {
  landmines: Lesson[];
  /** The rounds of the episode's fix journals. */
  rounds: FixRound[];
  notes: string[];
}

/**
 * Records an episode's dead ends, and those of any fix journal that is waiting. A journal then moves to the episode's
 * logs. The caller holds the store's write lock.
 */
export function fileDeadEnds(project: Project, account: Account, diagnostics: readonly Diagnostic[]): Filed {
  const { store } = project;
  const landmines: Lesson[] = [];
  const notes: string[] = [];
  const modules = readModules(project);
  const file = (diagnostic: Diagnostic, source: DeadEndSource): void => {
    const recorded = findRecorded(diagnostic, source, readLessons(project), modules);
    if (recorded) return void landmines.push(recorded);
    const module = moduleOf(modules, diagnostic.paths[0] ?? '.');
    const lack = whyNotFiled(diagnostic, landmineFileRoom(project));
    if (!lack)
      return void landmines.push(recordLandmine(project, landmineOf(diagnostic, source, module, account.endedAt)));
    if (lack === 'full') appendChronicleEvent(project, { event: 'dead_end_cap_skip', module, source });
    notes.push(
      `The dead end “${diagnostic.title}” was not filed, because landmines.md is ${lack}. Resolve some landmines to make room.`,
    );
  };
  const logs = `${LOGS}/${account.episodeId}`;
  const roundsOf = (name: string): FixRound[] | undefined =>
    store.tolerate(name, () => parseFixJournal(store.readText(name) ?? '', store.path(name)));

  for (const diagnostic of diagnostics) file(diagnostic, 'debugging');
  for (const name of account.activity === 'investigation' ? [] : journalsIn(store, JOURNALS)) {
    const rounds = roundsOf(name);
    if (!rounds) continue;
    const kept = `${logs}/${posix.basename(name)}`;
    store.writeText(kept, maskSecrets(store.readText(name) ?? ''));
    for (const diagnostic of deadEndsOf(rounds, `store:${kept}`)) file(diagnostic, 'qg');
    store.remove(name);
  }
  return { landmines, notes, rounds: journalsIn(store, logs).flatMap((name) => roundsOf(name) ?? []) };
}
