import * as z from 'zod';
import { oneLine, shortHash } from '../../base';
import { isGlance } from '../../calls';
import { GUARD_NOTICE } from '../../hooks';
import { REDACTED, maskSecrets, secretsIn, type Secret } from '../../store';
import { typedPart } from './authorship';
import { FAILED_BUDGET, OK_BUDGET, VIEW_BUDGET, condense, maskedEnds, maskedStart } from './condense';
import type { CallEvent, ConversationEvent, Limit, PromptEvent } from './conversation';
import { below, resolvePath } from './paths';
import { remoteKey } from './remotes';
import { Origin, type Facts, type Place, type Reading } from './reading';
import type { RootFinder } from './scope';
import { signsIn } from './unread';

/** A call as a reader finds it: nothing is masked or clipped yet, and paths are as the agent wrote them. */
export interface RecordedCall {
  tool: string;
  action: CallEvent['action'];
  /** Defaults to the first path. */
  input?: string;
  args?: Record<string, string | number | boolean | undefined>;
  paths?: (string | undefined)[];
  cwd?: string;
}

export interface Outcome {
  status: CallEvent['status'];
  output?: string;
  exitCode?: number;
  /** Defaults to the time since the call, where records have times. */
  durationMs?: number;
}

/** Where the following events happened. */
export interface Entry {
  /** The record's own id. Without one, an event is known by its text and by `turn`, or else its session. */
  id?: string;
  turn?: string;
  at?: string | number;
  cwd?: string;
  subagent?: string;
}

export interface Surroundings {
  findRoot: RootFinder;
  /** Keeps events outside the project too. */
  everything: boolean;
  /** The time of events in a format that records none. */
  defaultTime: string;
  /** Collects the secrets that were masked, which may also stand where nothing gives them away. */
  recognised?: Secret[];
}

/** Characters kept of each kind of text. What people typed is kept whole. */
const LIMITS = { command: 3000, input: 400, argument: 300, reply: 500, task: 1200, advice: 4000, name: 120 };

/** Enough for a settings file or a dump of the environment. */
const SEARCHED_FOR_SECRETS = 20_000;

const ISO_UTC = /^2\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const SKILL_FILE = /skills\/(?:[\w.@-]+\/)*?([\w.:-]+)\/SKILL\.md\b/g;

/** Collects what a reader finds in one transcript. Every text passes through here, to be masked and clipped. */
export class Recorder {
  readonly facts: Facts;
  readonly events: ConversationEvent[];
  /** Parts of a whole-document format that had to be skipped. They are counted as lines are. */
  damaged = 0;
  private readonly byId = new Map<string, ConversationEvent>();
  /** The latest call under each of the agent's call ids. */
  private readonly calls = new Map<string, CallEvent>();
  private readonly repeats = new Map<string, number>();
  private readonly paths = new Map<string, string>();
  private entry: Entry = {};
  private eventsInEntry = 0;
  private spelledFolder: string | undefined;
  private root: string | undefined;

  constructor(
    reading: Reading,
    readonly place: Place,
    private readonly surroundings: Surroundings,
  ) {
    this.facts = reading.facts;
    this.events = reading.events.map((event) => (event.type === 'call' ? withEveryField(event) : event));
    for (const event of this.events) {
      this.byId.set(event.id, event);
      if (event.type === 'call') this.calls.set(event.id.replace(/~.*/, ''), event);
    }
    if (place.cwd !== undefined) this.moveTo(place.cwd);
  }

  enter(entry: Entry): void {
    this.entry = entry;
    this.eventsInEntry = 0;
    if (entry.at !== undefined) this.place.at = isoTime(entry.at) ?? this.place.at;
    this.facts.startedAt ??= this.place.at;
    if (entry.cwd) this.moveTo(entry.cwd);
  }

  /** The first session named is the one that the transcript belongs to. All of them join it to others. */
  session(id: string | undefined): void {
    if (!id) return;
    this.facts.session ??= id;
    this.link(id);
  }

  link(key: string): void {
    if (!this.facts.links.includes(key)) this.facts.links.push(key);
  }

