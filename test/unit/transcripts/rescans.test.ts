import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs, { appendFileSync, chmodSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { listConversations } from '../../../src/core/observe/transcripts/digests';
import { forgetConversation } from '../../../src/core/observe/transcripts/forget';
import { ingestAndMine } from '../../../src/core/app/scan/digest-pool';
import { contentsOf } from '../../support/contents';
import { CLI, scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { NEEDS_LINKS } from '../../support/systems';
import { claude, claudeFile, codex, exited, ingest, jsonl, outline, running } from './support';

function withSubagent() {
  const scratch = scratchProject();
  const c = claude('s', scratch.root);
  const agent = claude('s', scratch.root, { start: 10, isSidechain: true, agentId: 'a' });
  const main = claudeFile(scratch, scratch.root, 's.jsonl', [c.user('one')]);
  const subagent = claudeFile(scratch, scratch.root, 's/subagents/agent-a.jsonl', [agent.bash('t', 'make')]);
  return { scratch, c, main, subagent, store: scratch.open().store };
}

function manyConversations(amount) {
  const folder = scratchFolder();
  for (let number = 0; number < amount; number++) {
    const c = claude(`s${number}`, '/work/app', { start: number * 100 });
    writeFile(
      join(folder, `${number}.jsonl`),
      jsonl([c.user(`task ${number}`), ...c.bash('t', 'make', 'Exit code 2\nno rule', { error: true })]),
    );
  }
  return folder;
}

test('a rescan opens no unchanged transcript, and reads only the end of a grown one', async (t) => {
  const { scratch, c, main } = withSubagent();
  const x = codex();
  const filler = Array.from({ length: 500 }, () => c.say('word '.repeat(400)));
  appendFileSync(main, jsonl(filler));
  const foreign = writeFile(
    join(scratch.home, '.codex/sessions/rollout.jsonl'),
    jsonl([x.meta('t', '/elsewhere'), ...filler.map((each) => ({ ...each, cwd: '/elsewhere' }))]),
  );
  await ingest(scratch);
  const opened = t.mock.method(fs, 'openSync');
  const reads = t.mock.method(fs, 'readSync');
  const transcriptsOpened = () => opened.mock.calls.filter((call) => String(call.arguments[0]).endsWith('.jsonl'));
  assert.deepEqual([(await ingest(scratch)).changed, transcriptsOpened()], [[], []]);

  appendFileSync(main, jsonl([c.user('two')]));
  appendFileSync(foreign, jsonl(x.prompt('more')));
  const { all } = await ingest(scratch);
  // Only transcripts are read at a position.
  const bytes = reads.mock.calls
    .filter((call) => call.arguments[4] >= 0)
    .reduce((total, call) => total + call.result, 0);
  assert.ok(transcriptsOpened().length > 0 && bytes > 0 && bytes < 150_000, `${bytes} bytes were read`);
  assert.equal(outline(all[0]).at(-1), 'typed: two');
});

test('a transcript that is scanned while it grows, cut anywhere, ends with the digest of one reading', async () => {
  const scratch = scratchProject();
  const c = claude('c');
  const x = codex();
  const usage = (output_tokens) => ({ id: 'm', usage: { input_tokens: 3, output_tokens } });
  const transcripts = [
    [
      c.user('<command-name>/déploy</command-name>'),
      c.user('Base directory', { isMeta: true }),
      c.say('Looking', usage(1)),
      c.use('a', 'Bash', { command: 'make' }, usage(9)),
      { type: 'queue-operation', operation: 'enqueue', content: 'später' },
      c.result('a', 'Exit code 2\nno rule', { error: true }),
      c.user('später'),
      c.bash('b', 'git commit -m A', '[main abc1234] A').reverse(),
    ],
    [
      x.meta('x'),
      x.prompt('yes'),
      x.call('a', 'exec_command', { cmd: 'make' }),
      x.output('a', running(1, 'one')),
      x.call('p', 'write_stdin', { session_id: 1 }),
      x.output('p', exited(2, 'two')),
      x.event({ type: 'agent_message', message: 'Done' }),
      x.message('assistant', 'Done'),
      x.prompt('yes'),
    ],
  ].map((records) => Buffer.from(`${jsonl(records.flat()).replace('\n', '\nnot json\n')}`));
  const cuts = fc.array(fc.noBias(fc.integer({ min: 0, max: 1000 })), { minLength: 2, maxLength: 5 });
  const folder = scratchFolder();
  const scanAt = async (thousandths, storePath) => {
    transcripts.forEach((bytes, index) =>
      writeFileSync(join(folder, `${index}.jsonl`), bytes.subarray(0, (bytes.length * thousandths) / 1000)),
    );
    return (await ingest(scratch, [folder], { storePath })).all;
  };
  const whole = await scanAt(1000, scratchFolder());
  assert.deepEqual(
    whole.map(({ events, skippedLines }) => [events.length, skippedLines]),
    [
      [6, 1],
      [4, 1],
    ],
  );
  await fc.assert(
    fc.asyncProperty(cuts, async (points) => {
      const storePath = scratchFolder();
      for (const point of points.sort((left, right) => left - right)) await scanAt(point, storePath);
      assert.deepEqual(await scanAt(1000, storePath), whole);
    }),
    { seed: 1, numRuns: 25 },
  );
});

test('a last line without a line break is read, and only once', async () => {
  const { scratch, c, main } = withSubagent();
  appendFileSync(main, JSON.stringify(c.user('two')));
  assert.equal((await ingest(scratch)).all[0].prompts, 2);
  appendFileSync(main, `\n${jsonl([c.user('three')])}`);
  const [{ prompts, skippedLines }] = (await ingest(scratch)).all;
  assert.deepEqual([prompts, skippedLines], [3, 0]);
});

test('a rewritten transcript replaces what it said, whether it is shorter, as long or longer', async () => {
  const { scratch, main } = withSubagent();
  const original = readFileSync(main, 'utf8');
  for (const text of ['one', 'uno', 'a much longer prompt', 'x']) {
    writeFileSync(main, original.replace('"one"', `"${text}"`));
    assert.deepEqual((await ingest(scratch)).all.map(outline), [[`typed: ${text}`, '(a) shell make: ok']]);
    await sleep(5);
  }
});

test('deleting a subagent’s file, the cache, the index or every transcript loses nothing', async () => {
  const { scratch, c, main, subagent, store } = withSubagent();
  await ingest(scratch);
  rmSync(subagent);
  store.remove('cache');
  appendFileSync(main, jsonl([c.user('two')]));
  const { all } = await ingest(scratch);
  assert.deepEqual(all.map(outline), [['typed: one', 'typed: two', '(a) shell make: ok']]);
  writeFileSync(main, '');
  assert.deepEqual((await ingest(scratch)).all, all);
  rmSync(join(scratch.home, '.claude'), { recursive: true });
  store.writeText('conversations/index.json', '[{"torn');
  assert.deepEqual((await ingest(scratch)).all, all);
  assert.equal(listConversations(scratch.open()).length, 1);
});

test('a damaged digest is made again, and a moved transcript stays one conversation', async () => {
  const { scratch, main, store } = withSubagent();
  const { all } = await ingest(scratch);
  store.writeText('conversations/digests/s.json', '');
  assert.deepEqual((await ingest(scratch)).all, all);
  const moved = writeFile(join(scratch.home, '.claude/projects/other/s.jsonl'), '');
  renameSync(main, moved);
  const [after] = (await ingest(scratch)).all;
  assert.deepEqual([after.events, after.revision, after.files[0]], [all[0].events, all[0].revision, moved]);
});

test('what cannot be read is named on every scan until it is mended, and costs nothing else', NEEDS_LINKS, async () => {
  const { scratch, main } = withSubagent();
  const [binary, dangling] = ['binary', 'dangling'].map((name) => main.replace('s.jsonl', `${name}.jsonl`));
  writeFileSync(binary, Buffer.from([0, 159, 146, 150, 10, 1, 2]));
  symlinkSync('/nonexistent/forge', dangling);
  for (let scans = 0; scans < 2; scans++) {
    const { all, skipped } = await ingest(scratch);
    assert.equal(all.length, 1);
    assert.deepEqual(skipped, [
      { file: binary, reason: 'line 1: not valid JSON' },
      { file: dangling, reason: 'it does not exist' },
    ]);
  }
  writeFileSync(binary, jsonl([claude('mended', scratch.root).user('hello')]));
  rmSync(dangling);
  const { all, skipped } = await ingest(scratch);
  assert.deepEqual([all.length, skipped], [2, []]);
});

test('a transcript that may no longer be read keeps its digest', async (t) => {
  const { scratch, main } = withSubagent();
  const { all } = await ingest(scratch);
  chmodSync(main, 0);
  // Permissions do not bind the superuser, as whom containers often run tests.
  const { openSync } = fs;
  const denied = Object.assign(new Error(), { code: 'EACCES' });
  t.mock.method(fs, 'openSync', (file, ...rest) => (file === main ? assert.fail(denied) : openSync(file, ...rest)));
  const after = await ingest(scratch);
  assert.deepEqual([after.all, after.skipped], [all, [{ file: main, reason: 'permission was denied' }]]);
});

test('a forgotten conversation stays forgotten when it grows or is copied', async () => {
  const { scratch, c, main, store } = withSubagent();
  appendFileSync(main, jsonl([c.user('private words')]));
  await ingestAndMine(scratch.open(), {});
  assert.deepEqual(
    [forgetConversation(scratch.open(), '../s'), forgetConversation(scratch.open(), 's')],
    [false, true],
  );
  assert.doesNotMatch(JSON.stringify(contentsOf(store.root)), /private words/);
  store.remove('cache');
  writeFileSync(
    main.replace('s.jsonl', 'copy.jsonl'),
    readFileSync(main, 'utf8').replaceAll('"sessionId":"s"', '"sessionId":"copy"'),
  );
  appendFileSync(main, jsonl([c.user('more')]));
  assert.deepEqual((await ingest(scratch)).all, []);
});

test('worker threads store the same digests and give the same clues as one thread', async () => {
  const scratch = scratchProject();
  const folders = [manyConversations(200)];
  const run = async (workers) => {
    const project = scratch.open({ storePath: scratchFolder() });
    const { conversations, fresh } = await ingestAndMine(project, { folders, workers });
    return JSON.parse(JSON.stringify(conversations.map((each) => [each, fresh.get(each.id)])));
  };
  const alone = await run(0);
  assert.equal(alone.filter(([, clues]) => clues).length, 200);
  assert.deepEqual(await run(1), alone);
});

test('a scan that is killed or cancelled part of the way is finished by the next', async () => {
  const scratch = scratchProject();
  const folder = manyConversations(100);
  const expected = (await ingest(scratch, [folder], { storePath: scratchFolder() })).all;
  const { store } = scratch.open();
  for (const written of [1, 40]) {
    const child = spawn(process.execPath, [CLI, 'scan', '--transcripts', folder], {
      cwd: scratch.root,
      env: scratch.env,
      stdio: 'ignore',
    });
    const exit = once(child, 'exit');
    while (store.list('conversations/digests', '.json').length < written && child.exitCode === null) await sleep(2);
    child.kill('SIGKILL');
    await exit;
    store.remove('locks');
  }
  store.remove('cache');
  const cancel = new AbortController();
  const progress = (message) => message.startsWith('Reading conversations (5') && cancel.abort();
  await assert.rejects(ingestAndMine(scratch.open(), { folders: [folder], signal: cancel.signal, progress }), {
    name: 'AbortError',
  });
  assert.deepEqual((await ingest(scratch, [folder])).all, expected);
});
