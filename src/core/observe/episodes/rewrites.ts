import { groupBy } from '../../base';
import { authorship, type Activity, type RecentCommit } from '../git/activity';
import type { Assignment, Held } from './assignment';

/** Points each entry's commits at what they have become after an amend or a rebase, or marks them as gone. */
export function followRewrites(entries: readonly Assignment[], activity: Activity): void {
  const live = new Map(activity.commits.map((commit) => [commit.hash, commit]));
  const taken = new Set(entries.flatMap((entry) => entry.commits.map(({ hash }) => hash)));
  const byAuthorship = groupBy(activity.commits, authorship);
  const amendedTo = new Map(activity.moves.filter(({ kind }) => kind === 'amend').map((move) => [move.from, move]));

  const copyOf = (held: Held): RecentCommit | undefined => {
    const candidates = [...(byAuthorship.get(authorship(held)) ?? [])];
    // `--reset-author` leaves nothing in common with the old commit, but the reflog links the two.
    const seen = new Set<string>();
    for (let move = amendedTo.get(held.hash); move && !seen.has(move.hash); move = amendedTo.get(move.hash)) {
      seen.add(move.hash);
      candidates.push(...(byAuthorship.get(authorship(move)) ?? []));
    }
    const free = candidates.filter(({ hash }) => !taken.has(hash));
    return (
      free.find(({ hash }) => seen.has(hash)) ??
      free.find(({ subject }) => subject === held.subject) ??
      free.find((commit) => commit.files.some(([path]) => held.files.some(([other]) => other === path)))
    );
  };

  for (const entry of entries) {
    entry.commits = entry.commits.map((held) => {
      const now = live.get(held.hash) ?? copyOf(held);
      if (!now) return held.committedAt >= activity.completeSince ? { ...held, gone: true } : held;
      taken.add(now.hash);
      return { ...now, own: now.own || held.own };
    });
  }
}

/** The commits of an entry whose work is lost: they are gone, and no squash carried their content on. */
export function discardedCommits({ commits }: Assignment, liveVersions: ReadonlySet<string>): Held[] {
  const gone = commits.filter((commit) => commit.gone && !commit.merged);
  const lastVersions = new Map(gone.flatMap(({ files }) => files));
  return gone.filter(
    ({ files }) => !files.some(([path]) => liveVersions.has(versionKey([path, lastVersions.get(path) ?? '']))),
  );
}

export function versionKey([path, blob]: readonly [string, string]): string {
  return `${blob} ${path}`;
}
