import { posix } from 'node:path';
import { sha256, unique } from '../../base';
import { fixturesPathOf, isThinWrapper, textsBelow, type Files } from '../../guidance';
import type { Inputs } from '../inputs';
import type { ProposalDraft } from '../proposal';

const IN_SCRIPTS = /^(?:.*\/)?skills\/.+?\/scripts(?=\/)/;
const PROGRAM = /\.(?:sh|bash|[cm]?js|py|rb|pl|ps1)$/;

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

export function scriptsOf(root: string, { changes }: Pick<ProposalDraft, 'changes'>): ScriptSet {
  const touched = changes.filter(({ path }) => IN_SCRIPTS.test(path));
  const folders = unique(touched.map(({ path }) => IN_SCRIPTS.exec(path)?.[0] ?? posix.dirname(path)));
  const contents = new Map<string, string | null>([
    ...folders.flatMap((folder) => textsBelow(root, folder)).map(({ path, text }) => [path, text] as const),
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

/** A sentence for each script that has not yet told its pass fixture from its fail fixture. */
export function unprovenScripts(inputs: Inputs, proposal: Pick<ProposalDraft, 'changes'>): string[] {
  const { tested, hash } = scriptsOf(inputs.tree.root, proposal);
  if (tested.length === 0) return [];
  const record = inputs.scriptTests.findLast((each) => each.hash === hash);
  return tested.flatMap((script) => {
    const failures = record?.results.find((result) => result.script === script)?.failures;
    if (!failures) return `The script ${posix.basename(script)} is untested. Choose Test Scripts.`;
    return failures.length > 0 ? `The script ${posix.basename(script)} failed its test. ${failures.join(' ')}` : [];
  });
}
