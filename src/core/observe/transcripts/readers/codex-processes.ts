import type { Recorder } from '../recorder';
import type { Result } from './codex-output';
import { fieldsOf, textOf } from './reader';

/** Follows the commands that outlive the call which started them. */
export class CodexProcesses {
  constructor(
    private readonly recorder: Recorder,
    /** The call that started each command that is still running, by Codex's id for the process. */
    private readonly running: Record<string, string>,
  ) {}

  starterOf(process: string | undefined): string | undefined {
    return process !== undefined && Object.hasOwn(this.running, process) ? this.running[process] : undefined;
  }

  isRunning(callId: string): boolean {
    return Object.values(this.running).includes(callId);
  }

  /** The call that a poll is about when its script computes the id: the one that its result names, or the only one. */
  polled(process: string | undefined): string | undefined {
    const [only, other] = Object.values(this.running);
    return this.starterOf(process) ?? (other === undefined ? only : undefined);
  }

  /** Gives the process that a `write_stdin` asks about, which is empty when its arguments do not say. */
  poll(input: unknown): string {
    const { session_id: id, chars } = fieldsOf(input);
    const process = typeof id === 'number' ? String(id) : textOf(id).replace(/\D/g, '');
    const stopped = chars === '\x03' && this.starterOf(process);
    if (stopped) this.recorder.settle(stopped, { status: 'cancelled' });
    return process;
  }

  /** Adds what a command printed, or how it ended. One that was stopped stays so, whatever code it exits with. */
  report(callId: string, result: Result): void {
    if (result.process !== undefined) this.running[result.process] = callId;
    else if (result.exitCode !== undefined) this.forget(callId);
    const wasStopped = this.recorder.find(callId)?.status === 'cancelled';
    this.recorder.settle(callId, wasStopped ? { ...result, status: 'cancelled' } : result);
  }

  /** Gives whether a poll was refused for writing to a closed input, which is the agent's mistake and no command's. */
  refusedInput(pollId: string, { output }: Result): boolean {
    if (!output?.includes('stdin is closed')) return false;
    this.recorder.call(pollId, { tool: 'write_stdin', action: 'other', input: '' });
    this.recorder.settle(pollId, { status: 'denied', output });
    return true;
  }

  /** Later polls of this call's command add nothing. */
  forget(callId: string): void {
    for (const [process, starter] of Object.entries(this.running)) if (starter === callId) delete this.running[process];
  }
}
