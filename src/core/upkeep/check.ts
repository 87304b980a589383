import { LANDMINE_FILE } from '../lessons/cartographer/entries';
import { LANDMINE_FILE_CAP } from '../lessons/cartographer/landmine-file';
import { readLessons, readSuppressed } from '../lessons/catalogue';
import { readHotspots } from '../lessons/history/hotspots';
import { readSignals } from '../observe/chronicle/signals';
import { readEpisodes, readSprints } from '../observe/episodes/store';
import { listConversations, loadConversation } from '../observe/transcripts/digests';
import type { Project } from '../project/project';
import { checkProposals } from '../proposals/check';
import { checkReflections } from '../reflect/check';
import { readScanState } from '../scan/state';
import { checkSkills } from '../skills/check';
import { problemOf, type Finding } from '../store/errors';

/** Audits the store, the themes and the skills, errors first. It changes nothing. */
export async function checkProject(project: Project): Promise<Finding[]> {
  const { store } = project;
  const findings: Finding[] = [];
  for (const check of [checkStore, checkReflections, checkProposals, checkSkills]) {
    try {
      findings.push(...(await check(project)));
    } catch (error) {
      findings.push({ level: 'error', code: 'unreadable', ...problemOf(store.root, error) });
    }
  }
  const unreported = store.problems.filter(
    ({ file, line }) => !findings.some((each) => each.level === 'error' && each.file === file && each.line === line),
  );
  const all = [
    ...findings,
    ...unreported.map((problem): Finding => ({ level: 'error', code: 'malformed-file', ...problem })),
  ];
  return [...all.filter(({ level }) => level === 'error'), ...all.filter(({ level }) => level !== 'error')];
}

/** Reading a file is its check: what cannot be read is left in the store's problems. */
function checkStore(project: Project): Finding[] {
  const { store } = project;
  for (const read of [readScanState, readLessons, readSuppressed, readHotspots, readEpisodes, readSprints, readSignals])
    read(project);
  for (const { id } of listConversations(project)) loadConversation(project, id);

  const findings: Finding[] = [];
  const { readOnlyReason } = store;
  if (readOnlyReason)
    findings.push({ level: 'warning', code: 'newer-store', file: store.root, message: readOnlyReason });
  const lines = store.readText(LANDMINE_FILE)?.trimEnd().split('\n').length ?? 0;
  if (lines > LANDMINE_FILE_CAP) {
    const message = `It has ${lines} lines and its cap is ${LANDMINE_FILE_CAP}. Forge never removes what a person wrote, so shorten it by hand.`;
    findings.push({ level: 'warning', code: 'over-cap', file: store.path(LANDMINE_FILE), message });
  }
  return findings;
}
