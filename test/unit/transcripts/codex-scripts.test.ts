import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readSource } from '../../../src/core/observe/transcripts/readers/codex-source';
import { scratchProject, writeFile } from '../../support/scratch';
import { codex, ingest, jsonl, outline, read } from './support';

const run = (cmd, more = {}) => `tools.exec_command(${JSON.stringify({ cmd, ...more })})`;
const print = (...commands) => commands.map((cmd) => `text(await ${run(cmd)});`).join('\n');
const ended = (exit_code, output) => JSON.stringify({ chunk_id: 'a', exit_code, output });
const goesOn = (session_id, output) => JSON.stringify({ chunk_id: 'a', session_id, output });
const poll = (session_id, chars = '') => `text(await tools.write_stdin(${JSON.stringify({ session_id, chars })}))`;
const patch = (path) => `tools.apply_patch(\`*** Begin Patch\n*** Update File: ${path}\n-x\n+y\n*** End Patch\`)`;

/** Builds the records of code mode. */
function scripts() {
  const x = codex();
  const blocks = (stage, prints) =>
    [`Script ${stage}\nWall time 0.1 seconds\nOutput:\n`, ...prints].map((text) => ({ type: 'input_text', text }));
  return {
    ...x,
    start: (id, input) => x.item({ type: 'custom_tool_call', call_id: id, name: 'exec', input }),
    says: (id, stage, ...prints) =>
      x.item({ type: 'custom_tool_call_output', call_id: id, output: blocks(stage, prints) }),
    wait: (id, cell_id) => x.call(id, 'wait', { cell_id }),
    ran: (id, cmd, exit_code, aggregated_output, more = {}) =>
      x.event({
        type: 'item_completed',
        item: { type: 'CommandExecution', id, command: ['/bin/sh', '-lc', cmd], exit_code, aggregated_output, ...more },
      }),
  };
}

async function check(history_mode, build, expected) {
  const x = scripts();
  assert.deepEqual(outline(await read([x.meta('t', '/work/app', { history_mode }), ...build(x)])), expected);
}

const inOne = (source, stage, prints, expected) =>
  check('legacy', (x) => [x.start('a', source), x.says('a', stage, ...prints)], expected);

test('a slow script takes its result from the last of its waits, whatever runs between them', () =>
  check(
    'legacy',
    (x) => [
      x.start('a', print('make build', 'make test')),
      x.says('a', 'running with cell ID 1', ended(0, 'built')),
      x.start('b', print('make lint')),
      x.says('b', 'running with cell ID 2'),
      x.wait('w1', '1'),
      x.says('w1', 'running with cell ID 1'),
      x.item({ type: 'custom_tool_call_output', call_id: 'a', output: 'error budget is fine' }),
      x.wait('w2', '2'),
      x.says('w2', 'terminated'),
      x.wait('w3', '1'),
      x.says('w3', 'completed', ended(2, 'FAIL')),
      x.call('w4', 'wait', { ids: ['an-agent'] }),
    ],
    [
      'shell make build: ok <built>',
      'shell make test: failed 2 <FAIL>',
      'shell make lint: cancelled',
      'other : unknown',
    ],
  ));

test('a command that outlives its script is joined to the polls of later scripts', () =>
  check(
    'legacy',
    (x) => [
      x.start('a', print('make test', 'make serve')),
      x.says('a', 'completed', goesOn(7, 'building'), goesOn(8, 'listening')),
      x.start('b', poll(7)),
      x.says('b', 'running with cell ID 2'),
      x.wait('w', '2'),
      x.says('w', 'completed', goesOn(7, 'testing')),
      x.start('c', `${poll(8, '\x03')}\n${poll(7)}`),
      x.says('c', 'completed', ended(130, '^C'), ended(2, 'FAIL')),
      x.start('d', print('make docs')),
      x.says('d', 'completed', goesOn(9, '')),
      x.start('e', poll(7)),
      x.says('e', 'completed', ended(1, 'stray')),
      x.start('f', 'text(await tools.write_stdin({ session_id: load("docs") }))'),
      x.says('f', 'completed', ended(0, 'written')),
    ],
    [
      'shell make test: failed 2 <building\ntesting\nFAIL>',
      'shell make serve: cancelled 130 <listening\n^C>',
      'shell make docs: ok <written>',
    ],
  ));

