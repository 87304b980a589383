import * as z from 'zod';
import { problemOf, type CheckProblem } from '../base';
import { LANDMINE_FILE, LANDMINE_FILE_CAP, readHotspots, readLessons, readSuppressed } from '../learn';
import { listConversations, loadConversation, readEpisodes, readSignals, readSprints } from '../observe';
import { declared, storeFiles, type Project } from '../store';
import { checkProposals } from './proposals/check';
import { checkReflections } from './reflections/check';
import { readScanState } from './scan/state';
import { checkSkills } from './skills/check';
import { checkShared } from './team/check';

/** Audits the store, the themes, the skills and the shared lessons, errors first. It changes nothing. */
export async function checkProject(project: Project): Promise<CheckProblem[]> {
  const { store } = project;
  const problems: CheckProblem[] = [];
  for (const check of [checkStore, checkReflections, checkProposals, checkSkills, checkShared]) {
    try {
      problems.push(...(await check(project)));
    } catch (error) {
      problems.push({ level: 'error', code: 'unreadable', ...problemOf(store.root, error) });
    }
  }
  const unreported = store.problems.filter(
    ({ file, line }) => !problems.some((each) => each.level === 'error' && each.file === file && each.line === line),
  );
  const all = [
    ...problems,
    ...unreported.map((problem): CheckProblem => ({ level: 'error', code: 'malformed-file', ...problem })),
  ];
  return [...all.filter(({ level }) => level === 'error'), ...all.filter(({ level }) => level !== 'error')];
}

/** Reading a file is its check: what cannot be read is left in the store's problems. */
function checkStore(project: Project): CheckProblem[] {
  const { store } = project;
  for (const read of [readScanState, readLessons, readSuppressed, readHotspots, readEpisodes, readSprints, readSignals])
    read(project);
  for (const { id } of listConversations(project)) loadConversation(project, id);
  for (const name of storeFiles(store)) {
    const row = declared(name);
    if (!row || row.freeform || row.own === 'digest' || name.startsWith('cache/')) continue;
    if (store.problems.some(({ file }) => file === store.path(name))) continue;
    if (name.endsWith('.jsonl')) store.readLines(name, z.unknown());
    else if (name.endsWith('.json')) store.tryReadJson(name, z.unknown());
  }

  const problems: CheckProblem[] = [];
  const { readOnlyReason } = store;
  if (readOnlyReason)
    problems.push({ level: 'warning', code: 'newer-store', file: store.root, message: readOnlyReason });
  const lines = store.readText(LANDMINE_FILE)?.trimEnd().split('\n').length ?? 0;
  if (lines > LANDMINE_FILE_CAP) {
    const message = `It has ${lines} lines and its cap is ${LANDMINE_FILE_CAP}. Forge never removes what a person wrote, so shorten it by hand.`;
    problems.push({ level: 'warning', code: 'over-cap', file: store.path(LANDMINE_FILE), message });
  }
  return problems;
}
