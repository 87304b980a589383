import assert from 'node:assert/strict';
import { test } from 'node:test';
import { switchGuard } from '../../../src/core/app/agents/guards';
import { guardLine } from '../../../src/core/app/audit/audit';
import { hook } from '../delivery/support';
import { audited, manifest, pending, skipsUv } from './support';

const ignored = async (project) =>
  (await project.findings()).flatMap(({ code, line, message }) => (code === 'ignored' ? `${line} ${message}` : []));

test('a forbidden command, option or path is counted by conversation, and a guard then asks before it', async () => {
  const project = audited({
    'CLAUDE.md': [
      '- **Never** run `npm install`; use `pnpm install`.',
      '- Never commit with `--no-verify`.',
      '- Do not edit `src/gen/` by hand.',
      '- Do not run `make deploy` unless you are asked to.',
      '- Never use `any`.',
      '',
    ].join('\n'),
    'src/gen/api.ts': '',
  });
  project.talk(3, (talk) => talk.shell('npm install', 'added 3').shell('cd web && npm install left-pad', 'added 1'));
  project.talk(
    2,
    (talk) => talk.edit('src/gen/api.ts').shell('git commit --no-verify -m x', '').shell('make deploy', ''),
    50,
  );
  project.talk(2, (talk) => talk.shell('pnpm install', '').shell('grep "npm install" README.md', ''), 40);
  project.talk(2, (talk) => talk.prompt('Just this once, run npm install here').shell('npm install', ''), 30);
  await project.scan();
  assert.deepEqual(await ignored(project), [
    '1 Agents broke this line in 3 conversations: they used `npm install`.',
    '2 Agents broke this line in 2 conversations: they used `--no-verify`.',
    '3 Agents broke this line in 2 conversations: they changed `src/gen/`.',
  ]);

  const asks = (tool_name, tool_input) =>
    hook(project, 's', 'PreToolUse', { tool_name, tool_input })?.permissionDecision;
  assert.equal(asks('Bash', { command: 'npm install' }), undefined);
  for (const { id } of await project.findings())
    await switchGuard(project.context(), await guardLine(project.context(), id));
  const commands = ['npm install x', 'git commit -m y --no-verify', 'pnpm install', 'git commit -m y'];
  assert.deepEqual(
    commands.map((command) => asks('Bash', { command })),
    ['ask', 'ask', undefined, undefined],
  );
  assert.equal(asks('Edit', { file_path: `${project.root}/src/gen/api.ts`, old_string: 'a', new_string: 'b' }), 'ask');
  assert.deepEqual(
    (await project.findings()).map(({ remedy }) => remedy),
    ['guarded', 'guarded', 'guarded'],
  );
});

test('what happened before a line was written does not break it', async () => {
  const project = audited({ 'CLAUDE.md': '1. Be brief.\n' });
  const play = (talk) => talk.shell('yarn add zod', '');
  project.talk(3, play);
  await project.scan();
  const ban = 'Never use `yarn`.\n';
  project.write('CLAUDE.md', `1. Be brief.\n2. ${ban}`);
  assert.deepEqual(await ignored(project), []);
  project.commit('Ban it', {}, { date: new Date(Date.now() - 30 * 86_400_000).toISOString() });
  project.talk(2, play, 20);
  project.commit('Renumber', { 'CLAUDE.md': `1. ${ban}` });
  await project.scan();
  assert.deepEqual(await ignored(project), [
    '1 Agents broke this line in 2 conversations since it was written: they used `yarn`.',
  ]);
});

test('a check that is due before each commit, and one that people had to ask for', async () => {
  const project = audited({
    'CLAUDE.md':
      '## Before every commit\n\n```sh\nmake lint\n```\n\n## API\n\nAlways run `npm run codegen` after a schema change.\n',
    Makefile: 'lint:\n\ttrue\n',
    'package.json': manifest({ codegen: 'x' }),
  });
  project.talk(2, (talk) => talk.edit('a.ts').shell('git commit -m x', '').prompt('you forgot npm run codegen'));
  project.talk(
    2,
    (talk) => talk.edit('a.ts').shell('make lint', '').shell('git commit -m x', '').prompt('now npm run codegen'),
    50,
  );
  project.talk(2, (talk) => talk.edit('notes.md').shell('git commit -m x', ''), 40);
  await project.scan();
  assert.deepEqual(await ignored(project), [
    '4 Agents broke this line in 2 conversations: they changed code and ran `git commit` without `make lint`. A git hook could run it.',
    '9 Agents broke this line in 2 conversations: people had to remind them of `npm run codegen`.',
  ]);
});

test('a rule that is already there is said to be ignored, and is not proposed again', async () => {
  const project = audited({ 'CLAUDE.md': 'Always run tests with `uv run pytest`.\n', 'uv.lock': 'uv pytest' });
  project.talk(4, skipsUv);
  const proposals = await project.scan();
  assert.deepEqual([pending(proposals), proposals.map(({ reason }) => reason)], [[], ['already_said']]);
  assert.match(JSON.stringify(proposals[0].gates), /Line 1 of `CLAUDE.md` already says this, and is being ignored/);
  const [{ message, remedy }] = await project.findings();
  assert.deepEqual(
    [message, remedy],
    ['Agents broke this line in 4 conversations: they did without `uv run`, and failed.', 'guard'],
  );
});

test('the usual ways of forbidding count, and forbidding to skip a command forbids no command', async () => {
  const lines = [
    'Please do not use `yarn`.',
    '**NEVER** use npm.',
    '`pip install` is forbidden.',
    'Files in `gen/` are generated; do not edit them.',
    'Never push to `main`.',
    'Never run `git push --force`.',
    'Never skip `make test`.',
    'Do not remove `--frozen-lockfile`.',
  ];
  const project = audited({ 'CLAUDE.md': lines.map((line) => `- ${line}\n`).join(''), 'gen/a.ts': '' });
  const commands = [
    'yarn add a',
    'npm i',
    'pip install a',
    'git push -f origin main',
    'make test',
    'pnpm i --frozen-lockfile',
  ];
  project.talk(2, (talk) => commands.reduce((each, command) => each.shell(command, ''), talk.edit('gen/a.ts')));
  await project.scan();
  assert.deepEqual(
    (await ignored(project)).map((each) => parseInt(each)),
    [1, 2, 3, 4, 5, 6],
  );
});
