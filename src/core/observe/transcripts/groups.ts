import { compareText, groupBy, shortHash, slug } from '../../base';
import type { Group } from './digest-group';
import { inTimeOrder, isConversationId, type IndexEntry } from './digests';
import type { TranscriptPath } from './discover';
import type { Survey } from './survey';

export interface Member {
  path: TranscriptPath;
  head: NonNullable<Survey['head']>;
}

/**
 * Sorts files into conversations: those that share a link, directly or through a stored conversation, are one.
 * A stored conversation keeps its id. Groups that touch a `forgotten` link are left out.
 */
export function groupFiles(members: Member[], stored: Iterable<IndexEntry>, forgotten: string[]): Group[] {
  const known = inTimeOrder(stored);
  const sets = new LinkedSets();
  for (const { links } of [...members.map(({ head }) => head), ...known]) sets.join(links);
  const setOf = ({ links }: { links: string[] }): string => sets.find(links[0] ?? '');
  const knownBySet = groupBy(known, setOf);
  const forgottenSets = new Set(forgotten.map((link) => sets.find(link)));
  const taken = new Set(known.map(({ id }) => id.toLowerCase()));
  const ordered = members.toSorted(
    (left, right) => compareText(left.head.at, right.head.at) || compareText(left.path.file, right.path.file),
  );
  return [...groupBy(ordered, ({ head }) => setOf(head))].flatMap(([set, files]) => {
    if (forgottenSets.has(set)) return [];
    const ids = knownBySet.get(set)?.map(({ id }) => id) ?? [];
    const { session = '', links = [] } = files[0]?.head ?? {};
    const free = isConversationId(session) && !taken.has(session.toLowerCase());
    const id = ids[0] ?? (free ? session : `${slug(session) || 'conversation'}-${shortHash(...links)}`);
    taken.add(id.toLowerCase());
    return { id, stored: ids, files: files.map(({ path }) => path) };
  });
}

class LinkedSets {
  private readonly parents = new Map<string, string>();

  find(link: string): string {
    let top = link;
    for (let parent; (parent = this.parents.get(top)) !== undefined;) top = parent;
    if (top !== link) this.parents.set(link, top);
    return top;
  }

  join([first, ...others]: string[]): void {
    if (first === undefined) return;
    const top = this.find(first);
    for (const other of others) if (this.find(other) !== top) this.parents.set(this.find(other), top);
  }
}
