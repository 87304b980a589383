import { compareText, unique } from '../../base';
import {
  annotate,
  causesOf,
  commandsOf,
  explainedBy,
  hintIn,
  isGlance,
  isInProject,
  kindNamed,
  nameOf,
  onlyLooks,
  outlineOf,
  settingsOf,
  showCall,
  verdictOf,
  type Cause,
} from '../../calls';
import type { Conversation } from '../../observe';
import type { Friction } from '../evidence';
import type { Failure, Worked } from './failure';
import { findFrictions } from './frictions';
import { withoutLiterals } from './literals';
import { REACH, followUp, type Examined } from './sequel';
import { shapeOf, shapesOf, type Shape } from './shapes';

export interface FailureClues {
  frictions: Friction[];
  /** In time order. The possible causes of one call stand together, likeliest first. */
  failures: Failure[];
  worked: Worked[];
}

/** These keep one runaway conversation from filling the cache. The earliest failures and latest successes stay. */
export const MOST_FAILURES = 500;
export const MOST_SUCCESSES = 200;
/** An output that is no more than an error message is short. */
const LONGEST_SUSPECT = 400;
/** The agent's words are about a call when no more than this many others came between. */
const STILL_ABOUT = 3;

/** How agents say that a failure is not their doing. */
const EXCUSE =
  /pre-?existing|unrelated to|not related to|not (?:caused by|from) (?:my|our|th)|already (?:fail|there|present|broken|emits)|also fails? on (?:main|master)|harmless|can be (?:safely )?ignored|可以忽略|无关|预先存在|已有的|既存|préexistant|preexistente|vorbestehend/i;

/** What went wrong in one conversation, what cleared it, and what worked. */
export function findFailures(conversation: Conversation): FailureClues {
  const { root } = conversation;
  const threads = examine(conversation);
  const failures = threads
    .flatMap((thread) => failuresOf(thread, root))
    .sort((left, right) => compareText(left.at, right.at))
    .slice(0, MOST_FAILURES);
  return {
    frictions: findFrictions(conversation, threads, failures),
    failures,
    worked: successesOf(threads.flat(), root),
  };
}

/** The calls of the main agent and of each subagent, apart, since one's next call is no answer to another's failure. */
function examine({ events, root }: Conversation): Examined[][] {
  const threads = new Map<string | undefined, Examined[]>();
  let turn = 0;
  for (const event of events) {
    const thread = threads.get(event.subagent) ?? [];
    threads.set(event.subagent, thread);
    if (event.type === 'call') thread.push({ call: event, turn, said: '', ...annotate(event, root) });
    if (event.type === 'prompt') turn += 1;
    if (event.type === 'prompt' || event.type === 'reply') {
      for (const each of thread.slice(-STILL_ABOUT))
        if (each.said.length < 500) each.said += ` ${event.text.slice(0, 500)}`;
    }
  }
  return [...threads.values()];
}

function failuresOf(thread: readonly Examined[], root: string | undefined): Failure[] {
  const failures: Failure[] = [];
  const printed = new Set<string>();
  for (const [index, examined] of thread.entries()) {
    const { call, said } = examined;
    const isSuspect = examined.causes.length === 0 && mayHideFailure(examined);
    const outcome = isSuspect ? 'suspect' : examined.outcome;
    for (const cause of isSuspect ? causesOf(call, root, true) : examined.causes) {
      // What runs print without failing counts once in a conversation.
      if (outcome === 'passed' || isSuspect) {
        if (printed.has(cause.key) || (isSuspect && cause.kind !== 'other')) continue;
        printed.add(cause.key);
      }
      if (failures.length >= MOST_FAILURES) return failures;
      const { command, sequel, ...named } = explainedBy(said, cause);
      const following = outcome === 'passed' || kindNamed(cause.kind).fault === 'none' ? 0 : REACH;
      const failure: Failure = {
        id: call.id,
        at: call.at,
        outcome,
        ...named,
        hint: outcome === 'passed' ? undefined : hintIn(sequel),
        subject: nameOf(call, command),
        failing: showCall(call, /^(?:directory|shell|windows)$/.test(cause.kind) ? undefined : command, root),
        shape: shapeOf(call, command, root),
        paths: unique([...call.paths, ...filesNamed(cause)])
          .filter((path) => isInProject(path) && path !== '.')
          .slice(0, 3),
        ...(EXCUSE.test(said) && (cause.noun !== 'warning' || /warn|警告/i.test(said)) ? { excused: true } : {}),
        ...followUp(examined, cause, thread.slice(index + 1, index + 1 + following), root),
      };
      failures.push(withoutLiterals(failure));
    }
  }
  return failures;
}

/** It may have failed in words that Forge does not know, which the failures of other conversations can then reveal. */
function mayHideFailure({ call, outcome }: Examined): boolean {
  const { output, action } = call;
  if (action !== 'shell' || output === '' || output.length > LONGEST_SUSPECT || isGlance(call)) return false;
  return (
    !verdictOf(output) && commandsOf(call).some((each) => !onlyLooks(each) && (each.masked || outcome === 'unknown'))
  );
}

function successesOf(calls: readonly Examined[], root: string | undefined): FailureClues['worked'] {
  const latest = new Map<string, FailureClues['worked'][number]>();
  const shapes = new Map<string, Shape[]>();
  for (const { call, outcome } of calls) {
    if (outcome !== 'passed' || !/^(?:shell|read|skill)$/.test(call.action)) continue;
    const isShell = call.action === 'shell';
    // With its errors thrown away or its exit code hidden behind silence, a command proves nothing.
    if (isShell && (/2> ?\/dev\/null/.test(call.input) || (call.output === '' && /\||;/.test(call.input)))) continue;
    const outline = isShell ? outlineOf(call.input) : undefined;
    // A conversation makes the same few calls over and over.
    const way = [call.action, outline ?? call.input, call.cwd, settingsOf(call).map(([name]) => name)].join('\0');
    if (!shapes.has(way)) shapes.set(way, shapesOf(outline === undefined ? call : { ...call, input: outline }, root));
    for (const { program, marks } of shapes.get(way) ?? []) {
      const success = { program, marks: marks.join('\n'), at: call.at };
      const key = `${program}\n${success.marks}`;
      if (call.at >= (latest.get(key)?.at ?? '')) latest.set(key, success);
    }
  }
  return [...latest.values()].sort((left, right) => compareText(left.at, right.at)).slice(-MOST_SUCCESSES);
}

function filesNamed({ kind, line, name }: Cause): string[] {
  if (kind === 'path' && name) return [name];
  return /[\w./\\-]+\.[a-z]+(?=[:(]\d)/.exec(line)?.map((path) => path.replaceAll('\\', '/')) ?? [];
}