  title(text: string | undefined): void {
    if (text?.trim()) this.facts.title = oneLine(maskedStart(text, LIMITS.name));
  }

  branch(name: string | undefined): void {
    if (!name || name === 'HEAD' || name === this.facts.branch || !this.isOurs) return;
    const branch = safeName(name);
    if (branch !== this.facts.branch) (this.facts.branches ??= []).push({ at: this.place.at ?? '', name: branch });
    this.facts.branch = branch;
  }

  /** Names the repository, by which a conversation is known once its checkout is gone. */
  origin(commit: string | undefined, remote: string | undefined): void {
    this.facts.origin ??= Origin.safeParse({ commit, remote: remote && remoteKey(remote) }).data;
  }

  /** Names the model that uses the tokens from here on. */
  model(name: string | undefined): void {
    if (!name || name === this.facts.spenders?.at(-1)?.[1] || !this.isOurs) return;
    const model = safeName(name);
    if (!this.facts.models.includes(model)) this.facts.models.push(model);
    (this.facts.spenders ??= []).push([this.facts.spent.length, model]);
  }

  /** Adds to the tokens used. `input` excludes `cached`. */
  use(input: number, cached: number, output: number): void {
    if (!this.isOurs || (input === 0 && cached === 0 && output === 0)) return;
    const { spent, spenders } = this.facts;
    const last = spenders?.at(-1)?.[0] === spent.length ? undefined : spent.at(-1);
    if (last?.[0] !== this.events.length) spent.push([this.events.length, input, cached, output]);
    else last.splice(1, 3, last[1] + input, last[2] + cached, last[3] + output);
  }

  limit(kind: Limit['kind']): void {
    const { at = this.surroundings.defaultTime } = this.place;
    const { subagent } = this.entry;
    if (this.isOurs) (this.facts.limits ??= []).push({ at, kind, subagent: subagent && safeId(subagent) });
  }

  /** Gives the new event's id. A turn whose words show that a machine wrote it becomes a task. */
  prompt(text: string, via: PromptEvent['via'] = 'typed'): string | undefined {
    const typed = typedPart(text);
    if (!typed) return this.say('task', text);
    return this.add({ ...this.stamp(text.trim()), type: 'prompt', text: this.noted(typed, maskSecrets(typed)), via })
      ?.id;
  }

  /** Makes prompts of tasks that a later record showed to be a person's. */
  attribute(ids: string[]): void {
    for (const id of ids) {
      const event = this.byId.get(id);
      if (event?.type === 'task') Object.assign(event, { type: 'prompt', via: 'typed' });
    }
  }

  say(type: 'reply' | 'task' | 'advice', text: string): string | undefined {
    const said = text.trim();
    if (said === '') return undefined;
    const { id, at, subagent } = this.stamp(said);
    return this.add({ id, at, subagent, type, text: this.noted(said, maskedEnds(said, LIMITS[type])) })?.id;
  }

  /** Stopping a call is often recorded twice, as the call's result and as a message. It counts once. */
  interruption(): void {
    if (this.events.at(-1)?.type !== 'interruption') this.add({ ...this.stamp('interruption'), type: 'interruption' });
  }

  skillsOffered(names: string[]): void {
    if (names.length > 0) this.add({ ...this.stamp(names.join()), type: 'skills-offered', names: names.map(safeName) });
  }

  skillLoaded(name: string, by: 'agent' | 'person'): void {
    if (name) this.add({ ...this.stamp(`skill ${name}`), type: 'skill-loaded', name: safeName(name), by });
  }

