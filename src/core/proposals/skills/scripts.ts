import { posix } from 'node:path';
import * as z from 'zod';
import { ForgeError, sha256, unique, type Work } from '../../base';
import { fixturesPathOf, isThinWrapper, testScript, type Files, type ScriptResult } from '../../guidance';
import type { Project } from '../../store';
import type { ProposalDraft } from '../proposal';
import { filesBelow } from './files';

const LOG = 'meta/script-tests.jsonl';
const IN_SCRIPTS = /^(?:.*\/)?skills\/.+?\/scripts(?=\/)/;
const PROGRAM = /\.(?:sh|bash|[cm]?js|py|rb|pl|ps1)$/;

const TestRecord = z.object({
  hash: z.string(),
  at: z.string(),
  results: z.array(z.object({ script: z.string(), failures: z.array(z.string()) })),
});

/** The companion scripts that a proposal adds or changes. */
export interface ScriptSet {
  /** Those that verify, compute or change something. */
  tested: string[];
  /** Thin wrappers of one reading command. */
  exempt: string[];
  /** Everything in their folders, as it would be after the proposal. */
  files: Files;
  /** Of `files`. A test counts only for the text that was tested. */
  hash: string;
}

export function scriptsOf(project: Project, { changes }: Pick<ProposalDraft, 'changes'>): ScriptSet {
  const touched = changes.filter(({ path }) => IN_SCRIPTS.test(path));
  const folders = unique(touched.map(({ path }) => IN_SCRIPTS.exec(path)?.[0] ?? posix.dirname(path)));
  const contents = new Map<string, string | null>([
    ...folders.flatMap((folder) => filesBelow(project, folder)).map(({ path, text }) => [path, text] as const),
    ...touched.map(({ path, after }) => [path, after] as const),
  ]);
  const entries = [...contents].filter((entry): entry is [string, string] => entry[1] !== null).sort();
  const scripts = entries.filter(
    ([path, text]) =>
      (PROGRAM.test(path) || text.startsWith('#!')) &&
      touched.some((change) => change.path === path || change.path === fixturesPathOf(path)),
  );
  return {
    tested: scripts.filter(([, text]) => !isThinWrapper(text)).map(([path]) => path),
    exempt: scripts.filter(([, text]) => isThinWrapper(text)).map(([path]) => path),
    files: Object.fromEntries(entries),
    hash: sha256(JSON.stringify(entries)),
  };
}

/** Runs a proposal's scripts on their fixtures. `shownHash` is that of the scripts that the user agreed to run. */
export async function testScripts(
  project: Project,
  proposal: Pick<ProposalDraft, 'changes'>,
  shownHash: string,
  work: Work = {},
): Promise<ScriptResult[]> {
  if (!project.trusted) throw new ForgeError('restricted', 'Forge runs no script in Restricted Mode.');
  const { tested, files, hash } = scriptsOf(project, proposal);
  if (hash !== shownHash) {
    throw new ForgeError(
      'scripts_changed',
      'The scripts changed after they were shown, so none was run. Start the test again.',
    );
  }
  const results: ScriptResult[] = [];
  for (const script of tested) {
    work.progress?.(`Testing ${posix.basename(script)}`);
    results.push(await testScript(project, files, script, work));
  }
  await project.store.withLock(() =>
    project.store.appendLines(LOG, [{ hash, at: project.now().toISOString(), results }]),
  );
  return results;
}

/** A sentence for each script that has not yet told its pass fixture from its fail fixture. */
export function unprovenScripts(project: Project, proposal: Pick<ProposalDraft, 'changes'>): string[] {
  const { tested, hash } = scriptsOf(project, proposal);
  if (tested.length === 0) return [];
  const record = project.store.readLines(LOG, TestRecord).findLast((each) => each.hash === hash);
  return tested.flatMap((script) => {
    const failures = record?.results.find((result) => result.script === script)?.failures;
    if (!failures) return `The script ${posix.basename(script)} is untested. Choose Test Scripts.`;
    return failures.length > 0 ? `The script ${posix.basename(script)} failed its test. ${failures.join(' ')}` : [];
  });
}
