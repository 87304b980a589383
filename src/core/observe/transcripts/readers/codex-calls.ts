import * as z from 'zod';
import { commandLine } from '../../../calls';
import type { RecordedCall, Recorder } from '../recorder';
import { answersInResult } from './codex-answers';
import { outcomeOf, type Result } from './codex-output';
import { CodexProcesses } from './codex-processes';
import { CodexScripts, ScriptState } from './codex-scripts';
import { optionsOf } from './questions';
import { Amount, Flag, RequiredText, Text, fieldsOf, stringOf, textOf, type Fields } from './reader';
import { describeCall } from './tools';

export const CallState = z.object({
  /** The call that started each command that is still running, by Codex's id for the process. */
  running: z.record(z.string(), z.string()).default({}),
  /** The process that each unanswered poll asks about, by the poll's call id. */
  polls: z.record(z.string(), z.string()).default({}),
  /** Calls whose result has not come yet. */
  open: z.array(z.string()).default([]),
  scripts: ScriptState.prefault({}),
  /** Hashes of the answers that the latest questions offered. */
  options: z.array(z.string()).default([]),
  /** The turn is over, so a command that is killed now was cleared away and did not fail. */
  idle: z.boolean().default(false),
  /** The parent's call that made this subagent has been answered, so what follows is the subagent's own. */
  spawned: z.boolean().default(false),
});

const Start = z.compile(z.object({ call_id: z.string(), name: z.string().default('local_shell') }));
const End = z.compile(
  z.object({ call_id: Text, id: Text, process_id: Text, cwd: Text, exit_code: Amount, status: Text, success: Flag }),
);

/** No exit code, and that of SIGKILL. */
const KILLED = [-1, 137];
const MAX_OPEN = 200;

/** Pairs a rollout's calls with their results, and joins each poll to the command that it asks about. */
export class CodexCalls {
  readonly scripts: CodexScripts;
  private readonly processes: CodexProcesses;

  constructor(
    private readonly recorder: Recorder,
    private readonly state: z.infer<typeof CallState>,
  ) {
    this.processes = new CodexProcesses(recorder, state.running);
    this.scripts = new CodexScripts(recorder, this.processes, state.scripts);
  }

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

  /** Gives whether the event ends a command, a patch or an MCP call, in its older or its paginated spelling. */
  readEnd(event: Fields): boolean {
    if (!/^(?:exec_command_end|CommandExecution|patch_apply_end|FileChange|McpToolCall)$/.test(textOf(event.type)))
      return false;
    const { call_id: callId, id = callId, ...end } = End.parse(event);
    if (id === undefined || id in this.state.polls || event.source === 'unified_exec_interaction') return true;
    if (event.source === 'user_shell') this.recorder.prompt(`!${commandLine(event.command)}`, 'command');
    else this.end(id, end, event);
    return true;
  }

  private end(eventId: string, end: Omit<z.infer<typeof End>, 'id' | 'call_id'>, event: Fields): void {
    const { process_id: process, exit_code: exitCode, status, success } = end;
    const failed = exitCode === undefined ? status === 'failed' || success === false : exitCode !== 0;
    const started = status !== 'declined' && (!failed || (exitCode ?? -1) !== -1);
    const id = this.recorder.find(eventId)
      ? eventId
      : this.scripts.claim(eventId, describeEnded(event), process, started);
    const cleared = this.state.idle && KILLED.includes(exitCode ?? 0);
    const result: Result = {
      status: status === 'declined' ? 'rejected' : cleared ? 'cancelled' : failed ? 'failed' : 'ok',
      exitCode,
    };
    const call = this.recorder.find(id);
    const output = textOf(event.aggregated_output) || `${textOf(event.stdout)}\n${textOf(event.stderr)}`.trim();
    // Without the output, the poll that is under way will bring the last of it.
    if (!call || !output || this.awaitsOutput(id))
      return this.recorder.settle(id, call?.status === 'cancelled' ? { ...result, status: 'cancelled' } : result);
    // This is the whole output, so it replaces what polls have brought.
    call.output = '';
    this.processes.report(id, { ...result, output });
  }

  private start(item: Fields): void {
    const { call_id: id, name } = Start.parse(item);
    const input = item.arguments ?? item.input ?? item.action;
    const cell = name === 'wait' ? fieldsOf(input).cell_id : undefined;
    this.state.idle = false;
    if (name === 'write_stdin') this.state.polls[id] = this.processes.poll(input);
    else if (name === 'exec' && typeof item.input === 'string') this.scripts.start(id, item.input);
    else if (typeof cell === 'string' || typeof cell === 'number') this.scripts.wait(id, String(cell));
    else {
      if (name === 'request_user_input_async')
        this.state.options = [...this.state.options, ...optionsOf(input)].slice(-MAX_OPEN);
      if (this.state.open.push(id) > MAX_OPEN) this.state.open.shift();
      this.recorder.call(id, describeCall(name, input));
    }
  }

  private finish(id: string, output: unknown): void {
    if (this.scripts.readOutput(id, output)) return;
    const result = outcomeOf(output);
    if (Object.hasOwn(this.state.polls, id)) return this.finishPoll(id, result);
    if (result.output?.startsWith('You are the newly spawned agent')) this.state.spawned = true;
    if (!this.awaitsOutput(id)) return;
    this.state.open.splice(this.state.open.lastIndexOf(id), 1);
    const call = this.recorder.find(id);
    if (call?.tool === 'request_user_input') this.recorder.prompt(answersInResult(result.output), 'answer');
    // An end event that came first knows better than an output which does not say how the call went.
    const unsure = result.exitCode === undefined && (result.status === 'ok' || result.status === 'unknown');
    this.processes.report(
      id,
      call && unsure && call.status !== 'unknown' ? { ...result, status: call.status } : result,
    );
  }

  private finishPoll(id: string, result: Result): void {
    const starter = this.processes.starterOf(this.state.polls[id]);
    delete this.state.polls[id];
    if (this.processes.refusedInput(id, result)) return;
    // A poll that fails by itself says nothing about the command.
    if (!starter || (result.process === undefined && result.exitCode === undefined)) return;
    const known = this.recorder.find(starter)?.status ?? 'unknown';
    this.processes.report(starter, known === 'unknown' ? result : { ...result, status: known });
  }

  private webSearch(action: Fields): void {
    const id = `search-${textOf(action.query ?? action.url)}`;
    this.recorder.call(id, describeCall('web_search', action));
    this.recorder.settle(id, { status: 'ok' });
  }
}

function describeEnded(event: Fields): RecordedCall {
  if (event.type === 'McpToolCall')
    return describeCall(`mcp__${textOf(event.server)}__${textOf(event.tool)}`, event.arguments);
  return event.type === 'exec_command_end' || event.type === 'CommandExecution'
    ? describeCall('exec_command', { cmd: commandLine(event.command), cwd: event.cwd })
    : { tool: 'apply_patch', action: 'edit', paths: Object.keys(fieldsOf(event.changes)) };
}
