import { statSync } from 'node:fs';
import { checkpoint, compareText, ifPresent, shortHash, versionOf, type Work } from '../../base';
import type { Project } from '../../store';
import { readAhead, type InGit } from './checkpoints/bytes';
import { discoverCheckpoints } from './checkpoints/discover';
import type { ConversationSummary } from './conversation';
import type { Digested, Group } from './digest-group';
import { digestName, inTimeOrder, recoverIndex, writeIndex } from './digests';
import { discoverBelow, discoverInHomes, discoverResults, type Skipped, type TranscriptPath } from './discover';
import { readTombstones, removeDigests } from './forget';
import { groupFiles, type Member } from './groups';
import { removeReadResults, sealResults } from './hook-results';
import { judgeStrays } from './removed-worktrees';
import { namedScope, projectScope, rootFinder, type Scope } from './scope';
import { surveyFile, type Survey } from './survey';

export interface IngestOptions extends Work {
  /** Read every transcript below these folders as this project's, instead of looking in the agents' own folders. */
  folders?: string[];
  /** Also read the transcripts on the repository's checkpoint refs. */
  checkpoints?: boolean;
  /** Runs `digestGroup` for each changed group, on whichever threads the caller has. */
  digestAll(scope: Scope, groups: Group[], onDigested: (group: Group, result: Digested) => void): Promise<void>;
}

export interface Ingested {
  /** Every conversation known afterwards, oldest first. */
  conversations: ConversationSummary[];
  skipped: Skipped[];
}

/** Lets a scan pass over what has not changed, without opening it. Losing it costs only time. */
interface Seen {
  surveys: Record<string, Survey>;
  /** The signature of each group when it was last digested in full. */
  digested: string[];
}

/** Brings the digests up to date with the transcripts. The caller holds the scan lock. */
export async function ingestTranscripts(project: Project, options: IngestOptions): Promise<Ingested> {
  const { store } = project;
  const { folders, checkpoints, signal, progress, digestAll } = options;
  const work = { signal, progress };
  const own = projectScope(project);
  sealResults(store);
  const found = [
    folders ? discoverBelow(folders, store.root) : discoverInHomes(project, own),
    discoverResults(project),
    ...(checkpoints ? [await discoverCheckpoints(project, work)] : []),
  ];
  const skipped = found.flatMap((each) => each.skipped);
  const seenKey = `${versionOf('reading')} ${folders ? 'named' : project.key}`;
  const seen = store.readCache<Seen>('transcripts', seenKey) ?? { surveys: {}, digested: [] };
  const listed = found.flatMap((each) => each.paths);
  const { paths, surveys } = await surveyAll(listed, folders ? undefined : own, seen.surveys, work);
  if (!folders) await claimStrays(project, paths, surveys, work);
  const members = paths.flatMap((path): Member[] => {
    const { head, root } = surveys[path.file] ?? {};
    return head ? [{ path: { ...path, root, otherwise: undefined }, head }] : [];
  });

  const { entries, intact } = recoverIndex(store);
  let changed = !intact;
  const tombstones = readTombstones(store);
  const buried = tombstones.map(({ id }) => id);
  removeDigests(store, buried);
  for (const id of buried) changed = entries.delete(id) || changed;
  const forgotten = tombstones.flatMap(({ id, links }) => [id, ...links]);
  const done = new Set(seen.digested);
  // The groups that need no more work, each with its signature.
  const settled = new Map<string, string>();
  const isSettled = (group: Group): boolean => {
    const signature = signatureOf(project, group);
    if (done.has(signature)) settled.set(group.id, signature);
    return done.has(signature);
  };
  const failed = new Map<string, Skipped>();
  const digest = async (groups: Group[]): Promise<void> => {
    if (groups.length === 0) return;
    const inferredFrom = (some: Member[]): Scope =>
      namedScope(
        project,
        some.flatMap(({ head }) => head.startedIn ?? []),
      );
    const scope = {
      ...(folders ? inferredFrom(members.filter(({ path }) => !path.inGit)) : own),
      inGit: checkpoints ? inferredFrom(members.filter(({ path }) => path.inGit)) : undefined,
    };
    let finished = 0;
    progress?.(`Reading conversations (0 of ${groups.length})`);
    await digestAll(scope, groups, (group, result) => {
      progress?.(`Reading conversations (${++finished} of ${groups.length})`);
      for (const each of result.skipped) failed.set(each.file, each);
      for (const { file, reason } of result.unread) {
        const survey = surveys[file];
        if (survey) surveys[file] = { ...survey, problem: reason };
      }
      for (const id of [group.id, ...group.stored]) settled.delete(id);
      if (result.skipped.length === 0) settled.set(group.id, signatureOf(project, group));
      if (!result.entry) return;
      for (const id of group.stored) entries.delete(id);
      entries.set(group.id, result.entry);
      changed = true;
    });
  };
  let groups = groupFiles(members, entries.values(), forgotten);
  try {
    await digest(groups.filter((group) => group.stored.length > 1 || !isSettled(group)));
    // Some copies show whose they are only further in than a survey looks.
    if (changed) groups = groupFiles(members, entries.values(), forgotten);
    await digest(groups.filter((group) => group.stored.length > 1));
  } finally {
    if (changed) writeIndex(store, entries.values());
  }
  const digested = [...settled.values()];
  const hasNews = (file: string): boolean => surveys[file] !== seen.surveys[file];
  const isSame = digested.length === done.size && digested.every((signature) => done.has(signature));
  if (!isSame || Object.keys({ ...seen.surveys, ...surveys }).some(hasNews))
    store.writeCache('transcripts', seenKey, { surveys, digested });
  for (const [file, { problem }] of Object.entries(surveys)) if (problem) skipped.push({ file, reason: problem });
  skipped.push(...failed.values());
  removeReadResults(store, skipped);
  return {
    conversations: inTimeOrder(entries.values()).map(({ links, ...summary }) => summary),
    skipped: skipped.sort((left, right) => compareText(left.file, right.file)),
  };
}

