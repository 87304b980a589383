import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { adoptEarlierStore } from '../../../src/core/app/scan/origin';
import { describeError } from '../../../src/core/base/errors';
import { PATIENCE_MS } from '../../../src/core/base/files/in-use';
import { replaceFile } from '../../../src/core/base/files/replace';
import { ConfinedStore } from '../../../src/core/store/confined';
import { Store } from '../../../src/core/store/store';
import { eventually } from '../../support/eventually';
import { refuse } from '../../support/faults';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';

function pretend(context, platform) {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: platform });
  context.after(() => Object.defineProperty(process, 'platform', { value: real }));
}

function storeWith(files) {
  const store = new Store(scratchFolder());
  for (const [name, text] of Object.entries(files)) store.writeText(name, text);
  return store;
}

const STEPS = [
  ['renameSync', (store) => store.writeText('a.md', 'new'), { 'a.md': 'new' }],
  ['renameSync', (store) => store.move('a.md', 'b.md'), { 'b.md': 'old' }],
  ['rmSync', (store) => store.remove('a.md'), {}],
  ['openSync', (store) => store.appendLines('a.md', [1]), { 'a.md': 'old\n1\n' }],
  ['readFileSync', (store) => store.writeText('b.md', store.readText('a.md')), { 'a.md': 'old', 'b.md': 'old' }],
  ...['mkdirSync', 'readdirSync', 'rmSync', 'rmdirSync'].map((call) => [
    call,
    async (store) => {
      await store.withLock(() => store.writeText('a.md', 'new'));
      assert.equal(store.exists('locks/write'), false);
    },
    { 'a.md': 'new' },
  ]),
];

for (const code of ['EPERM', 'EACCES', 'EBUSY']) {
  test(`on Windows, every step on a file or a lock outlasts a passing ${code}`, async (context) => {
    pretend(context, 'win32');
    for (const [call, step, expected] of STEPS) {
      const store = storeWith({ 'a.md': 'old' });
      const fault = refuse(context, call, /a\.md|write/, code, 3);
      await step(store);
      fault.end();
      const names = readdirSync(store.root).filter((name) => name.includes('.md'));
      const found = Object.fromEntries(names.map((name) => [name, store.readText(name)]));
      assert.deepEqual([fault.count(), found], [3, expected], call);
    }
  });
}

test('a file that stays in use is named after two seconds, and keeps its text', (context) => {
  pretend(context, 'win32');
  const store = storeWith({ 'a.md': 'old' });
  refuse(context, 'renameSync', /a\.md/, 'EPERM');
  const start = performance.now();
  assert.throws(() => store.writeText('a.md', 'new'), {
    code: 'write_failed',
    message: `Could not write ${store.path('a.md')}: another program has it open, or permission was denied.`,
  });
  assert.ok(performance.now() - start >= 2000);
  assert.deepEqual([readdirSync(store.root), store.readText('a.md')], [['a.md', 'store.json'], 'old']);
});

test('the replacement that hooks use gives up early, and names the file rather than its partial', (context) => {
  const file = writeFile(join(scratchFolder(), 'last-call.json'), 'old');
  const fault = refuse(context, 'renameSync', /last-call/, 'EBUSY');
  const start = performance.now();
  assert.throws(
    () => replaceFile(file, 'new', { flush: false }),
    (error) => describeError(error) === `${file}: another program is using it`,
  );
  assert.ok(fault.count() > 1 && performance.now() - start < PATIENCE_MS.full / 2);
  assert.equal(readFileSync(file, 'utf8'), 'old');
});

test('elsewhere, a denied permission is tried once and called what it is', (context) => {
  pretend(context, 'linux');
  for (const code of ['EPERM', 'EACCES']) {
    const store = storeWith({ 'a.md': 'old' });
    const fault = refuse(context, 'renameSync', /a\.md/, code);
    assert.throws(() => store.writeText('a.md', 'new'), { message: /a\.md: permission was denied\.$/ });
    assert.equal(fault.count(), 1);
    fault.end();
  }
});

test('a partial file that cannot be removed does not hide why the write failed', (context) => {
  const store = storeWith({ 'a.md': 'old' });
  refuse(context, 'renameSync', /a\.md/, 'ENOSPC');
  refuse(context, 'rmSync', /partial/, 'EBUSY');
  assert.throws(() => store.writeText('a.md', 'new'), /the disk is full/);
});

test('a lock that cannot be given up at once fails no work, and is given up later', async (context) => {
  const store = storeWith({});
  const fault = refuse(context, 'rmSync', /write/, 'EBUSY');
  assert.equal(await store.withLock(() => 'done'), 'done');
  assert.equal(readdirSync(store.path('locks/write')).length, 1);
  fault.end();
  await eventually(() => assert.equal(existsSync(store.path('locks/write')), false), 10_000);
});

test('a failure halfway through taking a lock leaves it free', async (context) => {
  const store = storeWith({});
  refuse(context, 'readdirSync', /write$/, 'EIO', 1);
  await assert.rejects(store.withLock(assert.fail), { code: 'EIO' });
  assert.deepEqual(readdirSync(store.path('locks')), []);
});

test('forgetting goes on past a file that is in use, and says so', (context) => {
  const store = new ConfinedStore(storeWith({ 'a.md': 'old', 'b.md': 'old' }).root, []);
  refuse(context, 'rmSync', /a\.md/, 'EBUSY');
  for (const name of ['a.md', 'b.md']) store.remove(name);
  assert.deepEqual(
    [[...store.refused], store.exists('b.md')],
    [[['a.md', 'it could not be changed: another program is using it']], false],
  );
});

test('an earlier store that cannot be moved leaves the present one in its place', async (context) => {
  const project = scratchProject({ name: 'before' });
  project.commit('Start');
  project.json('scan');
  const folder = join(scratchFolder(), 'after');
  renameSync(project.root, folder);
  const moved = project.open({ folder });
  moved.store.writeText('notes.md', 'mine');
  refuse(context, 'renameSync', /projects.before-\w+$/, 'EXDEV');
  await assert.rejects(adoptEarlierStore(moved), { code: 'EXDEV' });
  assert.equal(moved.store.readText('notes.md'), 'mine');
});
