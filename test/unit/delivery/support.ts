import assert from 'node:assert/strict';
import { saveMined } from '../../../src/core/learn/catalogue';
import { landmineFrom } from '../../../src/core/learn/recorded';
import { publish } from '../../../src/core/app/publish';
import { scratchProject } from '../../support/scratch';

/** A mined lesson of three conversations, unless the fields say otherwise. */
export function lesson(id, fields = {}) {
  const base = landmineFrom({ title: id, recordedBy: 'person' }, '2026-01-01T00:00:00.000Z');
  return {
    ...base,
    id: id.replaceAll(' ', '-'),
    source: 'transcript',
    recordedBy: undefined,
    occurrences: 3,
    ...fields,
  };
}

export async function projectWith(lessons) {
  const project = scratchProject();
  saveMined(project.open(), lessons, []);
  await publish(project.open());
  return project;
}

/** Calls the built hook, which must exit 0 and keep stderr quiet. Gives its reply, or undefined for silence. */
export function reply(project, payload, args = []) {
  const input = JSON.stringify(payload);
  const { status, stdout, stderr } = project.cli(['hook', ...args], { input, cwd: project.home });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  return stdout === '' ? undefined : JSON.parse(stdout);
}

/** The {@link reply} to Claude Code, without its wrapping. */
export function hook(project, session, event, fields = {}, args = []) {
  const given = reply(project, { session_id: session, cwd: project.root, hook_event_name: event, ...fields }, args);
  if (!given) return undefined;
  const { hookEventName, ...output } = given.hookSpecificOutput;
  assert.equal(hookEventName, event);
  return output;
}
