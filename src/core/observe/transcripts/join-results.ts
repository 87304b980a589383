// Gives the calls of a Cursor transcript the results that hooks kept. The two share no ids and few times, so they are
// lined up by what was run. A joined call takes the result's id, and then stands in both readings as one event.
import { basename } from 'node:path';
import { diffArrays } from 'diff';
import { byTime, distinct, groupBy } from '../../base';
import { isFileEdit } from '../../calls';
import type { CallEvent, ConversationEvent } from './conversation';
import { ownerOfResults } from './hook-results';
import type { Reading } from './reading';

/** Changes the events in place. Doing so again, with either side read anew, gives the same. */
export function withHookResults<T extends Reading & { file: string }>(readings: T[]): T[] {
  const byOwner = groupBy(readings, ({ file }) => ownerOfResults(file));
  for (const { file, events, facts } of readings) {
    if (facts.agent !== 'cursor') continue;
    const kept = byOwner.get(basename(file, '.jsonl')) ?? [];
    // With two entries, a call may be in two files.
    const results = distinct(byTime(kept.flatMap((each) => callsIn(each.events))), ({ id }) => id);
    if (results.length === 0) continue;
    const joined = new Set<ConversationEvent>();
    for (const [call, result] of pairsOf(callsIn(events), results)) {
      const { id, at, status, exitCode, output, durationMs } = result;
      Object.assign(result, Object.assign(call, { id, at, status, exitCode, output, durationMs }));
      joined.add(call);
    }
    for (const result of results) result.subagent = events[0]?.subagent;
    fitTimes(events, joined);
  }
  return readings;
}

/** In order where they agree on it, and from the end, since the hooks may have been connected halfway. */
function pairsOf(calls: CallEvent[], results: CallEvent[]): [CallEvent, CallEvent][] {
  const [left, right] = [calls.toReversed(), results.toReversed()];
  const pairs: [CallEvent, CallEvent][] = [];
  const [oddCalls, oddResults]: [CallEvent[], CallEvent[]] = [[], []];
  for (const { added, removed, count } of diffArrays(left.map(keyOf), right.map(keyOf))) {
    if (removed) oddCalls.push(...left.splice(0, count));
    else if (added) oddResults.push(...right.splice(0, count));
    else for (const call of left.splice(0, count)) pairs.push([call, right.shift() ?? call]);
  }
  // Parallel calls may have ended in another order.
  for (const result of oddResults) {
    const position = oddCalls.findIndex((call) => keyOf(call) === keyOf(result));
    if (position >= 0)
      pairs.push(...oddCalls.splice(position, 1).map((call): [CallEvent, CallEvent] => [call, result]));
  }
  return pairs;
}

/** Moves what has only a rough time, or the file's, to between the joined calls around it. */
function fitTimes(events: ConversationEvent[], joined: ReadonlySet<ConversationEvent>): void {
  let latest: string | undefined;
  for (const event of events.toReversed()) {
    if (joined.has(event)) latest = new Date(Date.parse(event.at) - 1).toISOString();
    else if (latest !== undefined && event.at > latest) event.at = latest;
  }
  let earliest = '';
  for (const event of events) {
    if (joined.has(event)) earliest = event.at;
    else if (event.at < earliest) event.at = earliest;
  }
}

function keyOf(call: CallEvent): string {
  return `${isFileEdit(call) ? 'edit' : call.action} ${call.input.trim()}`;
}

function callsIn(events: ConversationEvent[]): CallEvent[] {
  return events.filter((event) => event.type === 'call');
}
