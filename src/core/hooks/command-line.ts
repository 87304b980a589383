// The lines by which agents' settings start the hook. Each ends with 0 whatever became of Forge, since Copilot denies a
// call whose hook fails.

export interface Launcher {
  path: string;
  isWindows: boolean;
}

const PATH = String.raw`(?:[\w/.:@+-]|"(?:[^"\\]|\\.)*"|'[^']*'|\\')+`;
/** As this release and the first one write them. A command that a person built around Forge is theirs. */
const OWN_LINES = [
  String.raw`/bin/sh -c '"\$0" "\$@" 2>/dev/null \|\| echo \{\}' (${PATH}) hook --agent [\w-]+`,
  String.raw`(${PATH}) hook --agent [\w-]+ ; exit 0 ; '& exit 0 '`,
  String.raw`try \{ (${PATH}) hook --agent [\w-]+ \} catch \{\}; exit 0`,
  String.raw`(${PATH}) hook --agent [\w-]+ \|\| true`,
];

export function isHookLine(command: string): boolean {
  return OWN_LINES.some((line) =>
    /\/bin\/forge-reflect(?:\.cmd|')?$/.test(new RegExp(`^${line}$`).exec(command)?.[1] ?? ''),
  );
}

/** The first release's line ends in `|| true`. PowerShell cannot parse it, and Cursor's payload goes to the `true`. */
export function holdsFirstHookLine(ownEntry: object = {}): boolean {
  return JSON.stringify(ownEntry).includes(' || true"');
}

/**
 * Elsewhere than on Windows it is one simple command, because Cursor appends the payload as a here-document, which
 * only a line's last command gets. `{}` is every agent's way to say nothing.
 *
 * On Windows one entry may be run by PowerShell, Git Bash or cmd. The first two stop at the first `exit`. For cmd that
 * is more arguments and the single quotes mean nothing, so it reaches the second.
 */
export function hookLine({ path, isWindows }: Launcher, agent: string): string {
  return isWindows
    ? `${batchCall(path, agent)} ; exit 0 ; '& exit 0 '`
    : `/bin/sh -c '"$0" "$@" 2>/dev/null || echo {}' ${shellWord(path)} hook --agent ${agent}`;
}

/** For an entry that only PowerShell runs. It also keeps quiet when the launcher is gone. */
export function powerShellLine({ path }: Launcher, agent: string): string {
  return `try { ${batchCall(path, agent)} } catch {}; exit 0`;
}

/** Seconds that an agent waits for the hook. PowerShell alone can take several to start. */
export function patience({ isWindows }: Launcher): number {
  return isWindows ? 10 : 3;
}

/**
 * An absolute path as one word of sh, fish, PowerShell and cmd alike. Only the names that need it are quoted: a word
 * that begins with a quotation mark is a string to PowerShell, and no command.
 */
export function shellWord(path: string): string {
  return path.replace(/[^/]+/g, (name) =>
    /^[\w.:@+-]+$/.test(name)
      ? name
      : name.replace(/([$`"!“”„]+)|[^$`"!“”„]+/g, (part, expands) =>
          expands ? `'${part}'` : `"${part.replaceAll('\\', '\\\\')}"`,
        ),
  );
}

function batchCall(path: string, agent: string): string {
  return `${shellWord(`${path.replaceAll('\\', '/')}.cmd`)} hook --agent ${agent}`;
}
