import { groupBy } from '../../base';
import type { RecentCommit } from '../git/activity';
import { isoTime } from '../git/commit';
import type { ConversationSummary } from '../transcripts/conversation';
import { PAUSE_SECONDS, toSeconds } from './assignment';

/** A call is dated when it starts or ends, and the checks that run around its commit can take minutes. */
const CALL_SECONDS = 600;
/** Without a hash or a subject to go by, only a commit this close to the call is taken for its own. */
const BLIND_CALL_SECONDS = 60;
const SHORTEST_HASH = 7;

/** The conversation whose own command made each commit, by commit hash. */
export function commitsMadeIn(
  conversations: readonly ConversationSummary[],
  commits: readonly RecentCommit[],
): Map<string, string> {
  const byPrefix = groupBy(commits, ({ hash }) => hash.slice(0, SHORTEST_HASH));
  const bySubject = groupBy(commits, ({ subject }) => subject);
  const own = commits.filter((commit) => commit.own);
  const calls = conversations.flatMap(({ id, fromGit, commits: made }) =>
    made.map((call) => ({ ...call, id, fromGit })),
  );
  const makers = new Map<string, string>();
  const unmatched = calls.filter(({ id, hash }) => {
    const commit = hash && byPrefix.get(hash.slice(0, SHORTEST_HASH))?.find((each) => each.hash.startsWith(hash));
    if (commit && !makers.has(commit.hash)) makers.set(commit.hash, id);
    return !commit;
  });
  // A rebase changes the hash that git printed, but neither the subject nor the author's date.
  for (const { id, at, hash, subject, fromGit } of unmatched) {
    const distance = (commit: RecentCommit): number => Math.abs(commit.authoredAt - toSeconds(at));
    const nearest = (candidates: readonly RecentCommit[], limit: number): RecentCommit | undefined =>
      candidates
        .filter((each) => !makers.has(each.hash) && distance(each) <= limit)
        .sort((left, right) => distance(left) - distance(right))[0];
    const commit = subject
      ? nearest(bySubject.get(subject) ?? [], CALL_SECONDS)
      : nearest(hash || fromGit ? [] : own, BLIND_CALL_SECONDS);
    if (commit) makers.set(commit.hash, id);
  }
  return makers;
}

/** The conversation whose edits the user committed or discarded themselves: during it or soon after, and mostly its files. */
export function conversationBehind(
  conversations: readonly ConversationSummary[],
  seconds: number,
  paths: readonly string[],
): ConversationSummary | undefined {
  let best: { conversation: ConversationSummary; shared: number } | undefined;
  const [latestStart, earliestEnd] = [isoTime(seconds + 1), isoTime(seconds - PAUSE_SECONDS)];
  for (const conversation of conversations) {
    if (conversation.fromGit || conversation.startedAt >= latestStart || conversation.endedAt < earliestEnd) continue;
    const shared = paths.filter((path) => conversation.changedFiles.includes(path)).length;
    const enough = shared > 0 && shared * 2 >= Math.min(paths.length, conversation.changedFiles.length);
    if (enough && shared >= (best?.shared ?? 0)) best = { conversation, shared };
  }
  return best?.conversation;
}
