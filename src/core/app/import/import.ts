import { realpathSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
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
import { IMPORT_LOG, LANDMINE_FILE, findLesson, mendLandmineFile, readLessons, readMinedLessons } from '../../learn';
import { DigestIntake, addImported, skippedFor, type Skipped } from '../../observe';
import type { ProposalDraft } from '../../proposals';
import { declared, maskSecrets, type Project, type Store } from '../../store';
import { carryOutForgetting } from '../forget/carry-out';
import { traceOfImport } from '../forget/imports';
import { findProposals } from '../proposals/find';
import { submitProposals } from '../proposals/submit';
import { change, publish } from '../publish';
import { indexThemes } from '../reflections/themes';
import { relearn } from '../scan/scan';
import { folderForNewSkills } from '../skills/overview';
import { importedHistory } from './episodes';
import { forgeStoreAt, isPassedOver, recogniseOwn, takeUnsupported, withoutForgotten } from './forge-store';
import { mergeIntoStore, type Incoming } from './merge';
import { recognise, type Recognised } from './recognise';
import { walkSource } from './walk';

const MAX_SOURCE_BYTES = 64 * 1024 * 1024;

export interface ImportResult {
  /** Each file that was taken in, with its name in the store. A levelled skill becomes a proposal instead. */
  imported: { file: string; kind: string; name: string }[];
  /** Files that an earlier import took in. */
  unchanged: number;
  skipped: Skipped[];
  /** How many of another Forge store's mined lessons this one now has. */
  lessons?: number;
}

/** Takes in another Forge store, or those of other reflection systems, from a folder that is only read. */
export async function importFolder(project: Project, given: string, work: Work = {}): Promise<ImportResult> {
  const folder = sourceFolder(project, given);
  const other = forgeStoreAt(folder);
  const run = async (): Promise<ImportResult> => {
    await carryOutForgetting(project);
    const result = await takeFiles(project, folder, other, work);
    if (result.imported.some(({ name }) => name.startsWith('brain/'))) await indexThemes(project);
    if (other) {
      const theirs = readMinedLessons({ store: other });
      other.problems.forEach((problem) => result.skipped.push(skippedFor(problem)));
      await relearn(project, work, theirs);
      await change(project, () => takeUnsupported(project, theirs));
      const kept = readLessons(project);
      result.lessons = theirs.filter(({ id }) => findLesson(kept, id)).length;
    } else if (result.imported.length > 0) {
      await findProposals(project, work);
      await publish(project);
    }
    return result;
  };
  return project.store.withLock(run, 'scan', work.signal);
}

async function takeFiles(
  project: Project,
  folder: string,
  other: Store | undefined,
  work: Work,
): Promise<ImportResult> {
  const { store } = project;
  const result: ImportResult = { imported: [], unchanged: 0, skipped: [] };
  const skip = (problem: Problem): void => void result.skipped.push(skippedFor(problem));
  const recognised: Recognised[] = [];
  const taken = new Set(store.readLines(IMPORT_LOG, z.object({ hash: z.string() })).map(({ hash }) => hash));
  const isForge = other !== undefined;
  const [digests, sift] = other ? [new DigestIntake(store), withoutForgotten(project, other)] : [];
  for (const source of walkSource(folder, result.skipped, isForge)) {
    const { file } = source;
    const name = pathWithin(folder, file) ?? '';
    if (isForge && isPassedOver(name)) continue;
    work.progress?.(`Importing (${name})`);
    await checkpoint(work);
    try {
      const text = /\.(?:md|jsonl?|ya?ml)$/.test(file) ? readText(file, MAX_SOURCE_BYTES) : undefined;
      const isOwn = isForge && declared(name) !== undefined;
      const wiki = isOwn ? undefined : wikiFor(project, 'project', 'pattern');
      const found = text === undefined ? undefined : (isOwn && recogniseOwn(name)) || recognise(source, text, wiki);
      if (text === undefined || !found) {
        throw new ForgeError('refused', isOwn ? 'it holds only in its own store' : 'it is nothing that Forge keeps');
      }
      recognised.push(found);
      const hash = shortHash(found.name, text);
      if (taken.has(hash)) {
        result.unchanged += 1;
        continue;
      }
      const incoming = { ...found, file, text: sift?.(name, text) ?? text };
      // Entries added below a cut would hide it.
      if (found.name === LANDMINE_FILE) await store.withLock(() => mendLandmineFile(project));
      const before = store.readText(found.name);
      if (found.kind === 'conversation') digests?.take(text, file);
      else if (found.kind === 'levelled skill') await submitProposals(project, [draftOfSkill(project, incoming)]);
      else (await store.withLock(() => mergeIntoStore(store, incoming))).forEach(skip);
      const trace = traceOfImport(found.name, before, store.readText(found.name));
      store.appendLines(IMPORT_LOG, [{ hash, name: found.name, ...trace }]);
      result.imported.push({ file, ...found });
    } catch (error) {
      if (work.signal?.aborted || hasCode(error, 'write_failed')) throw error;
      skip(problemOf(file, error));
    }
  }
  digests?.finish();
  const { episodes, sprints } = importedHistory(store, recognised);
  await store.withLock(() => addImported(project, episodes, sprints));
  return result;
}

export function describeImport({ imported, unchanged, skipped, lessons }: ImportResult): string {
  const kinds = tally(imported.map(({ kind }) => kind)).map(([kind, amount]) => `${kind}: ${amount}`);
  return [
    imported.length > 0 ? `Took in ${count(imported.length, 'file')} (${kinds.join(', ')}).` : 'Took in nothing new.',
    ...(lessons ? [`This store now has ${lessons} of its mined lessons.`] : []),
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