test('a script that polls its own commands gives each all of its results', () =>
  inOne(
    `for (const cmd of ['make a', 'make b']) {
      let r = await tools.exec_command({ cmd }); text(r);
      while (r.session_id) text(r = await tools.write_stdin({ session_id: r.session_id }));
    }`,
    'completed',
    [goesOn(7, 'one'), goesOn(7, 'two'), ended(1, 'three'), ended(0, 'four')],
    ['shell make a: failed 1 <one\ntwo\nthree>', 'shell make b: ok <four>'],
  ));

test('results are found in each form in which a script prints them', async () => {
  const both = `const rs = await Promise.all([${run('a')}, ${run('b')}]); show(rs, rs[0].exit_code)`;
  const settled = [ended(0, 'fine'), ended(3, 'bad')].map((each) => ({ status: 'fulfilled', value: JSON.parse(each) }));
  for (const prints of [
    [JSON.stringify(settled, null, 2)],
    ['first:', ended(0, 'fine'), 'second:', ended(3, 'bad')],
    [`a ${ended(0, 'fine')}\nb ${ended(3, 'bad')}`],
    [ended(0, 'fine'), ended(3, 'bad').slice(0, -2)],
    ['fine', 'exit_code=0', 'bad', '{"exit_code":3}'],
    ['EXIT 0\nfine', 'bad\n[exit code: 3]'],
  ])
    await inOne(both, 'completed', prints, ['shell a: ok <fine>', 'shell b: failed 3 <bad>']);
  await inOne(both, 'completed', ['', 'bad'], ['shell a: ok', 'shell b: ok <bad>']);
  await inOne(`text((await ${run('cat x.sh')}).output)`, 'completed', ['exit 1'], ['shell cat x.sh: ok <exit 1>']);
});

test('results that cannot be told apart are blamed on no single command', async () => {
  const racing = `await Promise.all(['a', 'b'].map(async (cmd) => text(await tools.exec_command({ cmd }))))`;
  await inOne(racing, 'completed', [ended(3, 'bad'), ended(0, 'fine')], ['shell a\nb: failed 3 <bad\nfine>']);
  await inOne(`await ${run('a')}; ${print('b')}`, 'completed', [ended(3, 'bad')], ['shell a\nb: failed 3 <bad>']);
  const computed = `await ${run('a')}; text(await tools.exec_command({ cmd: load('next') }))`;
  await inOne(computed, 'completed', [ended(3, 'bad')], ['shell a: unknown']);
});

test('a script’s error goes to the invocation that threw it', async () => {
  const stale = 'apply_patch verification failed: no such lines';
  await inOne(
    `${print('ls')} await ${patch('a.go')}; ${print('make')}`,
    'failed',
    [ended(0, 'a.go'), `Script error:\n${stale}`],
    ['shell ls: ok <a.go>', `edit a.go: failed <${stale}>`, 'shell make: unknown'],
  );
  await inOne(
    print('git push'),
    'failed',
    ['Script error:\nexec command rejected by user'],
    ['shell git push: rejected'],
  );
  const thrown = 'ReferenceError: oops is not defined';
  await inOne(`${print('ls')} oops()`, 'failed', [ended(0, 'x'), `Script error:\n${thrown}`], ['shell ls: ok <x>']);
  await inOne('oops(', 'failed', ['Script error:\nSyntaxError: end'], ['other oops(: failed <SyntaxError: end>']);
  await inOne(`await ${patch('a.go')}.catch(text)`, 'completed', [stale], [`edit a.go: failed <${stale}>`]);
  await inOne(
    `text(await ${patch('a.go')}); ${print('make')}`,
    'completed',
    ['{}', ended(2, 'FAIL')],
    ['edit a.go: ok', 'shell make: failed 2 <FAIL>'],
  );
});

