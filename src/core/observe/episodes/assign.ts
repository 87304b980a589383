import { groupBy } from '../../base';
import { authorship, type Activity, type RecentCommit } from '../git/activity';
import { isCheckpointRef } from '../git/checkpoint-refs';
import { changeKey } from '../git/commit';
import type { Discard } from '../git/discards';
import type { ConversationSummary } from '../transcripts/conversation';
import { PAUSE_SECONDS, newAssignment, timesOf, toSeconds, type Assignment } from './assignment';
import { commitsMadeIn, conversationBehind } from './join';
import { followRewrites, versionKey } from './rewrites';

/** Other people's work is background, so only the newest commits of it are kept as episodes. */
const OTHERS_COMMITS = 300;

export interface Observed {
  conversations: readonly ConversationSummary[];
  /** Undefined when git has not been read, which is not the same as every commit being gone. */
  activity: Activity | undefined;
  discards: readonly Discard[];
  /** Episodes that were reflected on. They are kept, and later commits begin a new run. */
  reflected: ReadonlySet<string>;
  /** Episodes of closed sprints, whose runs have ended too. */
  closed: ReadonlySet<string>;
}

/** Gives every conversation an entry, and every new commit, amend, rebase and discard a place in one. */
export function assignToEpisodes(earlier: readonly Assignment[], observed: Observed): Assignment[] {
  const { conversations, activity, reflected } = observed;
  const known = new Set(conversations.map(({ id }) => id));
  const entries = structuredClone(earlier).filter(({ conversationId }) => !conversationId || known.has(conversationId));
  // Earlier releases took checkpoint branches for history. Their commits are not work that has been lost since.
  for (const entry of entries)
    entry.commits = entry.commits.filter(({ branch }) => !isCheckpointRef(`refs/heads/${branch}`));
  const entered = new Set(entries.map(({ conversationId }) => conversationId));
  for (const { id, branch = '' } of conversations) {
    if (!entered.has(id)) entries.push(newAssignment(`conversation ${id}`, { conversationId: id, own: true, branch }));
  }
  const fromGit = new Set(conversations.flatMap(({ id, fromGit }) => (fromGit ? id : [])));
  // A conversation from git is the user's work only when it made a commit of theirs.
  const settleOwners = (): void => {
    for (const entry of entries) {
      if (entry.conversationId) entry.own = !fromGit.has(entry.conversationId) || entry.commits.some(({ own }) => own);
    }
  };
  settleOwners();
  if (!activity) return entries;

  followRewrites(entries, activity);
  const newest = new Set(activity.commits.slice(-OTHERS_COMMITS).map(({ hash }) => hash));
  placeCommits(entries, observed, activity, newest);
  settleOwners();
  placeMoves(entries, activity);
  placeDiscards(entries, observed);
  return entries.filter((entry) => {
    if (entry.conversationId) return true;
    if (entry.commits.length + entry.discards.length === 0) return false;
    return entry.own || reflected.has(entry.id) || entry.commits.some(({ hash }) => newest.has(hash));
  });
}

