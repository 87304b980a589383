import { isoTime } from '../../git/commit';
import type { ConversationSummary } from '../../transcripts/conversation';
import { toSeconds, type Assignment, type Held } from '../assignment';

/** Something that an episode did on a branch: a commit, opening a pull request, or else just taking place. */
export interface Step {
  /** In seconds. */
  at: number;
  /** Empty when it is not known. */
  branch: string;
  subject?: string;
  /** The commit, if Forge ever saw it in this clone. */
  commit?: Held;
  pullRequest?: number;
}

/** What one of the user's episodes left behind that can lead to a merge. */
export interface Trail {
  entry: Assignment;
  steps: Step[];
  /** The paths that it edited or committed. */
  files: Set<string>;
}

/** `merging` are the commits that are themselves merges or squashes, and so no step of the work. */
export function trailOf(
  entry: Assignment,
  conversation: ConversationSummary | undefined,
  merging: ReadonlySet<string>,
): Trail {
  const isWork = ({ hash, merged }: Held): boolean => !merged && !merging.has(hash);
  const commits = entry.commits.filter(isWork);
  const made = conversation?.commits ?? [];
  const branchAt = (at: string): string => (conversation ? checkedOut(conversation, at) : entry.branch);
  const steps: Step[] = commits.map((commit) => {
    const { authoredAt: at, subject, hash } = commit;
    const call = made.find((each) => each.subject === subject || (each.hash && hash.startsWith(each.hash)));
    return { at, subject, commit, branch: call?.branch ?? (branchAt(isoTime(at)) || commit.branch) };
  });
  for (const { at, subject, branch = branchAt(at) } of made) {
    const isKnown = [...entry.commits, ...steps].some((each) => each.subject === subject);
    if (!isKnown) steps.push({ at: toSeconds(at), subject, branch });
  }
  for (const { at, number } of conversation?.pullRequests ?? []) {
    // A client that records only the branch it started on is corrected by what git printed.
    const branch =
      (conversation?.branches ? undefined : made.findLast((each) => each.at <= at)?.branch) ?? branchAt(at);
    steps.push({ at: toSeconds(at), pullRequest: number, branch });
  }
  if (conversation && steps.length === 0) {
    const middle = (toSeconds(conversation.startedAt) + toSeconds(conversation.endedAt)) / 2;
    steps.push({ at: middle, branch: branchAt(isoTime(middle)) });
  }
  const committed = commits.flatMap(({ files }) => files.map(([path]) => path));
  return { entry, steps, files: new Set([...(conversation?.changedFiles ?? []), ...committed]) };
}

function checkedOut({ branches, branch = '' }: ConversationSummary, time: string): string {
  return (branches?.findLast(({ at }) => at <= time) ?? branches?.[0])?.name ?? branch;
}

/** Forge does not look further back from a merge than this for work that only a name, a subject or a file ties to it. */
const REACH_SECONDS = 30 * 86_400;

/** Whether something done at `at` can be part of a merge. Git's clock and an agent's differ a little. */
export function leadsUpTo(at: number, merge: { at: number }): boolean {
  return at <= merge.at + 5 && at >= merge.at - REACH_SECONDS;
}
