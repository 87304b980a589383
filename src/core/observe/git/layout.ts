import { join } from 'node:path';
import { readText, type Work } from '../../base';
import type { Project, Repository } from '../../store';
import { isCheckpointRef } from './checkpoint-refs';
import { linkedWorktrees } from './fingerprint';
import { runGit } from './run';

export interface Tip {
  hash: string;
  /** Empty for a detached HEAD. */
  branch: string;
}

/** What a repository looks like from any of its worktrees. */
export interface Layout {
  /** The default branch first, then the other local branches by name, then detached HEADs. No checkpoint branch. */
  tips: Tip[];
  /** The name of each worktree's HEAD that has a commit, as any worktree can spell it. */
  heads: string[];
  /** When each tag was made, in seconds. */
  tagTimes: number[];
  hasStash: boolean;
  /** The user's address, in lower case. */
  email: string;
  /** The commits at which a shallow clone is cut off. */
  shallow: string[];
  /** What a partial clone leaves on the server. */
  missing: 'nothing' | 'contents' | 'trees';
}

export const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];
const REMOTE_HEAD = 'refs/remotes/origin/HEAD';

export async function readLayout(project: Project, { commonDir }: Repository, { signal }: Work): Promise<Layout> {
  const headNames = ['main-worktree/HEAD', ...linkedWorktrees(commonDir).map((name) => `worktrees/${name}/HEAD`)];
  // Only tags are asked for a date. That needs the object, and one branch that lacks it would end the whole listing.
  const format = '--format=%(refname) %(objectname) %(symref)';
  const settings = String.raw`^(user\.email|extensions\.partialclone|remote\..*\.(promisor|partialclonefilter))$`;
  const [refList, tagList, headList, config] = await Promise.all([
    runGit(project, ['for-each-ref', format, 'refs/heads', 'refs/stash', REMOTE_HEAD], { signal }),
    runGit(project, ['for-each-ref', '--format=%(creatordate:unix)', 'refs/tags'], { signal }),
    runGit(project, ['cat-file', '--batch-check=%(objectname)'], { signal, input: `${headNames.join('\n')}\n` }),
    runGit(project, ['config', '--get-regexp', settings], { signal, answers: [1] }),
  ]);
  const refs = refList.split('\n').map((line) => {
    const [name = '', hash = '', target = ''] = line.split(' ');
    return { name, hash, target };
  });
  const branches = refs
    .filter(({ name }) => name.startsWith('refs/heads/') && !isCheckpointRef(name))
    .map(({ name, hash }) => ({ hash, branch: name.slice('refs/heads/'.length) }));
  const remoteDefault = refs.find(({ name }) => name === REMOTE_HEAD)?.target.slice('refs/remotes/origin/'.length);
  const main = [remoteDefault, ...USUAL_DEFAULTS].flatMap((name) =>
    branches.filter(({ branch }) => branch === name),
  )[0];
  const heads = headList
    .split('\n')
    .map((hash, index) => ({ hash, name: headNames[index] ?? '' }))
    .filter(({ hash }) => /^[0-9a-f]+$/.test(hash));
  const detached = heads.filter(
    ({ hash }) => !refs.some((ref) => ref.name.startsWith('refs/heads/') && ref.hash === hash),
  );

  return {
    tips: [
      ...(main ? [main] : []),
      ...branches.filter((tip) => tip !== main),
      ...detached.map(({ hash }) => ({ hash, branch: '' })),
    ],
    heads: heads.map(({ name }) => name),
    tagTimes: tagList
      .split('\n')
      .map(Number)
      .filter((time) => time > 0),
    hasStash: refs.some(({ name }) => name === 'refs/stash'),
    email: [...config.matchAll(/^user\.email (.*)$/gm)].at(-1)?.[1]?.toLowerCase() ?? '',
    shallow: readText(join(commonDir, 'shallow'))?.match(/\w+/g) ?? [],
    missing: missingFrom(config),
  };
}

function missingFrom(config: string): Layout['missing'] {
  if (/\.partialclonefilter .*tree:/.test(config)) return 'trees';
  return /^extensions\.partialclone |\.promisor true$/m.test(config) ? 'contents' : 'nothing';
}
