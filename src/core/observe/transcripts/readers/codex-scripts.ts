import * as z from 'zod';
import { shortHash } from '../../../base';
import { isFileEdit } from '../../../calls';
import type { RecordedCall, Recorder } from '../recorder';
import { outcomeOf, type Result } from './codex-output';
import { printsIn, readScriptOutput, type Print } from './codex-prints';
import type { CodexProcesses } from './codex-processes';
import { readSource } from './codex-source';
import { describeCall } from './tools';

const Step = z.object({
  kind: z.enum(['command', 'poll', 'patch', 'other']),
  /** The call that takes its result, which for a poll is the command's. Absent when only running the script would tell. */
  call: z.string().optional(),
  /** It counts only if something shows that it ran. */
  maybe: z.boolean().optional(),
});
type Step = z.infer<typeof Step>;

const Script = z.object({
  id: z.string(),
  cell: z.string().optional(),
  steps: z.array(Step),
  printsInOrder: z.boolean(),
  /** It reads exit codes or ids of processes, and so may print them. */
  labelled: z.boolean(),
  /** The call that Codex could not start, which the script's error then explains. */
  unstarted: z.string().optional(),
});
type Script = z.infer<typeof Script>;

export const ScriptState = z.object({
  /** Scripts that have not ended, oldest first. */
  open: z.array(Script).default([]),
  /** The unanswered `wait` calls, each with its script. */
  waits: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** The calls of scripts whose end has not been seen, each with the key by which an event would name it. */
  unended: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** This rollout has an event for each command that ends. */
  itemised: z.boolean().default(false),
});

const MAX_OPEN = 50;
const MAX_UNENDED = 200;
/** The script's own mistake, and not a tool's refusal. */
const THROWN = /^\w*Error\b/;

/**
 * In code mode Codex calls its tools from a script. Each invocation is recorded as the call that it would otherwise be,
 * and takes its result from an end event, or else from what the script printed, at once or in answer to a `wait`.
 */
export class CodexScripts {
  /** What each unfinished script has printed. It is not masked, so it is no part of the state. */
  private readonly printed = new Map<string, string[]>();

  constructor(
    private readonly recorder: Recorder,
    private readonly processes: CodexProcesses,
    private readonly state: z.infer<typeof ScriptState>,
  ) {}

  /** Whether a later reading could go on from here. */
  get isResumable(): boolean {
    return this.printed.size === 0;
  }

