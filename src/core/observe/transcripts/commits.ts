import type { CallEvent, ConversationEvent, ConversationSummary } from './conversation';

type Commit = ConversationSummary['commits'][number];

const MAKES_COMMIT = /\bgit(?: +-[Cc] +\S+| +--[\w-]+(?:=\S+)?)* +(commit|cherry-pick|revert|merge|rebase)(?![\w-])/;
/** Git's own report: `[main 1a2b3c4] Subject`, also with `(root-commit)` or `detached HEAD`. */
const REPORT = /^\[([^\]\n]{1,200}) ([0-9a-f]{7,64})\] (.*)$/gm;
const REFUSED = /nothing (?:added )?to commit|no changes added|^(?:fatal|error): |hook.{0,40}fail|not found/im;
const MESSAGE =
  /\s(?:-[a-z]*m|--message)[ =]?(?:"\$\(cat <<-? ?['"]?\w+['"]?\n\s*(.+)|"((?:\\.|[^"\\\n])+)|'([^'\n]+)|([^\s"'$;&|]+))|\s-F ?- .*<<.*\n\s*(.+)/;
const OPENS_PULL_REQUEST = /\b(?:gh pr|glab mr) (?:create|new)\b/;
/** The address stands alone on its line, unlike those that a description mentions. */
const PULL_REQUEST = /^\s*https?:\/\/\S+\/(?:pull|merge_requests)\/(\d{1,9})\s*$/gm;

/** The pull requests that a conversation's commands opened, by the address that they printed. */
export function pullRequestsIn(calls: readonly CallEvent[]): NonNullable<ConversationSummary['pullRequests']> {
  return calls
    .filter(({ action, input }) => action === 'shell' && OPENS_PULL_REQUEST.test(input))
    .flatMap(({ at, output }) =>
      [...output.matchAll(PULL_REQUEST)].map(([, number]) => ({ at, number: Number(number) })),
    );
}

/** The commits that a conversation's commands made, from git's output or else from the command. */
export function commitsIn(events: ConversationEvent[]): Commit[] {
  return events.flatMap((event) => (event.type === 'call' && event.action === 'shell' ? commitsBy(event) : []));
}

function commitsBy({ at, input, output, status }: CallEvent): Commit[] {
  const command = MAKES_COMMIT.exec(input);
  if (!command) return [];
  const reported = [...output.matchAll(REPORT)].map(([, place = '', hash, subject]) => ({
    at,
    hash,
    subject,
    branch: /^(\S+)(?: \(.*\))?$/.exec(place)?.[1],
  }));
  if (reported.length > 0) return reported;
  const quoted = /["'`][^\n;&|]*$/.test(
    input.slice(Math.max(0, command.index - 40), command.index).replace(/"[^"]*"|'[^']*'/g, ''),
  );
  if (command[1] !== 'commit' || quoted || status !== 'ok' || REFUSED.test(output) || input.includes('--dry-run'))
    return [];
  const subject = MESSAGE.exec(input.slice(command.index))
    ?.slice(1)
    .find(Boolean)
    ?.replace(/\\(["$`\\])/g, '$1')
    .trim();
  // A quiet commit is often followed by `git log --oneline`.
  const logged = subject && output.split('\n').find((line) => line.endsWith(` ${subject}`));
  return [{ at, hash: /^[0-9a-f]{7,64}(?= )/.exec(logged || '')?.[0], subject }];
}
