import assert from 'node:assert/strict';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { NEEDS_LINKS } from '../../support/systems';
import { claude, claudeFile, codex, ingest, jsonl, outline, second } from './support';

const editIn = (id, cwd, file, options?) => claude(id, cwd, options).use(`edit-${id}`, 'Edit', { file_path: file });
const pathsById = (all) =>
  Object.fromEntries(all.map(({ id, events }) => [id, events.flatMap(({ paths }) => paths).join()]));

test(
  'worktrees, subfolders and links are the project; namesakes and nested repositories are not',
  NEEDS_LINKS,
  async () => {
    const scratch = scratchProject({ name: 'café app' });
    const { root } = scratch;
    scratch.commit('Start', { 'src/a.ts': '' });
    const [worktree, removed, link] = ['tree', 'removed', 'link'].map((name) => join(scratchFolder(), name));
    for (const folder of [worktree, removed]) scratch.git(['worktree', 'add', '--quiet', '--detach', folder]);
    rmSync(removed, { recursive: true });
    symlinkSync(root, link);
    scratch.git(['init', '--quiet', 'vendor/lib']);
    mkdirSync(`${root}-old`);
    const sessions = {
      top: [root, root],
      subfolder: [`${root}/src`, root],
      deleted: [`${root}/gone/deep`, root],
      worktree: [`${worktree}/src`, worktree],
      removed: [removed, removed],
      inner: [`${root}/.claude/worktrees/fix`, `${root}/.claude/worktrees/fix`],
      link: [`${link}/src`, link],
    };
    const foreign = {
      nested: [`${root}/vendor/lib`],
      longer: [`${root}-old`],
      namesake: [scratchProject({ name: 'café app' }).root],
      above: [join(root, '..')],
    };
    for (const [id, [cwd, top = cwd]] of Object.entries({ ...sessions, ...foreign })) {
      claudeFile(scratch, cwd, `${id}.jsonl`, [editIn(id, cwd, `${top}/src/a.ts`)]);
    }
    const expected = Object.fromEntries(Object.keys(sessions).map((id) => [id, 'src/a.ts']));
    assert.deepEqual(pathsById((await ingest(scratch)).all), expected);
    assert.deepEqual(
      pathsById((await ingest(scratch, undefined, { folder: worktree, storePath: scratchFolder() })).all),
      expected,
    );
  },
);

test('a folder without git has its subfolders too', async () => {
  const scratch = scratchProject({ git: false });
  scratch.write('src/a.ts', '');
  claudeFile(scratch, scratch.root, 'a.jsonl', [editIn('a', `${scratch.root}/src`, 'a.ts')]);
  assert.deepEqual(pathsById((await ingest(scratch)).all), { a: 'src/a.ts' });
});

test('a session that moves gives each project the records that ran in it, also after it grew', async () => {
  const scratch = scratchProject();
  const other = scratchProject({ home: scratch.home });
  const c = claude('moves', other.root);
  const x = codex();
  const write = (records) => {
    claudeFile(scratch, other.root, 'moves.jsonl', records.claude);
    writeFile(join(scratch.home, '.codex/sessions/2026/03/01/rollout-a.jsonl'), jsonl(records.codex.flat()));
  };
  const records = { claude: [c.user('there')], codex: [x.meta('thread', other.root), x.prompt('there')] };
  write(records);
  assert.deepEqual((await ingest(scratch)).all, []);
  records.claude.push(c.user('here', { cwd: scratch.root }), c.user('there again'));
  records.codex.push(x.record('turn_context', { cwd: scratch.root }), x.prompt('here'));
  write(records);
  assert.deepEqual((await ingest(scratch)).all.map(outline), [['typed: here'], ['typed: here']]);
  assert.deepEqual((await ingest(other)).all.map(outline), [['typed: there', 'typed: there again'], ['typed: there']]);
});

test('the agents’ variables move their folders', async () => {
  const scratch = scratchProject();
  const env = { ...scratch.env, CLAUDE_CONFIG_DIR: scratchFolder(), CODEX_HOME: scratchFolder() };
  const x = codex();
  claudeFile(scratch, scratch.root, 'default.jsonl', [claude('default', scratch.root).user('no')]);
  writeFile(join(env.CLAUDE_CONFIG_DIR, 'projects/any-name/a.jsonl'), jsonl([claude('a', scratch.root).user('yes')]));
  writeFile(
    join(env.CODEX_HOME, 'archived_sessions/rollout-b.jsonl'),
    jsonl([x.meta('b', scratch.root), ...x.prompt('yes')]),
  );
  assert.deepEqual(
    (await ingest(scratch, undefined, { env })).all.map(({ id }) => id),
    ['a', 'b'],
  );
});

