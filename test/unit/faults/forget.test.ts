import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { listConversations } from '../../../src/core/observe/transcripts/digests';
import { rescan, scan } from '../../../src/core/app/scan/scan';
import { Store } from '../../../src/core/store/store';
import { forgetOneConversation, forgetProject } from '../../../src/core/app/forget/forget';
import { contentsOf, filesHolding } from '../../support/contents';
import { wasKilled, withFault } from '../../support/faults';
import { addSecretConversation, sampleProject } from '../../support/sample';
import { scratchFolder, writeFile } from '../../support/scratch';

const project = sampleProject();
const { secret } = addSecretConversation(project);
project.json('scan');
project.json('reflect', project.json('episodes')[0].id, '--auto');

const [home, store, saved] = [project.open().home.root, project.open().store.root, scratchFolder()];
// What earlier kills left.
for (const file of [
  join(store, 'lessons/mined.jsonl.4242-0.partial'),
  join(store, `conversations/digests/${secret.id}.json.4242-3.partial`),
  join(home, 'brain/cycles/themes/2026-01-01-prices.md.4242-0.partial'),
])
  writeFile(file, 'Zanzibar');
writeFile(join(store, 'cache/findings/merged-away.json'), '["0123456789ab 1",{"said":"Zanzibar"}]');
writeFile(join(store, 'lessons/ours.md'), 'Mine.');
cpSync(home, saved, { recursive: true });

function restore() {
  rmSync(home, { recursive: true });
  cpSync(saved, home, { recursive: true });
}

function forgetWith(fault, what) {
  restore();
  return project.cli(['forget', what], { env: withFault(project.env, fault) });
}

for (const [what, again, remaining] of [
  [secret.id, (opened) => forgetOneConversation(opened, secret.id), 9],
  ['--project', forgetProject, 0],
]) {
  test(`forgetting ${remaining ? 'a conversation' : 'the project'}, killed at any write, is finished by Forget or a scan`, async () => {
    const changes = Number(/changes (\d+)/.exec(forgetWith('count Infinity', what).stderr)[1]);
    assert.ok(changes > 40);
    // FORGE_TEST_STRIDE=1 tries every write, which takes a few minutes.
    for (let nth = 1; nth <= changes; nth += Number(process.env.FORGE_TEST_STRIDE ?? 10)) {
      assert.ok(wasKilled(forgetWith(`kill ${nth}`, what)));
      await [again, scan, rescan][nth % 3](project.open());
      const names = Object.keys(contentsOf(home));
      assert.deepEqual(
        [filesHolding(home, 'zanzibar'), names.filter((name) => /zanzibar|partial/.test(name))],
        [[], []],
        `killed at write ${nth}`,
      );
      assert.equal(listConversations(project.open()).length, remaining);
      assert.equal(contentsOf(store)['lessons/ours.md'], 'Mine.');
    }
  });
}

test('a conversation is forgotten though the index and the record of the last scan are empty', () => {
  restore();
  for (const name of ['scan.json', 'conversations/index.json']) writeFile(join(store, name), '');
  project.json('forget', secret.id);
  assert.deepEqual(filesHolding(home, 'zanzibar'), []);
});

test('forgetting the project writes the index once', async (context) => {
  restore();
  const writes = context.mock.method(Store.prototype, 'writeText');
  assert.equal((await forgetProject(project.open())).conversations, 10);
  assert.equal(writes.mock.calls.filter((call) => call.arguments[0] === 'conversations/index.json').length, 1);
});
