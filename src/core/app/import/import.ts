import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import * as z from 'zod';
import {
  ForgeError,
  checkpoint,
  count,
  hasCode,
  ifPresent,
  pathWithin,
  problemOf,
  readText,
  shortHash,
  tally,
  type Problem,
  type Work,
} from '../../base';
import { wikiFor } from '../../formats';
import { readSkills, validName } from '../../guidance';
import { IMPORT_LOG, LANDMINE_FILE, mendLandmineFile } from '../../learn';
import { addImported } from '../../observe';
import type { ProposalDraft } from '../../proposals';
import { maskSecrets, type Project } from '../../store';
import { traceOfImport } from '../forget/imports';
import { findProposals, findSkillProposals } from '../proposals/find';
import { submitProposals } from '../proposals/submit';
import { folderForNewSkills } from '../skills/overview';
import { importedHistory } from './episodes';
import { mergeIntoStore, type Incoming } from './merge';
import { recognise, type Recognised } from './recognise';
import { walkSource, type Skipped } from './walk';

const MAX_SOURCE_BYTES = 64 * 1024 * 1024;

export interface ImportResult {
  /** Each file that was taken in, with its name in the store. A levelled skill becomes a proposal instead. */
  imported: { file: string; kind: string; name: string }[];
  /** Files that an earlier import took in. */
  unchanged: number;
  skipped: Skipped[];
}

/** Takes in the stores of other reflection systems from a folder, which is only read. */
export async function importFolder(project: Project, given: string, work: Work = {}): Promise<ImportResult> {
  const { store } = project;
  const folder = sourceFolder(project, given);
  const result: ImportResult = { imported: [], unchanged: 0, skipped: [] };
  const skip = ({ file, line, message }: Problem): void =>
    void result.skipped.push({ file, reason: line ? `line ${line}: ${message}` : message });
  const recognised: Recognised[] = [];

  await store.withLock(
    async () => {
      const taken = new Set(store.readLines(IMPORT_LOG, z.object({ hash: z.string() })).map(({ hash }) => hash));
      for (const source of walkSource(folder, result.skipped)) {
        const { file } = source;
        work.progress?.(`Importing (${relative(folder, file)})`);
        await checkpoint(work);
        try {
          const text = /\.(?:md|jsonl?|ya?ml)$/.test(file) ? readText(file, MAX_SOURCE_BYTES) : undefined;
          const found =
            text === undefined ? undefined : recognise(source, text, wikiFor(project, 'project', 'pattern'));
          if (text === undefined || !found) throw new ForgeError('refused', 'it is nothing that Forge keeps');
          recognised.push(found);
          const hash = shortHash(found.name, text);
          if (taken.has(hash)) {
            result.unchanged += 1;
            continue;
          }
          const incoming = { ...found, file, text };
          // Entries added below a cut would hide it.
          if (found.name === LANDMINE_FILE) await mendLandmineFile(project);
          const before = store.readText(found.name);
          if (found.kind === 'levelled skill') await submitProposals(project, [draftOfSkill(project, incoming)], work);
          else (await store.withLock(() => mergeIntoStore(store, incoming))).forEach(skip);
          const trace = traceOfImport(found.name, before, store.readText(found.name));
          store.appendLines(IMPORT_LOG, [{ hash, name: found.name, ...trace }]);
          result.imported.push({ file, ...found });
        } catch (error) {
          if (work.signal?.aborted || hasCode(error, 'write_failed')) throw error;
          skip(problemOf(file, error));
        }
      }
      const { episodes, sprints } = importedHistory(store, recognised);
      await addImported(project, episodes, sprints);
      if (result.imported.length === 0) return;
      await findSkillProposals(project, work);
      await findProposals(project, work);
    },
    'scan',
    work.signal,
  );
  return result;
}

export function describeImport({ imported, unchanged, skipped }: ImportResult): string {
  const kinds = tally(imported.map(({ kind }) => kind)).map(([kind, amount]) => `${kind}: ${amount}`);
  return [
    imported.length > 0 ? `Took in ${count(imported.length, 'file')} (${kinds.join(', ')}).` : 'Took in nothing new.',
    ...(unchanged > 0 ? [`${count(unchanged, 'file')} had been imported before.`] : []),
    ...(skipped.length > 0 ? [`Skipped ${skipped.length}.`] : []),
  ].join(' ');
}

function sourceFolder({ store }: Project, given: string): string {
  const folder = ifPresent(() => realpathSync(given));
  if (!folder || !statSync(folder).isDirectory())
    throw new ForgeError('wrong_call', `${given} ${folder ? 'is not a folder' : 'does not exist'}.`);
  if (pathWithin(ifPresent(() => realpathSync(store.root)) ?? store.root, folder) !== undefined) {
    throw new ForgeError('wrong_call', `${given} is in this project's own store, so there is nothing to import.`);
  }
  return folder;
}

/** A skill lives in the project, so bringing one in needs an approval like any other change there. */
function draftOfSkill(project: Project, { file, text }: Incoming): ProposalDraft {
  const name = validName(basename(dirname(file)));
  const skills = readSkills(project);
  const own = skills.find((skill) => skill.scope === 'project' && (skill.name === name || skill.file === file));
  if (own)
    throw new ForgeError('refused', `the project already has this skill at ${own.path}, where Forge reads its level`);
  return {
    op: 'insert_skill',
    category: 'new-skill',
    source: 'import',
    author: 'person',
    topic: `import:${name}`,
    title: `Import the skill ${name}`,
    rationale: 'It comes from an imported store, with its level history. Files beside its SKILL.md are not copied.',
    changes: [
      {
        path: `${folderForNewSkills(project, skills)}/${name}/SKILL.md`,
        before: null,
        after: maskSecrets(text).replace(/\r\n?/g, '\n'),
      },
    ],
    evidence: [],
    frictions: [],
  };
}