test('paginated history counts each command once, wherever its end event falls', () =>
  check(
    'paginated',
    (x) => [
      x.start('a', print('make slow', 'make long')),
      x.says('a', 'running with cell ID 1'),
      x.wait('w', '1'),
      x.ran('exec-1', 'make slow', 1, 'bad'),
      x.says('w', 'completed', ended(1, 'bad'), goesOn(7, 'one')),
      x.start('b', poll(7)),
      x.ran('exec-2', 'make long', 2, 'one\ntwo', { process_id: '7' }),
      x.says('b', 'completed', ended(2, 'two')),
      x.start('c', 'for (const cmd of load("next")) text(await tools.exec_command({ cmd }))'),
      x.ran('exec-0', 'make first', 0, 'fine'),
      x.says('c', 'completed', ended(0, 'fine'), goesOn(8, 'one')),
      x.ran('exec-3', 'make computed', 3, 'one\ntwo', { process_id: '8' }),
      x.start('d', print('make refused', 'make never')),
      x.ran('exec-4', 'make refused', undefined, undefined, { status: 'failed' }),
      x.says('d', 'failed', 'Script error:\nexec_command failed: no approval'),
      x.start('e', print('make serve')),
      x.says('e', 'completed', goesOn(9, 'listening')),
      x.event({ type: 'task_complete' }),
      x.ran('exec-5', 'make serve', -1, 'listening', { process_id: '9' }),
    ],
    [
      'shell make slow: failed 1 <bad>',
      'shell make long: failed 2 <one\ntwo>',
      'shell make first: ok <fine>',
      'shell make computed: failed 3 <one\ntwo>',
      'shell make refused: failed <exec_command failed: no approval>',
      'shell make never: unknown',
      'shell make serve: cancelled -1 <listening>',
    ],
  ));

test('a command that the sandbox stops has no end event, and keeps its failure beside its escalated retry', async () => {
  const x = scripts();
  const { events } = await read([
    x.meta('t', '/work/app', { history_mode: 'paginated' }),
    x.start('a', print('go test')),
    x.says('a', 'completed', ended(1, 'Read-only file system')),
    x.start('b', `text(await ${run('go test', { sandbox_permissions: 'require_escalated', workdir: 'api' })})`),
    x.ran('exec-1', 'go test', 0, 'PASS'),
    x.says('b', 'completed', ended(0, 'PASS')),
  ]);
  assert.deepEqual(
    events.map(({ status, output, args, cwd }) => [status, output, args?.sandbox, cwd]),
    [
      ['failed', 'Read-only file system', undefined, undefined],
      ['ok', 'PASS', 'escalated', 'api'],
    ],
  );
});

test('a rollout that is scanned after every record ends as one that is read whole', async () => {
  const project = scratchProject();
  const x = scripts();
  const records = [
    x.start('a', print('make build', 'make test')),
    x.says('a', 'running with cell ID 1'),
    x.wait('w1', '1'),
    x.says('w1', 'running with cell ID 1', ended(0, 'built')),
    x.wait('w2', '1'),
    x.says('w2', 'completed', goesOn(7, 'one')),
    x.start('b', poll(7)),
    x.says('b', 'completed', ended(2, 'two')),
  ];
  const file = writeFile(join(project.home, '.codex/sessions/rollout.jsonl'), jsonl([x.meta('t', project.root)]));
  const seen = [];
  for (const record of records) {
    appendFileSync(file, jsonl([record]));
    seen.push(outline((await ingest(project)).all[0]));
  }
  assert.deepEqual(seen[3], ['shell make build: ok <built>', 'shell make test: unknown']);
  assert.deepEqual(seen.at(-1), ['shell make build: ok <built>', 'shell make test: failed 2 <one\ntwo>']);
});

test('commands are read from the script’s text without running it', () => {
  const commands = (source) => readSource(source).invocations.map(({ input }) => input?.cmd);
  for (const [source, expected] of [
    ['// tools.exec_command({cmd: "no"})\ntext(\'tools.exec_command({cmd: "no"})\')', []],
    ['const dir = "api"; tools.exec_command({ "cmd": `ls ${dir}` + "/\\u00e9" })', ['ls api/é']],
    ['tools["exec_command"]({ cmd: String.raw`rg "\\d"` })', ['rg "\\d"']],
    ['const sh = (cmd) => tools.exec_command({ cmd }); await sh("a"); ["b", "c"].map(sh)', ['a', 'b', 'c']],
    ['for (const [, { cmd }] of [[1, { cmd: "a" }]]) tools.exec_command({ ...{ cmd } })', ['a']],
    ['let cmd = "a"; cmd += more; tools.exec_command({ cmd })', [undefined]],
    ['const all = ["a"]; all.push("b"); for (const cmd of all) tools.exec_command({ cmd })', [undefined]],
    ['function again() { tools.exec_command({ cmd: "a" }); again() } again()', ['a']],
    [`const l = [1, 2, 3, 4, 5, 6, 7, 8, 9]; ${'for (const i of l) '.repeat(12)} text(i)`, []],
    ['('.repeat(100_000), []],
  ])
    assert.deepEqual(commands(source), expected, source.slice(0, 100));
});

