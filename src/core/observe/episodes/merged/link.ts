import { groupBy, indexBy, sharedCount, shortHash, tally } from '../../../base';
import { MAX_EPISODE_FILES, type Activity, type RecentCommit } from '../../git/activity';
import { changeKey, subjectKey } from '../../git/commit';
import { SQUASH_NUMBER, isTopicBranch, type Merge } from '../../git/merges';
import type { ConversationSummary } from '../../transcripts/conversation';
import type { Assignment } from '../assignment';
import { leadsUpTo, trailOf, type Step, type Trail } from './trail';
import { pathsOf, rebasedBranches, squashesByContent, squashesByFiles, type Squash } from './unmarked';

/** A merge of the user's own work. */
export interface Landing {
  /** The id of the episode that the whole is, once it has several. */
  id: string;
  merge: Merge;
  /** The commits that it brought. */
  commits: RecentCommit[];
  /** Its episodes. None is in two landings. */
  entries: Assignment[];
}

/** A shorter subject, such as "fix tests", is anybody's. */
const TELLING_SUBJECT = 25;

/**
 * Finds the merges of the user's work, and the episodes of each. An episode belongs to the merge that took most of its
 * steps, and stays there however its conversation goes on. One that is spread over several belongs to none. A long-lived
 * branch gives one landing for each merge, even when its tasks were unrelated.
 */
export function linkToMerges(
  entries: readonly Assignment[],
  conversations: ReadonlyMap<string, ConversationSummary>,
  activity: Activity,
): Landing[] {
  const linker = new Linker(activity);
  const merging = new Set(activity.merges.flatMap((merge) => (isOnlyMerging(merge) ? merge.hash : [])));
  const trails = entries
    .filter(({ own }) => own)
    .map((entry) => trailOf(entry, conversations.get(entry.conversationId ?? ''), merging));

  linker.addSquashes(squashesByContent(trails, linker.possibleSquashes(), activity));
  linker.followMarks(trails);
  linker.add(rebasedBranches(trails, linker.directCommits(), activity));
  linker.followCommits(trails);
  linker.followBranches(trails);
  const loose = trails.filter(({ steps }) => steps.every((step) => !linker.taken.has(step)));
  const made = new Set([...conversations.values()].flatMap(({ commits }) => commits.map(({ subject }) => subject)));
  // What an agent committed is its own conversation's work, and a list of other subjects is somebody else's.
  const unexplained = linker
    .possibleSquashes()
    .filter((commit) => linker.isUnexplained(commit) && !made.has(commit.subject));
  linker.addSquashes(squashesByFiles(loose, unexplained, activity));
  return linker.landings(trails);
}

/** A commit that merely has a list in its body may well be a step of the work. */
function isOnlyMerging({ by, pullRequest, title }: Merge): boolean {
  return by === 'merge' || (by === 'squash' && (pullRequest !== undefined || title === undefined));
}

/** Collects which merge took each step, from the strongest evidence to the weakest. */
class Linker {
  readonly taken = new Map<Step, Merge>();
  /** The merges that something better than a branch's name ties to the user's work. */
  private readonly proven = new Set<Merge>();
  private readonly merges: Merge[] = [];
  private readonly bringers = new Map<string, Merge>();
  private readonly commits: Map<string, RecentCommit>;
  private readonly paths = new Map<Merge, Set<string>>();

  constructor(private readonly activity: Activity) {
    this.commits = new Map(activity.commits.map((commit) => [commit.hash, commit]));
    this.add(activity.merges.map((merge) => ({ ...merge })));
  }

  add(merges: readonly Merge[]): void {
    this.merges.push(...merges);
    this.merges.sort((left, right) => left.at - right.at);
    for (const merge of merges) for (const hash of merge.commits) this.bringers.set(hash, merge);
  }

  addSquashes(squashes: readonly Squash[]): void {
    for (const { commit, branch, steps } of squashes) {
      const { hash, subject: title, committedAt: at } = commit;
      const known = this.bringers.get(hash);
      const merge: Merge = known ?? { by: 'squash', at, hash, base: `${hash}^`, commits: [hash], title, branch };
      const free = steps.filter((step) => !this.taken.has(step));
      if (!known && free.length > 0) this.add([merge]);
      for (const step of free) this.take(step, merge);
    }
  }

  /** The commits of the default branch that no merge is known to have brought. */
  directCommits(): RecentCommit[] {
    return this.possibleSquashes(true).filter(({ hash }) => {
      const merge = this.bringers.get(hash);
      return !merge || !(isOnlyMerging(merge) || this.proven.has(merge));
    });
  }

  possibleSquashes(withReverts = false): RecentCommit[] {
    return this.activity.commits.filter(
      ({ hash, branch, merged, undo }) =>
        branch === this.activity.defaultBranch &&
        !merged &&
        (withReverts || undo !== 'reverts') &&
        (this.bringers.get(hash)?.by ?? 'squash') === 'squash',
    );
  }

  isUnexplained({ hash, own }: RecentCommit): boolean {
    const merge = this.bringers.get(hash);
    return merge ? !merge.listed && !this.proven.has(merge) : own;
  }