function placeCommits(
  entries: Assignment[],
  observed: Observed,
  activity: Activity,
  newest: ReadonlySet<string>,
): void {
  const { conversations, reflected, closed } = observed;
  const makers = commitsMadeIn(conversations, activity.commits);
  const ofConversation = new Map(
    entries.flatMap((entry) => (entry.conversationId ? [[entry.conversationId, entry]] : [])),
  );
  const holders = new Map(entries.flatMap((entry) => entry.commits.map(({ hash }) => [hash, entry])));
  const versions = new Map(
    entries.flatMap((entry) =>
      entry.commits.flatMap((held) => held.files.map((file) => [versionKey(file), { entry, held }])),
    ),
  );
  const runs = entries.filter(({ id, conversationId }) => !conversationId && !reflected.has(id) && !closed.has(id));
  const ids = new Set(entries.map(({ id }) => id));

  /** A squash repeats the content of commits that are gone, or are on the branch that it came from. */
  const squashed = ({ files, branch, undo }: RecentCommit): Assignment | undefined => {
    const sources = files.flatMap((file) => (file[1] && versions.get(versionKey(file))) || []);
    const moved = sources.filter(({ held }) => held.gone || held.branch !== branch);
    return undo !== 'reverts' && moved.length * 2 > files.length ? moved[0]?.entry : undefined;
  };
  const continued = (commit: RecentCommit): Assignment | undefined =>
    runs.findLast((run) => {
      const last = run.commits.at(-1);
      if (!last || last.author !== commit.author || Math.abs(commit.authoredAt - last.authoredAt) > PAUSE_SECONDS)
        return false;
      const closedBetween = activity.closings.some(({ at }) => at >= last.committedAt && at < commit.committedAt);
      return last.branch === commit.branch && !closedBetween;
    });
  const begin = (commit: RecentCommit): Assignment => {
    const fields = { own: commit.own, branch: commit.branch };
    const first = newAssignment(changeKey(commit), fields);
    const run = ids.has(first.id) ? newAssignment(commit.hash, fields) : first;
    ids.add(run.id);
    entries.push(run);
    runs.push(run);
    return run;
  };
  const homeOf = (commit: RecentCommit): Assignment | undefined => {
    const holder = holders.get(commit.hash);
    if (holder && (holder.conversationId || reflected.has(holder.id))) return holder;
    // A transcript can be read after its commit was, so a run gives up what a conversation turns out to have made.
    const edited = commit.own
      ? conversationBehind(
          conversations,
          commit.authoredAt,
          commit.files.map(([path]) => path),
        )
      : undefined;
    const home = ofConversation.get(makers.get(commit.hash) ?? edited?.id ?? '') ?? holder;
    if (home) return home;
    if (!commit.own)
      return newest.has(commit.hash) && !commit.merged ? (continued(commit) ?? begin(commit)) : undefined;
    const source = commit.merged ? holders.get(commit.merged) : squashed(commit);
    return (source?.own ? source : undefined) ?? continued(commit) ?? begin(commit);
  };

  for (const commit of activity.commits) {
    const [holder, home] = [holders.get(commit.hash), homeOf(commit)];
    if (!home || home === holder) continue;
    if (holder) holder.commits = holder.commits.filter(({ hash }) => hash !== commit.hash);
    home.commits.push(commit);
    home.branch ||= commit.branch;
    holders.set(commit.hash, home);
  }
  const order = new Map(activity.commits.map(({ hash }, index) => [hash, index]));
  for (const { commits } of entries) {
    commits.sort(
      (left, right) =>
        left.authoredAt - right.authoredAt || (order.get(left.hash) ?? -1) - (order.get(right.hash) ?? -1),
    );
  }
}

function placeMoves(entries: readonly Assignment[], { moves }: Activity): void {
  const placed = new Set(entries.flatMap((entry) => entry.moves.map(({ kind, hash }) => kind + hash)));
  const held = entries.flatMap((entry) => entry.commits.map((commit) => ({ entry, commit })));
  const byAuthorship = groupBy(held, ({ commit }) => authorship(commit));
  for (const { kind, hash, ...move } of moves) {
    if (kind === 'commit' || placed.has(kind + hash)) continue;
    const copies = byAuthorship.get(authorship(move)) ?? [];
    (copies.find(({ commit }) => commit.hash === hash) ?? copies.at(-1))?.entry.moves.push({ kind, hash });
    placed.add(kind + hash);
  }
}

function placeDiscards(entries: Assignment[], { conversations, discards, reflected, closed }: Observed): void {
  const keyOf = ({ at, what, files }: Discard): string => [at, what, ...files].join('\0');
  const placed = new Set(entries.flatMap((entry) => entry.discards.map(keyOf)));
  for (const discard of discards) {
    if (placed.has(keyOf(discard))) continue;
    const seconds = toSeconds(discard.at);
    const conversation = conversationBehind(conversations, seconds, discard.files);
    const isCurrentRun = (entry: Assignment): boolean =>
      entry.own &&
      !entry.conversationId &&
      !reflected.has(entry.id) &&
      !closed.has(entry.id) &&
      entry.branch === discard.branch &&
      timesOf(entry).some((time) => Math.abs(seconds - time) <= PAUSE_SECONDS);
    let home = entries.findLast(conversation ? (entry) => entry.conversationId === conversation.id : isCurrentRun);
    if (!home) entries.push((home = newAssignment(keyOf(discard), { own: true, branch: discard.branch })));
    home.discards.push(discard);
    placed.add(keyOf(discard));
  }
}
