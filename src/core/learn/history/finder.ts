import { groupBy } from '../../base';
import type { Commit } from '../../observe';
import { withoutNumbers, withoutPrefix, type Citations } from './revert-message';

const PREFIX_DIGITS = 7;
/** A subject that more commits share, such as "update docs", names none of them. */
const MAX_NAMESAKES = 4;

/** Finds the earlier commits that a message names. */
export class CommitFinder {
  private readonly byPrefix: Map<string, Commit[]>;
  private readonly byPullRequest: Map<string | undefined, Commit[]>;
  private readonly bySubject: Map<string, Commit[]>;

  constructor(commits: readonly Commit[]) {
    this.byPrefix = groupBy(commits, ({ hash }) => hash.slice(0, PREFIX_DIGITS));
    this.byPullRequest = groupBy(commits, ({ subject }) => pullRequestOf(subject));
    this.bySubject = groupBy(commits, ({ subject }) => subjectKey(subject));
  }

  withHash(hash: string | undefined): Commit | undefined {
    return hash
      ? this.byPrefix.get(hash.slice(0, PREFIX_DIGITS))?.find((commit) => commit.hash.startsWith(hash))
      : undefined;
  }

  cited({ hashes, pullRequests }: Citations, by: Commit): Commit[] {
    const found = [
      ...hashes.map((hash) => this.withHash(hash)),
      ...pullRequests.map((number) => this.byPullRequest.get(number)?.findLast(({ order }) => order < by.order)),
    ];
    return [...new Set(found)].filter((commit): commit is Commit => commit !== undefined && commit.order < by.order);
  }

  /** The last commit before `by` that has this subject, give or take its prefix and pull request number. */
  titled(subject: string, by: Commit): Commit | undefined {
    const earlier = this.bySubject.get(subjectKey(subject))?.filter(({ order }) => order < by.order) ?? [];
    return earlier.findLast((commit) => commit.subject === subject) ?? earlier.at(-1);
  }

  /** The other commits with this one's subject, when it is particular enough for them to be the same change. */
  namesakes(commit: Commit): Commit[] {
    const key = subjectKey(commit.subject);
    const all = this.bySubject.get(key) ?? [];
    return all.length <= MAX_NAMESAKES && /\S \S/.test(key) ? all.filter((other) => other !== commit) : [];
  }
}

function pullRequestOf(subject: string): string | undefined {
  const match = /\(#(\d+)\)$|^Merge(?:d)? (?:pull request|PR) #?(\d+)/.exec(subject);
  return match?.[1] ?? match?.[2];
}

function subjectKey(subject: string): string {
  return withoutPrefix(withoutNumbers(subject)).toLowerCase().replace(/\.$/, '');
}
