import assert from 'node:assert/strict';
import test from 'node:test';
import { windowsProject } from './support';

test('a project with nothing to read scans as empty', () => {
  const { commits, conversations, skipped } = windowsProject().json('scan');
  assert.deepEqual([process.platform, commits, conversations, skipped], ['win32', 0, 0, []]);
});