  call(id: string, call: RecordedCall): void {
    const folder = call.cwd && call.cwd !== this.place.cwd ? resolvePath(this.place.cwd, call.cwd) : this.place.cwd;
    const paths: string[] = [];
    for (const path of call.paths ?? []) if (path) paths.push(this.storedPath(folder, path));
    const limit = call.action === 'shell' ? LIMITS.command : LIMITS.input;
    const stamp = this.stamp('', id);
    // Spreading the stamp here would cost as much as parsing the record did.
    const event: CallEvent = {
      id: stamp.id,
      at: stamp.at,
      subagent: stamp.subagent,
      type: 'call',
      tool: /^\w{1,20}$/.test(call.tool) ? call.tool : safeName(call.tool),
      action: call.action,
      input: call.input === undefined ? (paths[0] ?? '') : this.noted(call.input, maskedEnds(call.input, limit)),
      args: call.args && storedArguments(call.args),
      paths: paths.length > 1 ? [...new Set(paths)] : paths,
      cwd: folder === undefined || folder === this.root ? undefined : this.projectPath(folder) || undefined,
      status: 'unknown',
      exitCode: undefined,
      output: '',
      durationMs: undefined,
    };
    if (this.add(event)) this.calls.set(stamp.id, event);
  }

  find(callId: string): CallEvent | undefined {
    return this.calls.get(callId) ?? this.calls.get(safeId(callId));
  }

  /** Gives a call its result. Output is added to what the call already has, as when a running command is polled. */
  settle(callId: string, { status, output, exitCode, durationMs }: Outcome): void {
    const call = this.find(callId);
    if (!call) return;
    if (status === 'failed' && exitCode === undefined && output?.slice(0, 200).includes(GUARD_NOTICE))
      return this.settle(callId, { status: 'denied', durationMs });
    const firstSuccess = status === 'ok' && call.status !== 'ok';
    call.status = status;
    call.exitCode = exitCode ?? call.exitCode;
    const elapsed = durationMs ?? Date.parse(this.place.at ?? call.at) - Date.parse(call.at);
    if (elapsed > 0) call.durationMs = Math.round(elapsed);
    if (output && (status !== 'ok' || keepsOutput(call))) {
      const budget = status !== 'ok' ? FAILED_BUDGET : isGlance(call) ? VIEW_BUDGET : OK_BUDGET;
      call.output = this.noted(output, condense(call.output ? `${call.output}\n${output}` : output, budget));
    }
    if (firstSuccess) for (const name of skillsLoadedBy(call)) this.skillLoaded(name, 'agent');
  }

  /** Reads one part of a document, so that a damaged part costs only itself. */
  tolerate<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw error;
      this.damaged++;
      return undefined;
    }
  }

  /** Notes a record, or a part of one, whose kind the reader does not know. Once a call was read, the format is understood. */
  passOver(record: unknown): void {
    if (this.calls.size > 0 || !this.isOurs) return;
    const { texts, calls } = signsIn(record);
    const { passedOver: before = { texts: 0, calls: 0 } } = this.facts;
    if (texts + calls > 0) this.facts.passedOver = { texts: before.texts + texts, calls: before.calls + calls };
  }

  /** Passes over the items of the lists among a document's unknown fields, where its messages may have moved. */
  passOverLists(fields: Record<string, unknown>): void {
    for (const value of Object.values(fields)) if (Array.isArray(value)) for (const item of value) this.passOver(item);
  }

  /** Takes back events that a later record showed to be something else. */
  retract(ids: string[]): void {
    for (const id of ids) {
      const event = this.byId.get(id);
      if (event) this.events.splice(this.events.lastIndexOf(event), 1);
      this.byId.delete(id);
      this.calls.delete(id);
    }
  }

  /** Whether the current record was written in the project. Nothing is recorded of the others. */
  get isOurs(): boolean {
    return this.root !== undefined || this.place.cwd === undefined || this.surroundings.everything;
  }

  /** Gives back the masked form of a text, having passed on what it lacks. */
  private noted(text: string, masked: string): string {
    if (masked.includes(REDACTED) && this.isOurs)
      this.surroundings.recognised?.push(...secretsIn(text.slice(0, SEARCHED_FOR_SECRETS)));
    return masked;
  }

  private moveTo(folder: string): void {
    if (folder === this.spelledFolder) return;
    this.spelledFolder = folder;
    const cwd = resolvePath(undefined, folder);
    const startedIn = (this.facts.startedIn ??= cwd);
    const { findRoot, everything } = this.surroundings;
    this.place.cwd = cwd;
    this.root = findRoot(cwd) ?? (everything ? (findRoot(startedIn) ?? startedIn) : undefined);
    this.facts.root ??= this.root;
  }

  private storedPath(folder: string | undefined, path: string): string {
    const key = `${this.root}\0${folder}\0${path}`;
    const stored = this.paths.get(key) ?? (this.projectPath(resolvePath(folder, path)) || '.');
    this.paths.set(key, stored);
    return stored;
  }

  private projectPath(path: string): string {
    const inner = this.root === undefined ? undefined : below(this.root, path);
    if (inner !== undefined && !inner.includes('worktrees/')) return maskSecrets(inner);
    const root = this.surroundings.findRoot(path);
    return maskSecrets((root === undefined ? undefined : below(root, path)) ?? inner ?? path);
  }

  private stamp(text: string, ownId?: string): Pick<ConversationEvent, 'id' | 'at' | 'subagent'> {
    const { id, turn = this.facts.session ?? '', subagent } = this.entry;
    const position = ownId ? 0 : this.eventsInEntry++;
    return {
      id: safeId(ownId || (id ? (position ? `${id}.${position}` : id) : shortHash(turn, text.slice(0, 300)))),
      at: this.place.at ?? this.surroundings.defaultTime,
      subagent: subagent && safeId(subagent),
    };
  }

  /** A record that is written twice counts once. Another event under a used id is numbered. */
  private add(event: ConversationEvent): ConversationEvent | undefined {
    if (!this.isOurs) return undefined;
    const { id } = event;
    const twin = this.byId.get(id);
    const identified = this.entry.at !== undefined && (this.entry.id !== undefined || event.type === 'call');
    if (twin && identified && twin.at === event.at && gist(twin) === gist(event)) return undefined;
    while (this.byId.has(event.id)) {
      this.repeats.set(id, (this.repeats.get(id) ?? 1) + 1);
      event.id = `${id}~${this.repeats.get(id)}`;
    }
    this.byId.set(event.id, event);
    this.events.push(event);
    return event;
  }
}

