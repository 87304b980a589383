import * as z from 'zod';
import type { Conversation } from '../../observe/transcripts/conversation';
import { unique } from '../../text/collections';
import { compareText } from '../../text/format';
import { subjectOf } from '../../calls/parse';
import { Friction } from '../evidence';
import { outlineOf, settingsOf, showCall, toolSubject } from './calls';
import { isHarmless } from './cause';
import { diagnose, type Blamed } from './diagnose';
import { Failure } from './failure';
import { findFrictions } from './frictions';
import { withoutLiterals } from './literals';
import { REACH, followUp, type Examined } from './recovery';
import { shapeOf, shapesOf, type Shape } from './shapes';

export const FailureFindings = z.object({
  frictions: z.array(Friction),
  /** In time order. The possible causes of one call stand together, likeliest first. */
  failures: z.array(Failure),
  /** Keys of the would-be causes that passing runs printed. */
  harmless: z.array(z.string()),
  /** For each program, the ways of calling it that worked: their marks, one a line, and when they last did. */
  worked: z.array(z.object({ program: z.string(), marks: z.string(), at: z.string() })),
});
export type FailureFindings = z.infer<typeof FailureFindings>;

/** These keep one runaway conversation from filling the cache. The earliest failures and latest successes stay. */
export const MOST_FAILURES = 400;
export const MOST_SUCCESSES = 200;
/** A longer line is a script or a message written for the occasion. */
const LONGEST_HABIT = 400;

/** What went wrong in one conversation, what cleared it, and what worked. */
export function findFailures(conversation: Conversation): FailureFindings {
  const { root } = conversation;
  const threads = examine(conversation);
  const calls = threads.flat();
  const harmless = new Set(
    calls.flatMap(({ outcome, causes }) => (outcome === 'passed' ? causes.map((each) => each.key) : [])),
  );
  const failures = threads
    .flatMap((thread) => failuresOf(thread, root))
    .sort((left, right) => compareText(left.at, right.at))
    .slice(0, MOST_FAILURES);
  return {
    frictions: findFrictions(
      conversation,
      threads,
      failures.filter((failure) => !harmless.has(failure.key)),
    ),
    failures,
    harmless: [...harmless].slice(0, MOST_SUCCESSES),
    worked: successesOf(calls, root),
  };
}

/** The calls of the main agent and of each subagent, apart, since one's next call is no answer to another's failure. */
function examine({ events, root }: Conversation): Examined[][] {
  const threads = new Map<string | undefined, Examined[]>();
  let turn = 0;
  for (const event of events) {
    if (event.type === 'prompt') turn += 1;
    if (event.type !== 'call') continue;
    const thread = threads.get(event.subagent) ?? [];
    thread.push({ call: event, turn, ...diagnose(event, root) });
    threads.set(event.subagent, thread);
  }
  return [...threads.values()];
}

function failuresOf(thread: readonly Examined[], root: string | undefined): Failure[] {
  const failures: Failure[] = [];
  for (const [index, examined] of thread.entries()) {
    const { call, outcome, causes } = examined;
    if (outcome === 'passed' || failures.length >= MOST_FAILURES) continue;
    const following = thread.slice(index + 1, index + 1 + REACH);
    for (const cause of causes) {
      const { command, ...named } = cause;
      const sequel = isHarmless(cause.kind)
        ? { inVain: [], wastedCalls: 1, wastedMs: 0 }
        : followUp(examined, cause, following, root);
      const failure: Failure = {
        id: call.id,
        at: call.at,
        outcome,
        ...named,
        subject: command ? subjectOf(command) : toolSubject(call),
        failing: showCall(call, belongsToLine(cause) ? undefined : command, root),
        shape: shapeOf(call, command, root),
        paths: unique([...call.paths, ...filesNamed(cause)])
          .filter(isInProject)
          .slice(0, 3),
        ...sequel,
      };
      failures.push(withoutLiterals(failure));
    }
  }
  return failures;
}

function successesOf(calls: readonly Examined[], root: string | undefined): FailureFindings['worked'] {
  const latest = new Map<string, FailureFindings['worked'][number]>();
  const shapes = new Map<string, Shape[]>();
  for (const { call, outcome } of calls) {
    if (outcome !== 'passed' || !/^(?:shell|read|skill)$/.test(call.action) || call.input.length > LONGEST_HABIT)
      continue;
    // With its errors thrown away or its exit code hidden behind silence, a command proves nothing.
    if (
      call.action === 'shell' &&
      (/2> ?\/dev\/null/.test(call.input) || (call.output === '' && /\||;/.test(call.input)))
    )
      continue;
    const outline = call.action === 'shell' ? outlineOf(call.input) : undefined;
    // A conversation makes the same few calls over and over.
    const way = [
      call.action,
      outline ?? call.input,
      call.paths[0],
      call.cwd,
      settingsOf(call).map(([name]) => name),
    ].join('\0');
    if (!shapes.has(way)) shapes.set(way, shapesOf(outline === undefined ? call : { ...call, input: outline }, root));
    for (const { program, marks } of shapes.get(way) ?? []) {
      const success = { program, marks: marks.join('\n'), at: call.at };
      const key = `${program}\n${success.marks}`;
      if (call.at >= (latest.get(key)?.at ?? '')) latest.set(key, success);
    }
  }
  return [...latest.values()].sort((left, right) => compareText(left.at, right.at)).slice(-MOST_SUCCESSES);
}

function belongsToLine({ kind, noun }: Blamed): boolean {
  return kind === 'directory' || (kind === 'shell' && noun !== 'glob' && noun !== 'backticks');
}

function filesNamed({ kind, line, name }: Blamed): string[] {
  if ((kind === 'path' || kind === 'folder') && name) return [name];
  return kind === 'code' || kind === 'rule' ? (/[\w./-]+\.[a-z]+(?=[:(]\d)/.exec(line) ?? []) : [];
}

function isInProject(path: string): boolean {
  return !/^(?:[/~]|\.\.|[A-Za-z]:)/.test(path) && path !== '.';
}
