import assert from 'node:assert/strict';
import { chmodSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { digestName, listConversations, loadConversation } from '../../src/core/observe/transcripts/digests';
import { scratchFolder, scratchProject, writeFile } from '../support/scratch';
import { outline } from '../unit/transcripts/support';
import { clientNamed } from './clients';
import { startModel } from './model-server';
import { databaseWriter, forgeWithSqlite, opencode, pi } from './reader-clients';

const ERROR = 'error: could not reach the package mirror';
const RULE = /Pass `--offline` to `check\.sh`/;
const PROMPTS = ['Tidy the imports', 'Rename the basket'];
const MISTAKE = [`shell ./check.sh: failed 1 <${ERROR}>`, 'shell ./check.sh --offline: ok <All checks passed>'];

let model;
before(async () => (model = await startModel()));
after(() => model.close());

/** A project whose check fails, after so many seconds, unless it is given `--offline`. */
function shop({ seconds = 0, home = undefined } = {}) {
  const project = scratchProject({ name: 'shop', home });
  const check = `#!/bin/sh\n[ "$1" = --offline ] || { sleep ${seconds}; echo "${ERROR}" >&2; exit 1; }\necho "All checks passed"\n`;
  chmodSync(project.write('check.sh', check), 0o755);
  project.commit('Start');
  return project;
}

const conversationsOf = (project) =>
  listConversations(project.open()).map(({ id }) => loadConversation(project.open(), id));
const callsOf = ({ events }) => outline({ events: events.filter(({ type }) => type === 'call') });

function landmineOf(project) {
  const [{ confidence, rule, failing, error, fix, occurrences }, ...others] = project.json('lessons');
  assert.deepEqual([confidence, occurrences, others], ['sure', 2, []]);
  assert.match(rule, RULE);
  return { rule, failing, error, fix };
}

describe('the real Codex in code mode', () => {
  const codex = clientNamed('codex');
  const script = (input) => ({ tool: 'exec', input });
  const run = (cmd, more = {}) => `text(await tools.exec_command(${JSON.stringify({ cmd, ...more })}))`;
  const impatient = (source) => script(`// @exec: {"yield_time_ms": 100}\n${source}`);
  const latest = (request, pattern) => [...JSON.stringify(request.input).matchAll(pattern)].at(-1)[1];
  const wait = (yield_time_ms) => (request) => ({
    tool: 'wait',
    input: { cell_id: latest(request, /running with cell ID (\w+)/g), yield_time_ms },
  });
  const poll = (request) =>
    script(
      `text(await tools.write_stdin({ session_id: ${latest(request, /session_id\\":(\d+)/g)}, yield_time_ms: 30000 }))`,
    );
  const cure = script(run('./check.sh --offline'));

  async function converse(project, steps, folder = project.root) {
    writeFile(join(folder, '.codex/config.toml'), '[features]\ncode_mode = true\ncode_mode_only = true\n');
    for (const prompt of PROMPTS) {
      model.play(steps);
      await codex.run({ ...project, root: folder }, model.url, prompt);
    }
  }

  /** Gives the lesson, having checked that each conversation holds the failure once. */
  function mine(project) {
    const { conversations, skipped } = project.json('scan');
    assert.deepEqual([conversations, skipped], [2, []]);
    assert.deepEqual(conversationsOf(project).map(callsOf), [MISTAKE, MISTAKE]);
    return landmineOf(project);
  }

  let whenFast;
  before(async () => {
    const project = shop();
    await converse(project, [script(run('./check.sh')), cure]);
    whenFast = mine(project);
  });

  for (const [name, steps, sign] of [
    ['that is waited for twice', [impatient(run('./check.sh')), wait(100), wait(30_000), cure], /"name":"wait"/],
    ['that a later script polls', [script(run('./check.sh', { yield_time_ms: 250 })), poll, cure], /write_stdin\(\{ s/],
    ['beside its cure in one script', [impatient(`${run('./check.sh')}\n${cure.input}`), wait(30_000)], /cell ID 1/],
  ]) {
    test(`a slow failure ${name} counts once, and gives the lesson that a fast one does`, async () => {
      const project = shop({ seconds: 3 });
      await converse(project, steps);
      assert.deepEqual(mine(project), whenFast);

      // Older history has no end events, so there the results come from what the scripts printed.
      const sessions = join(project.home, '.codex/sessions');
      const older = shop();
      const copies = scratchFolder();
      for (const name of readdirSync(sessions, { recursive: true }).filter((each) => each.endsWith('.jsonl'))) {
        const text = readFileSync(join(sessions, name), 'utf8');
        for (const pattern of [sign, /"CommandExecution"/]) assert.match(text, pattern);
        writeFile(
          join(copies, name),
          text.replace(/^.*"CommandExecution".*\n/gm, '').replace('"paginated"', '"legacy"'),
        );
      }
      older.json('scan', '--transcripts', copies);
      assert.deepEqual(landmineOf(older), whenFast);
    });
  }

  test('conversations in a worktree that was removed before the first scan are found', async () => {
    const project = shop();
    const worktree = join(scratchFolder(), 'task');
    project.git(['remote', 'add', 'origin', 'git@example.com:team/shop.git']);
    project.git(['worktree', 'add', '--quiet', '--detach', worktree]);
    await converse(project, [script(run('./check.sh')), cure], worktree);
    project.git(['worktree', 'remove', '--force', worktree]);
    assert.deepEqual(mine(project), whenFast);
  });
});

describe('the real OpenCode', () => {
  const project = shop();
  const database = join(project.home, '.local/share/opencode/opencode.db');
  const bash = (command) => ({ tool: 'bash', input: { command, description: 'Runs the check' } });
  const converse = (place, steps, ...args) => (model.play(steps), opencode(place, model.url, ['run', ...args]));
  const written = () =>
    conversationsOf(project).map(
      ({ id }) => statSync(project.open().store.path(digestName(id)), { bigint: true }).mtimeNs,
    );

  async function scan() {
    const { stdout, stderr } = await forgeWithSqlite(project, 'scan');
    assert.equal(stderr, '');
    const { conversations, skipped } = JSON.parse(stdout);
    return [conversations, skipped];
  }

  before(async () => {
    for (const prompt of PROMPTS) await converse(project, [bash('./check.sh'), bash('./check.sh --offline')], prompt);
    await converse(shop({ home: project.home }), [bash('echo another project')], 'Look around');
  });

  test('this project’s sessions are mined from its database, which is left as it was', async () => {
    const bytes = readFileSync(database);
    assert.deepEqual(await scan(), [2, []]);
    assert.deepEqual(conversationsOf(project).map(callsOf), [MISTAKE, MISTAKE]);
    landmineOf(project);
    assert.ok(bytes.equals(readFileSync(database)));
  });

  test('an export gives the events that the database does', async () => {
    const [{ id, events }] = conversationsOf(project);
    const folder = scratchFolder();
    writeFile(join(folder, 'export.json'), (await opencode(project, model.url, ['export', id])).stdout);
    const other = shop();
    other.json('scan', '--transcripts', folder);
    assert.deepEqual(conversationsOf(other)[0].events, events);
  });

  test('a fork and its subagent join their conversation, and the other is not read again', async () => {
    const [, { id }] = conversationsOf(project);
    const before = written();
    const task = { tool: 'task', input: { description: 'Look', prompt: 'Look around', subagent_type: 'general' } };
    await converse(project, [task, bash('echo seen')], '--session', id, '--fork', 'Go on');
    assert.deepEqual(await scan(), [2, []]);
    const calls = callsOf(conversationsOf(project)[1]).map((line) => line.replace(/^\(ses_\w+\)/, '(subagent)'));
    assert.deepEqual(calls, [...MISTAKE, 'agent Look: ok', '(subagent) shell echo seen: ok <seen>']);
    assert.equal(written()[0], before[0]);
  });

  test('a row that changes in place is read from the log, while a writer holds the database', async (context) => {
    const [{ id }] = conversationsOf(project);
    const writer = databaseWriter(database);
    context.after(writer.close);
    const change = (to) =>
      `UPDATE part SET data = replace(data, 'checks passed', '${to}'), time_updated = time_updated + 1 WHERE session_id = '${id}'`;
    await writer.exec(`${change('checks PASSED')}; BEGIN IMMEDIATE; DELETE FROM part`);
    assert.deepEqual(await scan(), [2, []]);
    assert.deepEqual(callsOf(conversationsOf(project)[0]), [MISTAKE[0], MISTAKE[1].replace('passed', 'PASSED')]);
    await writer.exec('ROLLBACK');
  });

  test('messages that moved to another table, and renamed tables, are reported and cost no digest', async (context) => {
    const [{ id }] = conversationsOf(project);
    const writer = databaseWriter(database);
    context.after(writer.close);
    await writer.exec(
      `INSERT INTO session_message SELECT id, session_id, 'part', rowid, time_created, time_updated, data FROM part WHERE session_id = '${id}'; DELETE FROM message WHERE session_id = '${id}'`,
    );
    const [kept, [moved]] = await scan();
    assert.deepEqual([kept, moved.file], [2, `${database}#${id}`]);
    assert.match(moved.reason, /its messages could not be read/);
    await writer.exec('ALTER TABLE part RENAME TO piece');
    const reason = 'the database has tables that Forge does not know (no such table: part)';
    assert.deepEqual(await scan(), [2, [{ file: database, reason }]]);
  });
});

test('the real Pi’s conversations are mined, and a fork repeats no failure', async () => {
  const project = shop();
  const bash = (command) => ({ tool: 'bash', input: { command } });
  for (const prompt of PROMPTS) {
    model.play([bash('./check.sh'), bash('./check.sh --offline')]);
    await pi(project, model.url, ['-p', prompt]);
  }
  project.json('scan');
  model.play([bash('echo more')]);
  await pi(project, model.url, ['--fork', conversationsOf(project)[1].files[0], '-p', 'Go on']);
  assert.deepEqual(project.json('scan').skipped, []);
  assert.deepEqual(conversationsOf(project).map(callsOf), [MISTAKE, [...MISTAKE, 'shell echo more: ok <more>']]);
  landmineOf(project);
});