test('of a turn that a client put together, only what was typed is the prompt', async () => {
  const x = codex();
  const reply = (body) => `<send_user_message_question_reply>\n${body}\n</send_user_message_question_reply>`;
  const answers = (...all) => reply(JSON.stringify(all.map((answer) => ({ question: 'Never use tabs?', answer }))));
  const conversation = await read([
    x.meta('t'),
    x.message('user', answers('before any event')),
    x.message('assistant', 'Noted'),
    x.prompt('# Files mentioned by the user:\n\n## a.go: /work/app/a.go\n\n## My request:\nfix it'),
    x.prompt('# Background\nNo yarn.\n## My request:\nbuild'),
    x.prompt('Use this template:\n## My request:\nmore'),
    x.call('q', 'request_user_input_async', { questions: [{ title: 'Which?', options: ['Postgres', 'SQLite'] }] }),
    x.prompt(answers('SQLite', 'Keep the old port')),
    x.prompt(answers('Postgres')),
    x.prompt(reply('not JSON')),
    x.call('r', 'request_user_input', { questions: [{ options: [{ label: 'Yes (Recommended)' }] }] }),
    x.output('r', JSON.stringify({ answers: { a: { answers: ['Yes (Recommended)', 'but gently'] } } })),
  ]);
  assert.deepEqual(
    outline(conversation).filter((line) => !/^(?:other|reply)/.test(line)),
    [
      'answer: before any event',
      'typed: fix it',
      'typed: # Background\nNo yarn.\n## My request:\nbuild',
      'typed: Use this template:\n## My request:\nmore',
      'answer: Keep the old port',
      'answer: not JSON',
      'answer: Yes (Recommended)\nbut gently',
    ],
  );
});

test('a call in a branch, or after a way out, counts only when something shows that it ran', async () => {
  const tested = `const r = await ${run('make test')}; text(r);`;
  for (const rest of [
    `if (r.exit_code === 0) await ${patch('NEWS.md')};`,
    `r.exit_code === 0 && text(await ${run('git push')});`,
    `if (r.exit_code) exit(); ${print('git push')}`,
    `if (r.exit_code) throw new Error('no'); ${print('git push')}`,
  ]) {
    const events = (x) => [x.ran('e', 'make test', 2, 'FAIL'), x.says('a', 'completed', ended(2, 'FAIL'))];
    await check('paginated', (x) => [x.start('a', tested + rest), ...events(x)], ['shell make test: failed 2 <FAIL>']);
  }
  const pushed = `${tested} if (r.exit_code === 0) { ${print('git push')} }`;
  await inOne(
    pushed,
    'completed',
    [ended(0, 'ok'), ended(1, 'refused')],
    ['shell make test: ok <ok>', 'shell git push: failed 1 <refused>'],
  );
  await inOne(pushed, 'completed', [ended(2, 'FAIL')], ['shell make test: unknown']);
});

test('results that are printed out of turn go to no single command', () =>
  inOne(
    `const a = await ${run('make lint')}; const b = await ${run('make test')}; text(b); text(JSON.stringify(a));`,
    'completed',
    [ended(2, 'FAIL'), ended(0, 'clean')],
    ['shell make lint\nmake test: failed 2 <FAIL\nclean>'],
  ));

test('a script that stands for itself is masked as its commands would be', async () => {
  const x = scripts();
  for (const command of ['sshpass -p plumcake42x ssh x', 'redis-cli -a plumcake42x ping', 'mysql -pplumcake42x shop']) {
    const source = `text(await tools.exec_command({ cmd: "cd /x\\n${command}" + load("flags") }))`;
    const { events } = await read([x.meta('t'), x.start('a', source), x.says('a', 'completed', ended(1, 'bad'))]);
    assert.match(events[0].input, /^text\(await/);
    assert.doesNotMatch(JSON.stringify(events), /plumcake42x/);
  }
});
