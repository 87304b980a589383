// The only git that Forge runs with the network, and only when a person asks.
import { execFile } from 'node:child_process';
import { ForgeError, clip, describeCause, hasCode, programToStart, visibleText, type Work } from '../base';
import { runGit } from '../observe';
import { maskSecrets, type Project } from '../store';
import { LOCAL_REFS, REMOTE_REFS, deleteLocalRefs, localRefs, refsIn, withoutLogin, type Remote } from './refs';

const PATIENCE_MS = 300_000;
/** Keys, proxies and helpers come from the user's environment. These variables would point git at another repository. */
const REDIRECTS = /^GIT_(?:DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|NAMESPACE|OBJECT_DIRECTORY|PREFIX)$/i;

/** A fetch must not change what the person's next `git merge FETCH_HEAD` means. */
const FETCH = ['fetch', '--no-write-fetch-head', '--quiet', '--no-tags', '--no-recurse-submodules', '--no-auto-gc'];
/** A project's `pre-push` hook checks code, and there is none in this push. The server's own rules still apply. */
const PUSH = ['push', '--porcelain', '--no-verify', '--no-follow-tags', '--no-recurse-submodules'];

/** Brings the local refs into line with the remote's. Gives why, for each member whose ref could not be had. */
export async function fetchRefs(project: Project, remote: Remote, work: Work): Promise<Map<string, string>> {
  const fetch = (members: string): Promise<string> =>
    talk(
      project,
      remote,
      [...FETCH, '--refmap=', '--prune', '--', remote.name, `+${REMOTE_REFS}${members}:${LOCAL_REFS}${members}`],
      work,
    );
  const failed = new Map<string, string>();
  try {
    await fetch('*');
  } catch (error) {
    if (!hasCode(error, 'git_failed')) throw error;
    // One damaged ref fails the whole fetch. A remote that cannot be reached fails this too.
    const [theirs, ours] = [await remoteRefs(project, remote, work), await localRefs(project)];
    for (const [member, id] of theirs) {
      if (ours.get(member) !== id)
        await fetch(member).catch((cause: unknown) => failed.set(member, describeCause(cause)));
    }
    work.signal?.throwIfAborted();
    await deleteLocalRefs(
      project,
      [...ours.keys()].filter((member) => !theirs.has(member)),
    );
  }
  return failed;
}

export async function remoteRefs(project: Project, remote: Remote, work: Work): Promise<Map<string, string>> {
  return refsIn(await talk(project, remote, ['ls-remote', '--', remote.name, `${REMOTE_REFS}*`], work), REMOTE_REFS);
}

interface Push {
  member: string;
  /** Text by name: all that the ref is to hold. */
  files: ReadonlyMap<string, string>;
  /** The commit that the remote is known to hold. If it holds another, nothing is sent. */
  base?: string;
  /** The base stays as history, so that only what is new travels. */
  keepsHistory: boolean;
}

export async function pushFindings(project: Project, remote: Remote, push: Push, work: Work): Promise<void> {
  const { member, base } = push;
  const commit = await writeCommit(project, push);
  const force = base ? `--force-with-lease=${REMOTE_REFS}${member}:${base}` : '--force';
  try {
    await talk(project, remote, [...PUSH, force, '--', remote.name, `${commit}:${REMOTE_REFS}${member}`], work);
  } catch (error) {
    if (!hasCode(error, 'changed_since_shown')) throw error;
    await deleteLocalRefs(project, [member]);
    throw error;
  }
  await runGit(project, ['update-ref', `${LOCAL_REFS}${member}`, commit]);
}

export async function deleteRemoteRefs(project: Project, remote: Remote, members: string[], work: Work): Promise<void> {
  if (members.length > 0)
    await talk(project, remote, [...PUSH, '--', remote.name, ...members.map((each) => `:${REMOTE_REFS}${each}`)], work);
}

/** The commit names nobody, and has only a day for its time. No ref, index or file of the checkout changes. */
async function writeCommit(project: Project, { files, base, keepsHistory }: Push): Promise<string> {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const midnight = Math.floor(project.now().getTime() / 86_400_000) * 86_400;
  const scratch = 'refs/forge/outgoing';
  const input = [
    `commit ${scratch}\nmark :1\ncommitter Forge <forge@invalid> ${midnight} +0000\n${data('Forge findings')}`,
    base && keepsHistory ? `from ${base}\ndeleteall\n` : '',
    ...[...files].map(([name, text]) => `M 100644 inline ${name}\n${data(text)}`),
    // A branch that is reset to nothing is never written.
    `\nget-mark :1\nreset ${scratch}\n\n`,
  ];
  return (await runGit(project, ['fast-import', '--quiet'], { input: input.join('') })).trim();
}

function talk(project: Project, remote: Remote, args: string[], { signal }: Work): Promise<string> {
  const env = Object.fromEntries(Object.entries(project.env).filter(([name]) => !REDIRECTS.test(name)));
  const options = { cwd: project.root, env: { ...env, LC_ALL: 'C' }, signal, timeout: PATIENCE_MS, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile(programToStart(project.gitPath, project.env) ?? '', args, options, (error, stdout, stderr) => {
      if (signal?.aborted) reject(signal.reason);
      else if (error)
        reject(
          explain(remote, args[0] === 'push', error.killed ? 'it did not answer in time' : `${stdout}\n${stderr}`),
        );
      else resolve(stdout);
    }).stdin?.end();
  });
}

function explain({ name }: Remote, isPush: boolean, output: string): ForgeError {
  if (/\(stale info\)/.test(output)) {
    const message = `Your findings on ${name} are not those that you last shared from here, so nothing was sent. Share again to see all that would go.`;
    return new ForgeError('changed_since_shown', message);
  }
  // The server's words come first, and git's advice after its own first complaint.
  const lines = output
    .split(/[\r\n]+/)
    .map((line) => line.replace(/^(?:remote: )?(?:(?:fatal|error): )?|^!\t\S+\t/i, '').trim());
  const reasons = lines.filter(
    (line) => line && !/^(?:To |Done$|failed to push|Please make sure|and the repository|hint:)/.test(line),
  );
  const said = `Git says: ${clip(maskSecrets(withoutLogin(visibleText(reasons.slice(0, 3).join('; ')))), 300)}`;
  if (/\[(?:remote )?rejected\]/.test(output))
    return new ForgeError(
      'refused',
      `${name} refused the change, and nothing was lost. It must accept refs under ${REMOTE_REFS}. ${said}`,
    );
  return new ForgeError(
    'git_failed',
    `Could not ${isPush ? 'push to' : 'fetch from'} ${name}, and nothing was lost. ${said}`,
  );
}
