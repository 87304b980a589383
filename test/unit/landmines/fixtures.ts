import assert from 'node:assert/strict';
import { findFailures } from '../../../src/core/learn/landmines/clues';
import { mineLandmines } from '../../../src/core/learn/landmines/mine';

export const ROOT = '/home/ana/shop';
const START = Date.parse('2026-03-02T09:00:00Z');
const DAY = 86_400_000;

const shell =
  (status) =>
  (input, output = '', more = {}) => ({ tool: 'Bash', action: 'shell', input, output, status, paths: [], ...more });
export const ok = shell('ok');
export const failed = shell('failed');
export const denied = shell('denied');

const tool =
  (name, action) =>
  (path, error = undefined, args = undefined) => ({
    tool: name,
    action,
    input: path,
    paths: action === 'skill' ? [] : [path],
    status: error ? 'failed' : 'ok',
    output: error ?? '',
    args,
  });
export const read = tool('Read', 'read');
export const edit = tool('Edit', 'edit');
export const skill = tool('Skill', 'skill');

/** A conversation on the given day, with a call every ten seconds. */
export function conversation(day, calls, { agent = 'claude-code', id = `c${day}` } = {}) {
  const at = (step) => new Date(START + day * DAY + step * 10_000).toISOString();
  const events = calls.map((call, step) => ({ type: 'call', id: `${id}-${step}`, at: at(step), ...call }));
  return { id, agent, root: ROOT, startedAt: at(0), endedAt: at(calls.length), events };
}

export const says = (text) => ({ type: 'reply', text });
export const sure = (lessons) => lessons.filter(({ confidence }) => confidence === 'sure');

export function mineAll(conversations, checkout = undefined) {
  return mineLandmines(
    conversations.map((each) => ({ conversation: each, found: findFailures(each) })),
    checkout,
  );
}

/** Mines one conversation a day, each a list of calls. */
export function mine(...days) {
  return mineAll(days.map((calls, day) => conversation(day, calls)));
}

/** The calls of several conversations, which may differ by their number. */
export function times(count, callsOf) {
  return Array.from({ length: count }, (_, index) => callsOf(index));
}

/** The lesson of conversations that should give exactly one. */
export function onlyLesson(...days) {
  const { lessons, suppressed } = mine(...days);
  assert.equal(lessons.length, 1, JSON.stringify({ rules: lessons.map((each) => each.rule), suppressed }, null, 1));
  return lessons[0];
}
