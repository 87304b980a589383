import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { runGit } from '../../../src/core/observe/git/run';
import { showCommit } from '../../../src/core/observe/git/show';
import { sampleProject } from '../../support/sample';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { NEEDS_SH } from '../../support/systems';

test('safe.directory counts wherever git would find it, and a refusal is explained', NEEDS_SH, async () => {
  const project = scratchProject();
  const hash = project.commit('Start', { 'a.txt': 'a' });
  // Git's own switch for treating a repository as another user's. Forge would not pass it on.
  const tools = scratchFolder();
  const wrapper = `#!/bin/sh\nPATH='${project.env.PATH}' GIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec git "$@"\n`;
  chmodSync(writeFile(join(tools, 'git'), wrapper), 0o755);
  const env = { ...project.env, PATH: `${tools}:${project.env.PATH}`, GIT_CONFIG_NOSYSTEM: '1' };
  const run = (args, more = {}, store = scratchFolder()) =>
    project.cli([...args, '--store', store], { env: { ...env, ...more } }).stdout;

  const file = writeFile(join(scratchFolder(), 'config'), `[safe]\ndirectory = ${project.root}\n`);
  for (const more of [
    { GIT_CONFIG_GLOBAL: file },
    { GIT_CONFIG_SYSTEM: file, GIT_CONFIG_NOSYSTEM: '0' },
    {
      GIT_CONFIG_COUNT: '2',
      GIT_CONFIG_KEY_0: 'core.pager',
      GIT_CONFIG_VALUE_0: 'false',
      GIT_CONFIG_KEY_1: 'safe.directory',
      GIT_CONFIG_VALUE_1: '*',
    },
    { GIT_CONFIG_PARAMETERS: `'safe.directory'='*'`, GIT_DIR: scratchFolder(), GIT_INDEX_FILE: file },
  ])
    assert.match(run(['scan'], more), /^Forge knows 1 commit and/, Object.keys(more).join());

  const store = scratchFolder();
  const refused = run(['scan'], { GIT_CONFIG_SYSTEM: file }, store);
  assert.match(refused, /^Forge knows 0 conversations of project\.\n.*another user owns it/);
  assert.ok(refused.includes(`git config --global --add safe.directory '${project.root}'`));
  assert.match(run(['status'], {}, store), /Commits +could not be read/);
  await assert.rejects(showCommit(project.open({ env }), hash), { code: 'git_refused' });
});

test("no setting of the user's changes what Forge reads or shows, or runs a program", NEEDS_SH, async () => {
  const project = sampleProject();
  const lines = (word) => `${'one\n\ntwo\n'.repeat(5)}${word}\n`;
  project.commit('Add a menu', { 'café.txt': lines('tea'), 'old.txt': 'moved\n', 'z.txt': 'z\n' });
  const hash = project.commit('Sell crème', {
    'café.txt': lines('crème'),
    'old.txt': null,
    'new.txt': 'moved\n',
    'z.txt': 'y\n',
  });
  project.write('.git/info/attributes', 'new.txt diff=mine\n');
  project.git(['notes', 'add', '-m', 'A note']);
  const folder = scratchFolder();
  const ran = join(folder, 'ran');
  const program = writeFile(join(folder, 'program'), `#!/bin/sh\ntouch '${ran}'\n`);
  chmodSync(program, 0o755);
  const settings = writeFile(
    join(folder, 'config'),
    `[include]\npath = ${join(project.home, '.gitconfig')}
    [color]\nui = always\ndiff = always\nstatus = always\nbranch = always
    [core]\nquotePath = true\nabbrev = 20\nattributesFile = ${writeFile(join(folder, 'attributes'), '* -diff\n')}
    [diff]\nnoprefix = true\nmnemonicPrefix = true\nexternal = ${program}\nrelative = true\ncontext = 9\nrenames = false
    suppressBlankEmpty = true\nstatGraphWidth = 1\norderFile = ${writeFile(join(folder, 'order'), 'z.txt\n')}
    [diff "mine"]\ntextconv = ${program}
    [log]\nshowSignature = true\ndecorate = full\nabbrevCommit = true\ndate = relative\nshowRoot = false\nfollow = true
    [format]\npretty = oneline\n[i18n]\nlogOutputEncoding = UTF-16\n[notes]\ndisplayRef = refs/notes/*
    [mailmap]\nfile = ${writeFile(join(folder, 'mailmap'), 'Someone Else <dev@example.com>\n')}\n`,
  );
  const seenWith = async (env) => {
    const store = scratchFolder();
    const json = (command) => JSON.parse(project.cli([command, '--json', '--store', store], { env }).stdout);
    return [
      await showCommit(project.open({ env }), hash),
      await runGit(project.open({ env }), ['log', '--format=%H %s', '--name-only', '-Smoved', '--', 'new.txt']),
      json('scan'),
      json('lessons'),
      json('episodes'),
    ];
  };
  const plain = await seenWith(project.env);
  assert.match(plain[0], /Sell crème[^]*\n--- a\/café.txt/);
  project.git(['config', 'include.path', settings]);
  assert.deepEqual(await seenWith({ ...project.env, GIT_CONFIG_PARAMETERS: "'color.diff'='always'" }), plain);
  assert.equal(existsSync(ran), false);
});
