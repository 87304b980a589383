import assert from 'node:assert/strict';
import { readdirSync, statSync, utimesSync } from 'node:fs';
import { test } from 'node:test';
import { hookHealth } from '../../../src/core/app/agents/health';
import { logHookError } from '../../../src/core/brief/hook-log';
import { publishAdvice } from '../../../src/core/app/agents/advice';
import { CONVERSATIONS_KEPT, MAX_DELIVERY_BYTES, readDeliveries } from '../../../src/core/app/agents/deliveries';
import { MAX_CONTEXTS, ToldOnDisk, logDeliveries } from '../../../src/core/brief/told';
import { scratchProject } from '../../support/scratch';

const fresh = () => scratchProject({ git: false }).open();
const publish = (project) => publishAdvice(project, [], new Map());
const delivery = (number, fields = {}) => ({
  lessonId: 'common',
  agent: 'claude-code',
  conversationId: `c${number}`,
  at: new Date(number * 1000).toISOString(),
  occasion: 'start',
  ...fields,
});

test("the log of deliveries stays small, and keeps each agent's latest for each lesson and a person's lines", () => {
  const project = fresh();
  const { store } = project;
  const rare = [delivery(0, { agent: 'codex' }), delivery(1, { lessonId: 'rare' })];
  store.writeText('advice/deliveries.jsonl', 'A note of mine.\n');
  logDeliveries(store.root, rare);
  for (let round = 0; round < 4; round += 1) {
    logDeliveries(
      store.root,
      Array.from({ length: 3000 }, (_, index) => delivery(2 + round * 3000 + index)),
    );
    publish(project);
  }
  const kept = readDeliveries(project);
  assert.deepEqual(kept.slice(0, 3), [...rare, delivery(9002 - CONVERSATIONS_KEPT)]);
  assert.equal(kept.length, rare.length + CONVERSATIONS_KEPT + 3000);
  assert.equal(store.readText('advice/deliveries-earlier.jsonl').match(/^A note of mine\.$/gm).length, 1);
  assert.ok(statSync(store.path('advice/deliveries-earlier.jsonl')).size < 2 * MAX_DELIVERY_BYTES);
});

test('publishing the same advice again writes nothing', () => {
  const project = fresh();
  publish(project);
  logDeliveries(project.store.root, [delivery(1)]);
  const stamps = () =>
    project.store.list('advice').map((name) => statSync(project.store.path(name), { bigint: true }).ctimeNs);
  const before = stamps();
  publish(project);
  assert.deepEqual(stamps(), before);
});

test('what was told is remembered for 30 days, and for the newest contexts only', () => {
  const project = fresh();
  const claim = (context, days) => {
    new ToldOnDisk(project.store.root, context, { event: () => 'start', entry: '' }).claim('lesson');
    const time = new Date(Date.now() - days * 86_400_000);
    utimesSync(project.store.path(`cache/told/${context}`), time, time);
  };
  const left = () => (publish(project), readdirSync(project.store.path('cache/told')));
  claim('over', 31);
  claim('oldest', 29);
  assert.deepEqual(left(), ['oldest']);
  for (let number = 0; number < MAX_CONTEXTS; number += 1) claim(`c${number}`, 1);
  assert.deepEqual([left().length, left().includes('oldest')], [MAX_CONTEXTS, false]);
});

test('only the newest errors of hooks are kept', () => {
  const project = fresh();
  const place = { storeRoot: project.store.root, homeRoot: project.home.root, projectKey: project.key };
  for (let number = 0; number < 12; number += 1) logHookError(place, delivery(number).at, `Error ${number}`);
  const { errors } = hookHealth(project);
  assert.deepEqual([errors.length, errors[0].message], [10, 'Error 2']);
});
