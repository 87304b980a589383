import assert from 'node:assert/strict';
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { runProgram } from '../../src/core/base/program';
import { testScript } from '../../src/core/guidance/skills/script-tests';
import { runGit } from '../../src/core/observe/git/run';
import { eventually } from '../support/eventually';
import { scratchFolder, writeFile } from '../support/scratch';
import { windowsProject } from './support';

const project = windowsProject();
const call = { args: [], input: '', folder: project.root, env: project.env, signal: new AbortController().signal };

test('git comes from the PATH, and never from the project', async () => {
  const tools = join(scratchFolder(), 'Program Files (x86)', 'Gït');
  mkdirSync(tools, { recursive: true });
  // Two programs under git's name, which are told apart by how they fail on git's options.
  copyFileSync(process.execPath, join(tools, 'git.exe'));
  copyFileSync(join(process.env.SystemRoot, 'System32', 'hostname.exe'), join(project.root, 'git.exe'));
  const withPath = (Path) => project.open({ env: { USERPROFILE: project.home, Path } });
  await assert.rejects(runGit(withPath('.'), ['status']), { code: 'not_found' });
  await assert.rejects(runGit(withPath(`.;"${tools}"`), ['status']), {
    code: 'git_failed',
    message: /node:internal\S+$/,
  });
});

test("an agent's batch file gets its arguments and input unchanged", async () => {
  const folder = join(scratchFolder(), 'my tools');
  const echo = "console.log(JSON.stringify([process.argv.slice(2), require('fs').readFileSync(0, 'utf8')]))";
  writeFile(join(folder, 'agent.js'), echo);
  const program = writeFile(join(folder, 'agent.cmd'), '@"%NODE%" "%~dp0agent.js" %*\r\n');
  const [args, input] = [['--model=a b', '--print'], 'Größe & 店\r\n'];
  const { stdout } = await runProgram({ ...call, program, args, input, env: { ...call.env, NODE: process.execPath } });
  assert.deepEqual(JSON.parse(stdout), [args, input]);
});

test('a cancelled program ends', async () => {
  const file = join(scratchFolder(), 'pid');
  const script = "require('fs').writeFileSync(process.argv[1], `${process.pid}`); setTimeout(() => {}, 60_000)";
  const cancel = new AbortController();
  const running = runProgram({ ...call, program: process.execPath, args: ['-e', script, file], signal: cancel.signal });
  const pid = await eventually(() => Number(/\d+/.exec(readFileSync(file, 'utf8'))[0]));
  cancel.abort();
  await assert.rejects(running, { name: 'AbortError' });
  await eventually(() => assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' }), 10_000);
});

const failuresOf = async (script, fixtures) =>
  (await testScript(project.env, { 's.js': script, 's.fixtures.yaml': JSON.stringify(fixtures) }, 's.js')).failures;

test("a skill's script may end its lines with CRLF", async () => {
  const gives = (word) => ({ args: [word], expect: { output: `${word}\ndone` } });
  const script = 'process.stdout.write(`${process.argv[2]}\\r\\ndone\\r\\n`)';
  assert.deepEqual(await failuresOf(script, { pass: gives('a'), fail: gives('b') }), []);
});

test("a skill's script that would miss its stubs is not run", async () => {
  const ran = join(scratchFolder(), 'ran');
  const fixture = { args: [ran], stubs: { kubectl: {} } };
  const failures = await failuresOf("require('fs').writeFileSync(process.argv[2], '')", {
    pass: fixture,
    fail: fixture,
  });
  assert.deepEqual(
    [failures, existsSync(ran)],
    [['On Windows, only a script for sh or bash can be tested with stubs.'], false],
  );
});
