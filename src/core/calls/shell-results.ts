// Some agents' shell tools succeed whenever the shell ran, and word how the command went. Hooks and transcripts get that text.

const EXITED = /<(?:exited|[^<>\n]{1,80} (?:completed|exited)) with exit code (-?\d{1,10})>\s*$/;
const STILL_RUNNING = /<command (?:with|started)[^<>\n]*?(?:shellId|id): ([\w-]+)/;
const UNTRUSTED_TAG = /^<\/?untrusted_context(?: [^>\n]*)?>$\n?/gm;
const LABELS =
  /^(?:(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*\n?|(?:Output|Stdout|Stderr|Error): (?:\((?:none|empty)\)\n?)?)/gm;

interface ShellOutcome {
  status: 'ok' | 'failed' | 'cancelled' | 'unknown';
  exitCode?: number;
  output: string;
}

/** Copilot CLI puts a note after the output. */
export function copilotShellOutcome(text: string): ShellOutcome {
  const start = Math.max(0, text.lastIndexOf('<'));
  const note = text.slice(start);
  const output = text.slice(0, start);
  const code = EXITED.exec(note)?.[1];
  if (code !== undefined) return { status: code === '0' ? 'ok' : 'failed', exitCode: Number(code), output };
  if (/^<command .* stopped>/.test(note)) return { status: 'cancelled', output };
  return STILL_RUNNING.test(note) ? { status: 'unknown', output } : { status: 'ok', output: text };
}

/** The id of the shell in which the command goes on. */
export function copilotRunningShell(text: string): string {
  return STILL_RUNNING.exec(text)?.[1] ?? '';
}

/** VS Code's own agent adds a line for a command that failed. */
export function copilotChatExitCode(text: string): number | undefined {
  const code = /^Command exited with code (\d{1,10})/m.exec(text)?.[1];
  return code === undefined ? undefined : Number(code);
}

/** Gemini CLI puts the output among labelled lines. Newer versions leave out an exit code of 0. */
export function geminiShellOutcome(text: string): ShellOutcome {
  const code = [...text.matchAll(/^Exit Code: (-?\d{1,10})$/gm)].at(-1)?.[1];
  return {
    status: Number(code ?? 0) === 0 ? 'ok' : 'failed',
    exitCode: code === undefined ? undefined : Number(code),
    output: text.slice(Math.max(0, text.search(/^(?:Output|Stdout): /m))).replace(LABELS, ''),
  };
}

/** Gemini CLI wraps what a tool returned. */
export function withoutUntrustedTags(text: string): string {
  return text.replace(UNTRUSTED_TAG, '').replaceAll('&lt;/untrusted_context&gt;', '</untrusted_context>').trim();
}
