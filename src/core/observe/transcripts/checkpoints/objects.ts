import { fieldsOf, unique, versionOf } from '../../../base';
import type { Store } from '../../../store';
import { readBlobSizes, readObjects, type GitPlace } from '../../git/raw';
import { stringOf } from '../readers/reader';

export type TreeEntry = [name: string, id: string, isFolder: boolean];

/** What was learned of each object, by its id. */
interface Learned {
  commits: { tree: string; at: string };
  trees: TreeEntry[];
  sizes: number;
  /** Of a `metadata.json`. The one that sums up a checkpoint names no session. */
  metadata: { session?: string; at?: string };
}
type Memory = { [Kind in keyof Learned]: Record<string, Learned[Kind]> };
type Answers<Kind extends keyof Learned> = Partial<Memory[Kind]>;

const CACHE = 'git/checkpoint-objects';
const MAX_METADATA_BYTES = 2 ** 20;

/**
 * The small objects behind checkpoint refs. An object never changes, so git is asked about each once, and about many at
 * a time: a repository may have a ref for every checkpoint. One that cannot be read has no answer.
 */
export class CheckpointObjects {
  /** The objects that were asked for in vain. */
  readonly missing = new Set<string>();
  private readonly earlier: Memory | undefined;
  private readonly used: Memory = { commits: {}, trees: {}, sizes: {}, metadata: {} };

  constructor(
    private readonly store: Store,
    private readonly git: GitPlace,
    /** Git must not be asked for what a partial clone lacks. */
    private readonly mayAsk: (id: string) => boolean,
  ) {
    this.earlier = store.readCache<Memory>(CACHE, versionOf('reading'));
  }

  commits(ids: string[]): Answers<'commits'> {
    return this.recall('commits', ids, (unknown) => this.parsed(unknown, parseCommit));
  }

  /** Of a tree's files, only those that `isWanted` are given, and remembered. */
  trees(ids: string[], isWanted: (name: string) => boolean): Answers<'trees'> {
    const parse = (bytes: Buffer, id: string): TreeEntry[] =>
      parseTree(bytes, id.length / 2).filter(([name, , isFolder]) => isFolder || isWanted(name));
    return this.recall('trees', ids, (unknown) => this.parsed(unknown, parse));
  }

  sizes(ids: string[]): Answers<'sizes'> {
    return this.recall('sizes', ids, (unknown) => readBlobSizes(this.git, unknown));
  }

  metadata(ids: string[]): Answers<'metadata'> {
    const sizes = this.sizes(ids);
    const small = ids.filter((id) => (sizes[id] ?? Infinity) <= MAX_METADATA_BYTES);
    return this.recall('metadata', small, (unknown) => this.parsed(unknown, parseMetadata));
  }

  /** Keeps what was asked for this time, so that the cache does not grow with refs that are gone. */
  save(): void {
    this.store.writeCache(CACHE, versionOf('reading'), this.used);
  }

  private recall<Kind extends keyof Learned>(
    kind: Kind,
    ids: string[],
    ask: (unknown: string[]) => Map<string, Learned[Kind] | undefined>,
  ): Answers<Kind> {
    const used: Record<string, Learned[Kind]> = this.used[kind];
    const earlier: Record<string, Learned[Kind]> = this.earlier?.[kind] ?? {};
    const wanted = unique(ids).filter((id) => !(id in used));
    const fresh = ask(wanted.filter((id) => !(id in earlier) && this.mayAsk(id)));
    for (const id of wanted) {
      const value = earlier[id] ?? fresh.get(id);
      if (value === undefined) this.missing.add(id);
      else used[id] = value;
    }
    return this.used[kind];
  }

  private parsed<T>(ids: string[], parse: (bytes: Buffer, id: string) => T): Map<string, T> {
    return new Map([...readObjects(this.git, ids)].map(([id, bytes]) => [id, parse(bytes, id)]));
  }
}

function parseCommit(bytes: Buffer): Learned['commits'] | undefined {
  const [, tree, seconds] = /^tree ([0-9a-f]+)\n[^]*?\ncommitter .* (\d{1,11}) \S+\n/.exec(String(bytes)) ?? [];
  return tree ? { tree, at: new Date(Number(seconds) * 1000).toISOString() } : undefined;
}

/** Each entry is a mode, a space, a name, a zero byte and an id. Links and submodules are left out. */
function parseTree(bytes: Buffer, idBytes: number): TreeEntry[] {
  const entries: TreeEntry[] = [];
  for (let at = 0, end; (end = bytes.indexOf(0, at)) >= 0 && end + idBytes < bytes.length; at = end + 1 + idBytes) {
    const [, folder, name] = /^(?:(0?40000)|100\d{3}) (.+)$/.exec(bytes.toString('utf8', at, end)) ?? [];
    if (name) entries.push([name, bytes.toString('hex', end + 1, end + 1 + idBytes), folder !== undefined]);
  }
  return entries;
}

function parseMetadata(bytes: Buffer): Learned['metadata'] {
  const fields = fieldsOf(String(bytes));
  const time = Date.parse(stringOf(fields.created_at) ?? '');
  return { session: stringOf(fields.session_id) || undefined, at: time > 0 ? new Date(time).toISOString() : undefined };
}