/** A stored call lacks its empty fields. With them in place, a resumed reading is stored just as a whole one would be. */
function withEveryField({ exitCode, output, durationMs, ...start }: CallEvent): CallEvent {
  return { ...start, exitCode, output, durationMs };
}

/** Enough of an event to tell a copy of it from another with the same id. */
export function gist(event: ConversationEvent): string {
  return event.type === 'call' ? event.input : 'text' in event ? event.text : event.type;
}

function keepsOutput(call: CallEvent): boolean {
  return call.action === 'shell' || (call.action === 'other' && /mcp|__|output/i.test(call.tool));
}

/** Agents without a tool for skills load one by reading its file. */
function skillsLoadedBy({ action, input }: CallEvent): string[] {
  if (action === 'skill') return [input];
  if (!input.includes('SKILL.md')) return [];
  const reads = action === 'read' || (action === 'shell' && /^(?:cat|sed -n|head|nl|type|Get-Content) /.test(input));
  if (!reads) return [];
  return [...input.replaceAll('\\', '/').matchAll(SKILL_FILE)].map((match) => match[1] ?? '');
}

function storedArguments(args: NonNullable<RecordedCall['args']>): Record<string, string> | undefined {
  let stored: Record<string, string> | undefined;
  for (const name in args) {
    const value = args[name];
    if (value === undefined) continue;
    (stored ??= {})[name] = maskedStart(String(value), LIMITS.argument);
  }
  return stored;
}

function safeName(name: string): string {
  return maskedStart(name, LIMITS.name);
}

function safeId(id: string): string {
  return /^[\w.:-]{1,80}$/.test(id) ? id : shortHash(id);
}

function isoTime(time: string | number): string | undefined {
  if (typeof time === 'string' && ISO_UTC.test(time)) return time;
  // Counted in milliseconds, such a number would be before 1974.
  const date = new Date(typeof time === 'number' && time < 1e11 ? time * 1000 : time);
  return date.getUTCFullYear() >= 1970 && date.getUTCFullYear() <= 9999 ? date.toISOString() : undefined;
}
