// The findings that were fetched. The store lists each member's last readable commit, and caches what is in it.
import * as z from 'zod';
import { ForgeError, day, describeCause, hasCode, parseJson, shortHash, versionOf, type Work } from '../base';
import { readBlobs, readTree } from '../observe';
import type { Project } from '../store';
import { FILE_NAME, FINDINGS_FORMAT, FORMAT_NAME, FindingsFormat, MOST_CONVERSATIONS } from './findings';
import { takeIn, type TheirConversation } from './incoming';
import { LOCAL_REFS, MEMBER } from './refs';

const POOL = 'team/pool.json';

const Pool = z.object({
  fetchedAt: z.string(),
  /** The person whose store this is. Their other machines are members, and no colleagues. */
  self: z.string().optional(),
  members: z.array(
    z.object({ member: z.string().regex(MEMBER), commit: z.string().regex(/^[0-9a-f]+$/), conversations: z.number() }),
  ),
  skipped: z.array(z.object({ file: z.string(), reason: z.string() })),
});
export type Pool = z.infer<typeof Pool>;

/** One member's conversations, by their pooled ids. */
export interface Member {
  commit: string;
  conversations: Record<string, TheirConversation & { blob: string }>;
  skipped: Pool['skipped'];
}

export function readPool({ store }: Project): Pool | undefined {
  return store.tryReadJson(POOL, Pool);
}

/** Changes when what there is to mine does. */
export function poolStamp(project: Project): string {
  const { self = '', members = [] } = readPool(project) ?? {};
  return members.length === 0 ? '' : shortHash(self, ...members.map(({ member, commit }) => member + commit));
}

/**
 * Takes in the refs that have changed. One that cannot be read is named, and its last readable state stays. `failed`
 * holds why some could not be fetched. The caller holds the scan lock.
 */
export async function updatePool(
  project: Project,
  { refs, failed, self }: { refs: ReadonlyMap<string, string>; failed: ReadonlyMap<string, string>; self?: string },
  work: Work,
): Promise<Pool> {
  const earlier = readPool(project);
  const pool: Pool = { fetchedAt: project.now().toISOString(), self, members: [], skipped: [] };
  for (const [member, reason] of failed) pool.skipped.push({ file: LOCAL_REFS + member, reason });
  for (const [member, commit] of refs) {
    const [ref, last] = [LOCAL_REFS + member, earlier?.members.find((each) => each.member === member)];
    if (last?.commit === commit) {
      pool.members.push(last);
      pool.skipped.push(...(earlier?.skipped.filter(({ file }) => file.startsWith(`${ref}:`)) ?? []));
      continue;
    }
    try {
      if (!MEMBER.test(member)) throw new ForgeError('malformed_file', 'Forge gives no ref such a name');
      work.progress?.(`Reading findings (${pool.members.length + 1} of ${refs.size})`);
      const { conversations, skipped } = await readMember(project, member, commit, work);
      pool.members.push({ member, commit, conversations: Object.keys(conversations).length });
      pool.skipped.push(...skipped);
    } catch (error) {
      if (!hasCode(error, 'malformed_file', 'git_failed')) throw error;
      pool.skipped.push({
        file: ref,
        reason: describeCause(error) + (last ? '. What it held before still counts' : ''),
      });
      if (last) pool.members.push(last);
    }
  }
  project.store.writeJson(POOL, pool);
  for (const { member } of earlier?.members ?? [])
    if (!pool.members.some((each) => each.member === member)) project.store.remove(`cache/${cacheName(member)}.json`);
  return pool;
}

/** From the cache, and from git only the files that the cache lacks. */
export async function readMember(project: Project, member: string, commit: string, work: Work): Promise<Member> {
  const known = project.store.readCache<Member>(cacheName(member), versionOf('findings'));
  if (known?.commit === commit) return known;
  const files = await filesAt(project, commit, work);
  const read: Member = { commit, conversations: {}, skipped: [] };
  const skip = (name: string, reason: string): number =>
    read.skipped.push({ file: `${LOCAL_REFS}${member}:${name}`, reason });
  const wanted = [...files].filter(([name]) => FILE_NAME.test(name));
  if (wanted.length > MOST_CONVERSATIONS)
    skip('', `only ${MOST_CONVERSATIONS} of its ${wanted.length} conversations are read`);
  const entries = wanted.slice(0, MOST_CONVERSATIONS).map(([name, blob]) => ({ name, blob, id: name.slice(0, 12) }));
  const fresh = entries.filter(({ id, blob }) => known?.conversations[id]?.blob !== blob);
  const texts = await readBlobs(
    project,
    fresh.map(({ blob }) => blob),
    (text) => text,
    work,
  );
  const tomorrow = day(new Date(project.now().getTime() + 86_400_000).toISOString());
  for (const { name, blob, id } of entries) {
    const [before, text] = [known?.conversations[id], texts.get(blob)];
    try {
      if (before?.blob === blob) read.conversations[id] = before;
      else if (text === undefined) skip(name, 'it is missing, or larger than 1 MB');
      else read.conversations[id] = { ...takeIn(text, name, tomorrow), blob };
    } catch (error) {
      skip(name, describeCause(error));
    }
  }
  project.store.writeCache(cacheName(member), versionOf('findings'), read);
  return read;
}

/** The blob of each file of a member's commit. Throws unless it holds findings that this version can read. */
export async function filesAt(project: Project, commit: string, work: Work): Promise<Map<string, string>> {
  const refuse = (cause: string): ForgeError => new ForgeError('malformed_file', cause);
  const files = await readTree(project, commit, work).catch((error: unknown) => {
    throw hasCode(error, 'git_failed') ? refuse('it does not lead to a commit that git can read') : error;
  });
  const blob = files.get(FORMAT_NAME) ?? '';
  const text = (await readBlobs(project, [blob], (each) => each, work)).get(blob);
  if (text === undefined) throw refuse(`it holds no ${FORMAT_NAME}, so these are no findings of Forge's`);
  if (parseJson(text, FindingsFormat, FORMAT_NAME).format > FINDINGS_FORMAT)
    throw refuse('a newer Forge wrote it. Update Forge to read it');
  return files;
}

function cacheName(member: string): string {
  return `team/${member}`;
}