test('named folders count whole, with the root of their own checkout inferred', NEEDS_LINKS, async () => {
  const scratch = scratchProject();
  const folder = scratchFolder();
  claudeFile(scratch, scratch.root, 'own.jsonl', [claude('own', scratch.root).user('not read')]);
  writeFile(join(folder, 'a.jsonl'), jsonl([editIn('a', '/home/ana/shop', 'web/a.ts')]));
  writeFile(join(folder, 'x/y/b.jsonl'), jsonl([editIn('b', '/home/ana/shop/web', 'a.ts')]));
  writeFile(join(folder, 'c.jsonl'), jsonl([editIn('c', '/home/ana', 'notes')]));
  writeFile(join(folder, 'd.jsonl'), jsonl([editIn('d', 'D:\\code\\project\\web', 'a.ts')]));
  writeFile(join(folder, 'settings.json'), '{\n"theme": "dark"\n}');
  symlinkSync(folder, join(folder, 'x/loop'));
  const { all, skipped } = await ingest(scratch, [folder]);
  assert.deepEqual([pathsById(all), skipped], [{ a: 'web/a.ts', b: 'web/a.ts', c: 'notes', d: 'web/a.ts' }, []]);
  await assert.rejects(ingest(scratch, [join(folder, 'missing')]), {
    code: 'wrong_call',
    message: /missing does not exist/,
  });
});

test('subagents and resumed copies are one conversation, in which a copied call counts once', async () => {
  const scratch = scratchProject();
  const { root } = scratch;
  const first = claude('first', root);
  const usage = { input_tokens: 10, output_tokens: 1 };
  const original = [first.user('start'), first.use('t1', 'Bash', { command: 'make' }, { usage })];
  const boundary = first.record({ type: 'system', subtype: 'compact_boundary' });
  const agent = claude('first', root, { start: 10, isSidechain: true, agentId: 'a1' });
  const resumed = claude('resumed', root, { start: 20 });
  claudeFile(scratch, root, 'first.jsonl', [original, boundary]);
  claudeFile(scratch, root, 'first/subagents/agent-a1.jsonl', [agent.user('look'), agent.bash('t1', 'ls')]);
  claudeFile(scratch, root, 'resumed.jsonl', [
    original.map((each) => ({ ...each, sessionId: 'resumed' })),
    resumed.result('t1', 'built'),
    resumed.user('go on'),
  ]);
  claudeFile(scratch, root, 'compacted.jsonl', [
    { ...boundary, sessionId: 'compacted' },
    claude('compacted', root, { start: 30 }).user('and on'),
  ]);
  const { all } = await ingest(scratch);
  assert.deepEqual(all.map(outline), [
    ['typed: start', 'shell make: ok <built>', '(a1) task: look', '(a1) shell ls: ok', 'typed: go on', 'typed: and on'],
  ]);
  assert.deepEqual([all[0].id, all[0].files.length, all[0].usage.inputTokens], ['first', 4, 10]);
  assert.deepEqual((await ingest(scratch)).changed, []);
});

test('a Codex subagent’s inherited history is its parent’s, at its parent’s times', async () => {
  const scratch = scratchProject();
  const folder = scratchFolder();
  const x = codex();
  const tokens = (who, input_tokens) =>
    who.event({ type: 'token_count', info: { total_token_usage: { input_tokens, output_tokens: 0 } } });
  const parent = [x.meta('parent'), ...x.prompt('review'), ...x.exec('a', 'make', 2, 'no rule'), tokens(x, 100)];
  const y = codex({ start: 60 });
  const source = { subagent: { thread_spawn: { parent_thread_id: 'parent' } } };
  const fork = [
    y.meta('child', '/work/app', { source }),
    ...parent.map((each) => ({ ...each, timestamp: second(61) })),
    y.output('spawn', 'You are the newly spawned agent.'),
    ...y.prompt('check docs'),
    tokens(y, 130),
  ];
  writeFile(join(folder, 'b.jsonl'), jsonl(parent));
  writeFile(join(folder, 'a.jsonl'), jsonl(fork));
  const { all } = await ingest(scratch, [folder]);
  assert.deepEqual(all.map(outline), [['typed: review', 'shell make: failed 2 <no rule>', '(child) task: check docs']]);
  assert.deepEqual([all[0].id, all[0].startedAt, all[0].usage.inputTokens], ['parent', second(3), 130]);
});