  start(id: string, source: string): void {
    const { invocations, printsInOrder } = readSource(source);
    const steps = invocations.map(({ tool, input, maybe }, position): Step => ({
      ...this.plan(position === 0 ? id : `${id}.${position}`, tool, input),
      maybe,
    }));
    const [first] = steps;
    // A script of which nothing is known stands for itself, until an event says what it ran.
    if (!first || (first.kind !== 'poll' && steps.every(({ call }) => call === undefined))) {
      // Masking knows a password by the command that it follows, which an escape before it would hide.
      const input = source.replace(/\\[nrt]/g, '\n').replace(/\\(?=["'`])/g, '');
      this.recorder.call(id, { tool: 'exec', action: 'other', input });
      this.state.unended.push([id, '']);
      steps.splice(0, steps.length, { kind: 'command', call: id });
    }
    const labelled = /\b(?:exit_code|session_id)\b/.test(source);
    this.state.open = [...this.state.open.slice(-MAX_OPEN), { id, steps, printsInOrder, labelled }];
    this.state.unended = this.state.unended.slice(-MAX_UNENDED);
  }

  wait(id: string, cell: string): void {
    const script = this.state.open.findLast((each) => each.cell === cell);
    if (script) this.state.waits = [...this.state.waits.slice(-MAX_OPEN), [id, script.id]];
  }

  /** Gives whether the output was a script's. */
  readOutput(id: string, output: unknown): boolean {
    const waited = this.state.waits.find(([wait]) => wait === id)?.[1];
    const script = this.state.open.find((each) => each.id === (waited ?? id));
    this.state.waits = this.state.waits.filter(([wait]) => wait !== id);
    if (!script) return false;
    const { stage, cell, blocks, error } = readScriptOutput(output);
    if (stage === undefined) {
      // Without a header it is a notice, unless the script was interrupted or refused before it could yield.
      const { status } = outcomeOf(output);
      if (status === 'cancelled') this.end(script, 'terminated');
      else if (status !== 'ok' && script.cell === undefined) this.end(script, 'failed', blocks.join('\n'));
      return true;
    }
    if (blocks.length > 0) this.printed.set(script.id, [...(this.printed.get(script.id) ?? []), ...blocks]);
    if (stage === 'running') script.cell = cell;
    else this.end(script, stage, error);
    return true;
  }

  /** The call that an end event is about, when a script made it. Such an event has an id that nothing else names. */
  claim(eventId: string, described: RecordedCall, process: string | undefined, started: boolean): string {
    const { open, unended } = this.state;
    const key = keyOf(described);
    const alike = unended.flatMap(([call, each]) => (each === key ? call : []));
    const owner = (call: string | undefined): Script | undefined =>
      open.find(({ steps }) => steps.some((step) => step.call === call));
    const known = this.processes.starterOf(process) ?? alike.find(owner) ?? alike.at(-1);
    const id = known === undefined || this.isStandIn(known) ? eventId : known;
    const script = (known && owner(known)) || open.at(-1);
    if (id === eventId) {
      const replaced = known ?? script?.id;
      const wasStopped = known !== undefined && this.recorder.find(known)?.status === 'cancelled';
      if (replaced && this.isStandIn(replaced)) this.drop(replaced);
      this.recorder.call(id, described);
      if (wasStopped) this.recorder.settle(id, { status: 'cancelled' });
    }
    if (described.action === 'shell') this.state.itemised = true;
    if (script) script.unstarted = started ? undefined : id;
    this.close(id);
    return id;
  }

  /** A script that nobody waited for to its end may still have printed the results of its first commands. */
  finish(): void {
    for (const script of this.state.open) if (this.printed.has(script.id)) this.distribute(script, false);
  }

  private plan(id: string, tool: string, input: unknown): Step {
    if (tool === 'write_stdin') {
      // A poll of a command that has ended still prints a result, which goes to no call.
      const process = this.processes.poll(input);
      return { kind: 'poll', call: process ? (this.processes.starterOf(process) ?? `ended-${process}`) : undefined };
    }
    const described = describeCall(tool, input);
    const kind = described.action === 'shell' ? 'command' : isFileEdit(described) ? 'patch' : 'other';
    if (kind === 'command' ? !described.input : kind === 'patch' && !described.paths?.some(Boolean)) return { kind };
    this.recorder.call(id, described);
    this.state.unended.push([id, keyOf(described)]);
    return { kind, call: id };
  }

  private end(script: Script, stage: 'completed' | 'failed' | 'terminated', error = ''): void {
    const refusal = stage === 'failed' && (!THROWN.test(error) || this.isStandIn(script.id));
    const joined = this.distribute(script, stage === 'completed');
    const pending = script.steps.filter(({ kind, call }) => kind !== 'poll' && this.isPending(call));
    if (refusal) this.blame(script, pending, error, joined);
    for (const { kind, call = '', maybe } of pending.filter(({ call }) => !refusal || this.isPending(call))) {
      const caught = this.caught(script, kind);
      if (maybe && !caught) this.drop(call);
      else if (stage === 'terminated') this.recorder.settle(call, { status: 'cancelled' });
      // Any other tool throws when it fails, and a command does not.
      else if (stage === 'completed' && (kind !== 'command' || this.isStandIn(call)))
        this.give(call, caught ?? { status: 'ok' });
    }
    this.state.open.splice(this.state.open.indexOf(script), 1);
    this.printed.delete(script.id);
  }

  /** Gives each print to its call where their order tells which that is. Otherwise it gives the call that took them all. */
  private distribute(script: Script, isWhole: boolean): string | undefined {
    const prints = printsIn(this.printed.get(script.id) ?? [], script.labelled);
    const results = prints.filter(({ isResult }) => isResult);
    const followsOwn = script.steps.some(({ kind }) => kind === 'command');
    const steps = script.steps.filter(
      ({ kind, call }, position) =>
        kind !== 'patch' &&
        (kind !== 'other' || results.length === 0) &&
        (kind !== 'poll' || (call ? script.steps.findIndex((step) => step.call === call) === position : !followsOwn)),
    );
    const polls = script.steps.some((step) => step.kind === 'poll' && !steps.includes(step));
    const runs = steps.length === 1 ? [prints] : runsOf(results.length > 0 ? results : prints, polls);
    const fits = runs.length === steps.length || (!isWhole && runs.length < steps.length);
    const isDoubtful = steps.some(({ kind, maybe }) => maybe && kind !== 'poll');
    if (isDoubtful && results.length === 0) return undefined;
    if (steps.length === 1 || (fits && script.printsInOrder)) {
      for (const [position, { kind, call }] of steps.entries()) {
        const run = runs[position] ?? [];
        const target =
          call ?? (kind === 'poll' && !this.state.itemised ? this.processes.polled(run[0]?.process) : undefined);
        if (target && run.length > 0) this.give(target, together(run, true), kind === 'poll');
      }
      return undefined;
    }
    if (prints.length === 0 || steps.some(({ kind, call }) => kind !== 'command' || !call)) return undefined;
    const joined = this.join(steps);
    if (joined) this.give(joined, together(prints, false));
    return joined;
  }

  /** Makes one call of commands whose results cannot be told apart, as if a shell had run them in a row. */
  private join(steps: Step[]): string | undefined {
    if (this.state.itemised || steps.some(({ maybe }) => maybe)) return undefined;
    const [first, ...others] = steps.flatMap(({ call = '' }) => (this.isPending(call) ? call : []));
    const event = first && this.recorder.find(first);
    if (!event) return undefined;
    event.input = [first, ...others].map((call) => this.recorder.find(call)?.input).join('\n');
    for (const call of others) this.drop(call);
    return first;
  }

  /** Gives a script's error to the invocation that threw it. Those after it never ran. */
  private blame(script: Script, pending: Step[], error: string, joined: string | undefined): void {
    const worded = outcomeOf(error);
    const result: Result = worded.status === 'ok' ? { status: 'failed', output: error } : worded;
    if (/^write_stdin\b/.test(error)) return void this.processes.refusedInput(`${script.id}.input`, result);
    const unstarted = script.unstarted && this.recorder.find(script.unstarted);
    if (unstarted) {
      if (!unstarted.output && unstarted.status === 'failed') this.recorder.settle(script.unstarted ?? '', result);
      return;
    }
    const isPatch = /^(?:apply_)?patch\b/.test(error);
    const suspects = pending.filter(({ kind }) => (kind === 'patch') === isPatch);
    const areCommands = suspects.every(({ kind }) => kind === 'command');
    const standIn = pending.find(({ call = '' }) => this.isStandIn(call));
    const culprit = standIn?.call ?? joined ?? ((areCommands && this.join(suspects)) || suspects[0]?.call);
    if (culprit) this.give(culprit, result);
  }

  /** A patch's failure that the script caught and printed. */
  private caught({ id }: Script, kind: Step['kind']): Result | undefined {
    const output = kind === 'patch' && this.printed.get(id)?.find((block) => /\bapply_patch \w* ?failed/.test(block));
    return output ? { status: 'failed', output } : undefined;
  }

  private give(call: string, result: Result, isPoll = false): void {
    if (isPoll ? !this.processes.isRunning(call) : !this.isUnended(call)) return;
    this.processes.report(call, result);
    if (result.exitCode !== undefined || (result.status !== 'ok' && result.status !== 'unknown')) this.close(call);
  }

  private isUnended(call: string | undefined): boolean {
    return this.state.unended.some(([each]) => each === call);
  }

  /** Nothing at all is known of how it went. */
  private isPending(call = ''): boolean {
    return this.isUnended(call) && !this.processes.isRunning(call) && this.recorder.find(call)?.status === 'unknown';
  }

  /** Whether the call is a whole script, of which nothing is known. */
  private isStandIn(call: string): boolean {
    return this.recorder.find(call)?.tool === 'exec';
  }

  private drop(call: string): void {
    this.recorder.retract([call]);
    this.processes.forget(call);
    this.close(call);
  }

  private close(call: string): void {
    this.state.unended = this.state.unended.filter(([each]) => each !== call);
  }
}

/** The same for a call as its script spells it and as its end event does. A command may hold a secret, so it is hashed. */
function keyOf(call: RecordedCall): string {
  if (isFileEdit(call)) return 'patch';
  return call.action === 'shell' ? shortHash(call.input?.trim() ?? '') : call.tool.replace(/\W/g, '_');
}

/** Sorts results by command: in a script that polls, those that follow a running command's are that command's too. */
function runsOf(prints: Print[], polls: boolean): Print[][] {
  const runs: Print[][] = [];
  for (const print of prints) {
    const process = runs.at(-1)?.at(-1)?.process;
    if (polls && process !== undefined && (print.process ?? process) === process) runs.at(-1)?.push(print);
    else runs.push([print]);
  }
  return runs;
}

/** One command ends as its last result says. Several have failed when any of them has. */
function together(prints: Print[], isOneCommand: boolean): Result {
  const results = prints.filter(({ isResult }) => isResult);
  const decisive = (isOneCommand ? undefined : results.find(({ status }) => status === 'failed')) ?? results.at(-1);
  return { status: 'ok', ...decisive, output: prints.flatMap(({ output }) => output?.trimEnd() || []).join('\n') };
}