  /** By the number of a pull request, or by a subject that a merge lists, is titled with or brought in a copy. */
  followMarks(trails: readonly Trail[]): void {
    const { defaultBranch } = this.activity;
    const byNumber = groupBy(this.merges, ({ pullRequest }) => pullRequest);
    const bySubject = indexBy(this.merges, (merge) => [
      ...(merge.listed ?? []),
      ...this.commitsOf(merge).map(({ subject }) => subjectKey(subject.replace(SQUASH_NUMBER, ''))),
    ]);
    const mergeOf = (trail: Trail, { at, subject, commit, pullRequest, branch }: Step): Merge | undefined => {
      // The number may be one of another repository.
      const agrees = (merge: Merge): boolean => trail.files.size === 0 || this.shared(trail, merge) > 0;
      if (pullRequest) return byNumber.get(pullRequest)?.find((merge) => at <= merge.at && agrees(merge));
      const isOnDefault = commit ? !commit.gone && commit.branch === defaultBranch : branch === defaultBranch;
      if (!subject || isOnDefault) return undefined;
      const fits = (merge: Merge): boolean =>
        subject.length >= TELLING_SUBJECT ? agrees(merge) : this.overlaps(trail, merge);
      return bySubject.get(subjectKey(subject))?.find((merge) => leadsUpTo(at, merge) && fits(merge));
    };
    for (const trail of trails) {
      for (const step of trail.steps) {
        const merge = mergeOf(trail, step);
        if (merge) this.take(step, merge);
      }
    }
  }

  /** By the very commit that a merge brought. */
  followCommits(trails: readonly Trail[]): void {
    for (const step of trails.flatMap(({ steps }) => steps)) {
      const merge = this.bringers.get(step.commit?.hash ?? '');
      if (merge && (merge.by !== 'squash' || this.proven.has(merge))) this.take(step, merge);
    }
  }

  /** Any other step on a branch goes to that branch's next merge, so a name that is used again starts afresh. */
  followBranches(trails: readonly Trail[]): void {
    const { defaultBranch } = this.activity;
    for (const [merge, steps] of groupBy(this.taken, ([, merge]) => merge)) {
      const names = steps.map(([{ branch }]) => branch).filter((name) => isTopicBranch(name, defaultBranch));
      merge.branch ??= tally(names)[0]?.[0];
    }
    const byBranch = groupBy(this.merges, ({ branch }) => branch);
    for (const trail of trails) {
      for (const step of trail.steps) {
        const { at, branch, commit, pullRequest } = step;
        if (this.taken.has(step) || !isTopicBranch(branch, defaultBranch)) continue;
        const merge = byBranch.get(branch)?.find((each) => leadsUpTo(at, each));
        // A merge would have named this pull request, and any but a squash would have brought a commit that still stands.
        if (!merge || (pullRequest && merge.pullRequest) || (commit && !commit.gone && merge.by !== 'squash')) continue;
        if (this.overlaps(trail, merge)) this.take(step, merge);
        // A name that is merged again and again says nothing of what a conversation without edits was about.
        else if (trail.files.size === 0 && byBranch.get(branch)?.length === 1) this.taken.set(step, merge);
      }
    }
  }

  landings(trails: readonly Trail[]): Landing[] {
    const byId = new Map<string, Landing>();
    const byMerge = new Map<Merge | undefined, Landing>();
    for (const merge of this.merges.filter((each) => this.proven.has(each))) {
      const commits = this.commitsOf(merge);
      // A fast-forward is taken for a rebase once the reflog has expired, and must keep its id.
      const mark = merge.by === 'merge' ? this.commits.get(merge.hash) : commits[0];
      const id = `ep-${shortHash('merged', mark ? changeKey(mark) : merge.hash)}`;
      const landing = { id: byId.has(id) ? `ep-${shortHash('merged', merge.hash)}` : id, merge, commits, entries: [] };
      byId.set(landing.id, landing);
      byMerge.set(merge, landing);
    }
    const byHash = new Map([...byId.values()].map((landing) => [landing.merge.hash, landing]));
    for (const { entry, steps } of trails) {
      const [merge, took = 0] = tally(steps.flatMap((step) => this.taken.get(step) ?? []))[0] ?? [];
      const chosen = took * 2 > steps.length ? byMerge.get(merge) : undefined;
      const [only, other] = entry.conversationId ? [] : entry.commits;
      const merging = only && !other ? byHash.get(only.hash) : undefined;
      (byId.get(entry.mergedIn ?? '') ?? chosen ?? merging)?.entries.push(entry);
    }
    return [...byId.values()];
  }

  private take(step: Step, merge: Merge): void {
    if (this.taken.has(step)) return;
    this.taken.set(step, merge);
    this.proven.add(merge);
  }

  private commitsOf({ commits }: Merge): RecentCommit[] {
    return commits.flatMap((hash) => this.commits.get(hash) ?? []);
  }

  private pathsOf(merge: Merge): Set<string> {
    const paths = this.paths.get(merge) ?? pathsOf(...this.commitsOf(merge));
    this.paths.set(merge, paths);
    return paths;
  }

  private shared({ files }: Trail, merge: Merge): number {
    return sharedCount(files, this.pathsOf(merge));
  }

  /** Whether at least half of the smaller change is in the other. Of a very large merge, only some paths are known. */
  private overlaps(trail: Trail, merge: Merge): boolean {
    const [shared, { size }] = [this.shared(trail, merge), this.pathsOf(merge)];
    return shared > 0 && (shared * 2 >= Math.min(trail.files.size, size) || size >= MAX_EPISODE_FILES);
  }
}