/** Gives the paths again, with each copy that had to stand in for an unreadable one. */
async function surveyAll(
  listed: TranscriptPath[],
  scope: Scope | undefined,
  known: Record<string, Survey>,
  work: Work,
): Promise<{ paths: TranscriptPath[]; surveys: Record<string, Survey> }> {
  const paths = [...listed];
  const findRoot = scope && rootFinder(scope);
  const surveys: Record<string, Survey> = {};
  const isKnown = ({ file, stamp }: TranscriptPath): boolean => known[file]?.stamp === stamp && !known[file].retry;
  let ahead = new Map<InGit, InGit>();
  for (const [position, path] of paths.entries()) {
    const before = known[path.file];
    if (before && isKnown(path)) surveys[path.file] = before;
    else {
      work.progress?.(`Looking for conversations (${position + 1} of ${paths.length} files)`);
      if (path.inGit && !ahead.has(path.inGit))
        ahead = readAhead(paths.slice(position).flatMap((each) => (each.inGit && !isKnown(each) ? each.inGit : [])));
      const inGit = path.inGit && (ahead.get(path.inGit) ?? path.inGit);
      surveys[path.file] = await surveyFile({ ...path, inGit }, inGit ? undefined : findRoot, before, work);
      await checkpoint(work);
    }
    if (path.otherwise && !surveys[path.file]?.head) paths.push(path.otherwise);
  }
  return { paths, surveys };
}

/** Takes in the conversations of the project's removed worktrees. Each is judged once, so git is seldom started. */
async function claimStrays(
  project: Project,
  paths: TranscriptPath[],
  surveys: Record<string, Survey>,
  work: Work,
): Promise<void> {
  const strays = Object.values(surveys).flatMap(({ stray }) => stray ?? []);
  const roots = await judgeStrays(project, strays, work);
  for (const path of paths) {
    const survey = surveys[path.file];
    const root = survey?.stray && roots.get(survey.stray);
    if (root) surveys[path.file] = { ...(await surveyFile(path, undefined, undefined, work)), root };
    else if (survey && root === null) surveys[path.file] = { ...survey, stray: undefined };
  }
}

/** Includes the digest's size, so that one which was deleted or cut short is made again. */
function signatureOf({ store }: Project, { id, files }: Group): string {
  const size = ifPresent(() => statSync(store.path(digestName(id))))?.size;
  return shortHash(`${id} ${size}`, ...files.flatMap(({ file, stamp }) => [file, stamp]));
}
