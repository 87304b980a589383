import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MAX_BATCHES, writeBatch } from '../../../src/core/formats/queue/batch-files';
import { MAX_GONE, QUEUE, markDrained, readUndrained } from '../../../src/core/formats/queue/queue-files';
import { MAX_VERDICTS, logQualityVerdict } from '../../../src/core/formats/skills/gate-log';
import { MAX_SCRIPT_TESTS, logScriptTest, readScriptTests } from '../../../src/core/formats/skills/script-log';
import { MAX_DROPPED, surplusDrafts } from '../../../src/core/proposals/batch';
import { scratchProject } from '../../support/scratch';
import { SKILL, SKILL_PATH, draftOf, recordOf, submit, submitRule } from './support';

const NOTE = 'A note of mine.';
const fresh = () => scratchProject({ git: false }).open();
const timeOf = (number) => new Date(Date.UTC(2030, 0, 1, number)).toISOString();
const many = (length, make) => Array.from({ length }, (_, number) => make(number));
const linesIn = (store, name) => store.readText(name).trimEnd().split('\n');

test("only the newest batches keep their files, but for one that was edited and one of a person's", async () => {
  const project = fresh();
  const { store } = project;
  const proposal = await submitRule(project, 'Keep prices in cents.');
  const open = (number) => writeBatch(store, [proposal], `s${number}`, timeOf(number));
  const [edited, theirs] = ['phase2-20300101T000000Z.md', 'phase2-notes.md'].map(
    (name) => `enhancement-proposals/${name}`,
  );
  open(0);
  for (const name of [edited, theirs]) store.writeText(name, NOTE);
  many(MAX_BATCHES + 2, (number) => open(number + 1));
  assert.deepEqual([store.readText(edited), store.readText(theirs)], [NOTE, NOTE]);
  assert.equal(store.list('enhancement-proposals').length, 3 * MAX_BATCHES + 2);
  const events = store.list('events/enhancement');
  assert.equal(events.length, MAX_BATCHES);
  assert.match(events[0], /20300101T030000Z/);
});

test("the gate's logs keep Forge's newest verdicts, and every line of another tool or a person", async () => {
  const project = fresh();
  const { store } = project;
  const proposal = await submit(project, draftOf(project, SKILL_PATH, SKILL));
  const [firings, rejected] = ['meta/gate-firings.jsonl', 'meta/skill-rejected-edits.jsonl'];
  const theirs = [NOTE, JSON.stringify({ ts: '2020-01-01', caller: 'their-tool' })];
  for (const name of [firings, rejected]) {
    store.writeText(name, `${theirs.join('\n')}\n`);
    store.appendLines(
      name,
      many(MAX_VERDICTS, (number) => ({ ts: timeOf(number), caller: 'proposal:p-1' })),
    );
  }
  logQualityVerdict(store, timeOf(MAX_VERDICTS), proposal, undefined);
  for (const name of [firings, rejected]) {
    const [note, other, oldest] = linesIn(store, name);
    assert.deepEqual([note, other, JSON.parse(oldest).ts], [...theirs, timeOf(1)]);
  }
  assert.equal(linesIn(store, firings).length, MAX_VERDICTS + theirs.length);
});

test('the log of drained files forgets those long gone, and never one that is still queued', () => {
  const { store, root } = fresh();
  const log = 'proposals/drained.jsonl';
  const drain = (name) => {
    store.writeJson(`${QUEUE}/first/${name}.json`, [recordOf(SKILL_PATH, null, SKILL)]);
    markDrained(store, root, readUndrained(store, root));
  };
  drain('a');
  store.appendLines(
    log,
    many(MAX_GONE + 5, (number) => ({ file: `gone-${number}.json`, hash: 'h' })),
  );
  drain('b');
  assert.deepEqual([linesIn(store, log).length, readUndrained(store, root)], [MAX_GONE + 2, []]);
});

test("the log of script tests keeps the newest, and a person's lines", () => {
  const { store } = fresh();
  const log = 'meta/script-tests.jsonl';
  const run = (number) => ({ hash: `h${number}`, at: timeOf(number), results: [] });
  store.writeText(log, `${NOTE}\n`);
  store.appendLines(log, many(MAX_SCRIPT_TESTS, run));
  logScriptTest(store, run(MAX_SCRIPT_TESTS));
  const kept = readScriptTests(store);
  assert.deepEqual([linesIn(store, log)[0], kept.length, kept[0].hash], [NOTE, MAX_SCRIPT_TESTS, 'h1']);
});

test('the oldest dropped drafts go, unless somebody else wrote or touched them', () => {
  const draft = (number) => ({
    id: `p-${number}`,
    status: 'dropped',
    author: 'forge',
    steps: [],
    createdAt: timeOf(number),
  });
  const all = many(MAX_DROPPED + 4, draft);
  Object.assign(all[0], { author: 'agent' });
  Object.assign(all[1], { steps: [{ action: 'edited' }] });
  assert.deepEqual(surplusDrafts(all, new Set(['p-2'])), [all[3]]);
});
