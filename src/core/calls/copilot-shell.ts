// Copilot CLI's shell tool succeeds whenever the shell ran. How the command went is in a note after its output.

const EXITED = /<(?:exited|[^<>\n]{1,80} (?:completed|exited)) with exit code (-?\d{1,10})>\s*$/;
const STILL_RUNNING = /<command (?:with|started)[^<>\n]*?(?:shellId|id): ([\w-]+)/;

export interface ShellOutcome {
  status: 'ok' | 'failed' | 'cancelled' | 'unknown';
  exitCode?: number;
  output: string;
}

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
