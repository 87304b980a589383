// The fixture is a store in which the first release kept three made-up passwords. Its transcripts are gone.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { filesHolding } from '../../support/contents';
import { wasKilled, withFault } from '../../support/faults';
import { ROOT, scratchProject, writeFile } from '../../support/scratch';
import { hook } from '../delivery/support';

const FIXTURE = join(ROOT, 'test/fixtures/store-1-unmasked');
const SECRETS = ['marmalade', 'otter77pond', 'bracken'];

function openFixture() {
  const project = scratchProject({ name: 'shop' });
  const { store, home } = project.open();
  cpSync(join(FIXTURE, 'store'), store.root, { recursive: true });
  cpSync(join(FIXTURE, 'brain'), home.path('brain'), { recursive: true });
  const leaking = () => SECRETS.flatMap((secret) => filesHolding(home.root, secret));
  return { project, store, leaking };
}

test('the first scan after an update masks all that was stored, and keeps the lessons and proposals', () => {
  const { project, leaking } = openFixture();
  const ids = (command) =>
    project
      .json(command)
      .map(({ id }) => id)
      .sort();
  const before = [ids('lessons'), ids('proposals')];
  assert.ok(leaking().length > 20);

  assert.equal(project.json('scan').conversations, 3);
  assert.deepEqual(leaking(), []);
  const kept = [
    ids('lessons').filter((id) => !id.startsWith('job-')),
    ids('proposals').filter((id) => before[1].includes(id)),
  ];
  assert.deepEqual(kept, before);
  assert.match(hook(project, 's', 'SessionStart').additionalContext, /`-a ‹secret›` to `redis-cli ping`/);
  assert.deepEqual(
    project.json('check').filter(({ level }) => level === 'error'),
    [],
  );
  // What was masked is still known for Forge's own.
  assert.deepEqual(project.json('forget', '--project').left, []);
});

test('when that scan is killed, the next one finishes the masking', () => {
  const scanWith = ({ project }, fault) => project.cli(['scan'], { env: withFault(project.env, fault) });
  const changes = Number(/changes (\d+)/.exec(scanWith(openFixture(), 'count Infinity').stderr)[1]);
  for (let nth = 1; nth < changes; nth += Number(process.env.FORGE_TEST_STRIDE ?? 17)) {
    const fixture = openFixture();
    assert.ok(wasKilled(scanWith(fixture, `kill ${nth}`)));
    fixture.project.json('scan');
    assert.deepEqual(fixture.leaking(), [], `killed at write ${nth}`);
  }
});

test("a person's own file in the store keeps what they wrote", () => {
  const { project, store } = openFixture();
  writeFile(store.path('brain/logins.md'), 'redis-cli -a marmalade\n');
  project.json('scan');
  assert.equal(store.readText('brain/logins.md'), 'redis-cli -a marmalade\n');
});

test('before that scan, agents are told no secret that its place gives away', () => {
  const { project } = openFixture();
  const told = hook(project, 's', 'SessionStart')?.additionalContext + project.json('brief').markdown;
  assert.match(told, /acme sync/);
  assert.doesNotMatch(told, /marmalade|otter77pond/);
});
