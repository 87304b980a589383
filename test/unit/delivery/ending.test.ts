import assert from 'node:assert/strict';
import { existsSync, utimesSync } from 'node:fs';
import test from 'node:test';
import { claimRescan } from '../../../src/core/app/scan/claim';
import { rescanAsClaimed } from '../../../src/core/app/scan/scan';
import { readScanState } from '../../../src/core/app/scan/state';
import { sampleProject } from '../../support/sample';
import { hook } from './support';

test('conversations that end while a scan waits to begin start no other, and it reads them all', async () => {
  const project = sampleProject();
  const { root } = project.open().store;
  const { conversations } = project.json('scan');
  assert.equal(claimRescan(root), true);
  for (const name of ['a', 'b', 'c']) {
    project.converse(name).prompt('Tidy the imports').reply('Done.').save(project.transcripts);
    hook(project, name, 'SessionEnd');
    assert.equal(claimRescan(root), false);
  }
  await rescanAsClaimed(project.open());
  assert.equal(readScanState(project.open()).conversations, conversations + 3);
  assert.equal(claimRescan(root), true);
});

test('the claim of a scan that was killed runs out', () => {
  const project = sampleProject();
  const { store } = project.open();
  assert.deepEqual([claimRescan(store.root), existsSync(store.root)], [false, false]);
  project.json('scan');
  claimRescan(store.root);
  const earlier = new Date(Date.now() - 600_000);
  utimesSync(store.path('cache/rescan'), earlier, earlier);
  assert.deepEqual([claimRescan(store.root), claimRescan(store.root)], [true, false]);
});
