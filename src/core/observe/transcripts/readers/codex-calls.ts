import * as z from 'zod';
import type { Outcome, Recorder } from '../recorder';
import { outcomeOf, unescaped } from './codex-output';
import { Amount, Flag, RequiredText, Text, fieldsOf, stringOf, textOf, type Fields } from './reader';
import { commandLine, describeCall } from './tools';

export const CallState = z.object({
  /** The call that started each command that is still running, by Codex's id for the process. */
  running: z.record(z.string(), z.string()).default({}),
  /** The process that each unanswered poll asks about, by the poll's call id. */
  polls: z.record(z.string(), z.string()).default({}),
  /** Calls whose result has not come yet. */
  open: z.array(z.string()).default([]),
  /** An unfinished script, which stands for its commands unless they are reported one by one. */
  script: z.string().optional(),
  /** The parent's call that made this subagent has been answered, so what follows is the subagent's own. */
  spawned: z.boolean().default(false),
});

const Start = z.compile(z.object({ call_id: z.string(), name: z.string().default('local_shell') }));
const End = z.compile(z.object({ call_id: Text, id: Text, cwd: Text, exit_code: Amount, status: Text, success: Flag }));

const SCRIPT_COMMAND = /\b(?:cmd|command)"?\s*:\s*(["'`])((?:\\[^]|(?!\1)[^\\]){1,4000})\1/g;
const MAX_OPEN = 200;

/** Pairs a rollout's calls with their results, and joins each poll to the command that it asks about. */
export class CodexCalls {
  constructor(
    private readonly recorder: Recorder,
    private readonly state: z.infer<typeof CallState>,
  ) {}

  awaitsOutput(callId: string): boolean {
    return this.state.open.includes(callId);
  }

  /** Gives whether the item was a call or a result. */
  readItem(item: Fields): boolean {
    if (item.type === 'function_call' || item.type === 'custom_tool_call' || item.type === 'local_shell_call')
      this.start(item);
    else if (stringOf(item.type)?.endsWith('_call_output')) this.finish(RequiredText.parse(item.call_id), item.output);
    else if (item.type === 'web_search_call') this.webSearch(fieldsOf(item.action));
    else return false;
    return true;
  }

  /** Reads the event that ends a command or a patch, in its older and its paginated spelling. */
  readEnd(event: Fields): void {
    const isCommand = event.type === 'exec_command_end' || event.type === 'CommandExecution';
    if (!isCommand && !/^(?:patch_apply_end|FileChange|McpToolCall)$/.test(stringOf(event.type) ?? '')) return;
    const { call_id: callId, id = callId, cwd, exit_code: exitCode, status, success } = End.parse(event);
    if (id === undefined || id in this.state.polls) return;
    const command = commandLine(event.command);
    if (event.source === 'user_shell') return void this.recorder.prompt(`!${command}`, 'command');
    if (event.source === 'unified_exec_interaction') return;
    if (!this.recorder.find(id)) {
      if (this.state.script) this.recorder.retract([this.state.script]);
      if (isCommand) this.recorder.call(id, describeCall('exec_command', { cmd: command, cwd }));
      else if (event.type === 'McpToolCall')
        this.recorder.call(id, describeCall(`mcp__${textOf(event.server)}__${textOf(event.tool)}`, event.arguments));
      else this.recorder.call(id, { tool: 'apply_patch', action: 'edit', paths: Object.keys(fieldsOf(event.changes)) });
    }
    const failed = exitCode === undefined ? status === 'failed' || success === false : exitCode !== 0;
    const outcome: Outcome = { status: status === 'declined' ? 'rejected' : failed ? 'failed' : 'ok', exitCode };
    const call = this.recorder.find(id);
    const output = textOf(event.aggregated_output) || `${textOf(event.stdout)}\n${textOf(event.stderr)}`.trim();
    if (call && output && !this.awaitsOutput(id)) {
      // This is the whole output, so it replaces what polls have brought, and later polls add nothing.
      call.output = '';
      outcome.output = output;
      for (const [process, starter] of Object.entries(this.state.running))
        if (starter === id) delete this.state.running[process];
    }
    this.recorder.settle(id, outcome);
  }

  private start(item: Fields): void {
    const { call_id: id, name } = Start.parse(item);
    const input = item.arguments ?? item.input ?? item.action;
    if (name === 'write_stdin') {
      const { session_id: process, chars } = fieldsOf(input);
      const key = typeof process === 'number' ? String(process) : textOf(process).replace(/\D/g, '');
      this.state.polls[id] = key;
      const stopped = chars === '\x03' && this.state.running[key];
      if (stopped) this.recorder.settle(stopped, { status: 'cancelled' });
      return;
    }
    if (this.state.open.push(id) > MAX_OPEN) this.state.open.shift();
    if (name !== 'exec' || typeof input !== 'string') return this.recorder.call(id, describeCall(name, input));
    this.state.script = id;
    const commands = [...input.matchAll(SCRIPT_COMMAND)].map((match) => unescaped(match[2] ?? ''));
    if (input.includes('*** Begin Patch'))
      this.recorder.call(id, { ...describeCall('apply_patch', unescaped(input)), tool: name });
    else
      this.recorder.call(
        id,
        commands.length > 0
          ? { tool: name, action: 'shell', input: commands.join('\n') }
          : { tool: name, action: 'other', input },
      );
  }

  private finish(id: string, output: unknown): void {
    const { running, polls } = this.state;
    const outcome = outcomeOf(output);
    const { process } = outcome;
    const polled = Object.hasOwn(polls, id) ? polls[id] : undefined;
    if (polled !== undefined) {
      delete polls[id];
      const starter = running[polled];
      if (outcome.output?.includes('stdin is closed')) {
        this.recorder.call(id, { tool: 'write_stdin', action: 'other', input: '' });
        return this.recorder.settle(id, { status: 'denied', output: outcome.output });
      }
      // A poll that fails by itself says nothing about the command.
      if (!starter || (process === undefined && outcome.exitCode === undefined)) return;
      if (process === undefined) delete running[polled];
      const known = this.recorder.find(starter)?.status ?? 'unknown';
      return this.recorder.settle(starter, known === 'unknown' ? outcome : { ...outcome, status: known });
    }
    if (outcome.output?.startsWith('You are the newly spawned agent')) this.state.spawned = true;
    if (!this.awaitsOutput(id)) return;
    this.state.open.splice(this.state.open.lastIndexOf(id), 1);
    if (this.state.script === id) this.state.script = undefined;
    if (process !== undefined) running[process] = id;
    const call = this.recorder.find(id);
    if (call?.tool === 'request_user_input') this.recorder.prompt(answersIn(outcome.output), 'answer');
    // An end event that came first knows better than an output which does not say how the call went.
    const unsure = outcome.exitCode === undefined && (outcome.status === 'ok' || outcome.status === 'unknown');
    this.recorder.settle(
      id,
      call && unsure && call.status !== 'unknown' ? { ...outcome, status: call.status } : outcome,
    );
  }

  private webSearch(action: Fields): void {
    const id = `search-${textOf(action.query ?? action.url)}`;
    this.recorder.call(id, describeCall('web_search', action));
    this.recorder.settle(id, { status: 'ok' });
  }
}

function answersIn(output: string | undefined): string {
  return Object.values(fieldsOf(fieldsOf(output).answers))
    .map((answer) => textOf(fieldsOf(answer).answers))
    .join('\n');
}
