import assert from 'node:assert/strict';
import { test } from 'node:test';
import { audited, pending } from '../audit/support';
import { IGNORES_CASE } from '../../support/systems';
import { approve, submitRule, undo } from './support';

/** The file that a rule goes to, with its new text. Undoing it after another edit must leave just that edit. */
async function placed(files, rule) {
  const project = audited(files);
  project.talk(1, (talk) => talk.shell('ls', ''));
  await project.scan();
  const proposal = await submitRule(project.open(), rule);
  const [{ path, before, after }] = proposal.changes;
  await approve(project.open(), proposal);
  assert.equal(project.read(path), after);
  if (before) {
    project.write(path, after.replace('Shop', 'Store'));
    await undo(project.open(), proposal);
    assert.equal(project.read(path), before.replace('Shop', 'Store'));
  }
  return [path, after];
}

const RULE = 'Pass `-race` to `go test`.';

test('a rule goes under the heading of its subject, as that section writes its own', async () => {
  const cases = [
    ['## Testing\n\n* Keep tests fast\n* Use real files\n', '* Pass `-race` to `go test`\n'],
    ['## Tests\n\n- Keep tests fast.\n\n- Use real files.\n', `\n- ${RULE}\n`],
    ['## Running tests\n\n```sh\ngo test ./...\n```\n', `\n${RULE}\n`],
    ['## Testing\n\nThe suites are:\n\n- `unit`: quick\n- `e2e`: slow\n', `\n${RULE}\n`],
    ['## Testing\n\n**Never do these**\n\n- Mock the database here.\n', `\n${RULE}\n`],
    ['## Gotchas\n\n- The clock is frozen in CI.\n', `- ${RULE}\n`],
  ];
  const around = (section) =>
    `# Shop\n\n## Testing the parser\n\n- Use golden files here.\n\n${section}\n## Style\n\n- Be brief with it.\n`;
  for (const [section, added] of cases)
    assert.deepEqual(await placed({ 'CLAUDE.md': around(section) }, RULE), ['CLAUDE.md', around(section + added)]);
});

test('a file that wraps its lines gets a wrapped rule', async () => {
  const item = '- Keep every one of the tests in this project quick enough to be run on\n  each save.\n';
  const text = `# Shop\n\n## Testing\n\n${item}${item.replace('quick', 'small')}${item.replace('quick', 'plain')}`;
  const [, after] = await placed(
    { 'CLAUDE.md': text },
    'Give each of the packages its own database when you run `go test -p 4` on them.',
  );
  assert.equal(
    after,
    `${text}- Give each of the packages its own database when you run\n  \`go test -p 4\` on them.\n`,
  );
});

test('a rule about one package goes to its scoped rule or nested file', async () => {
  const base = { 'CLAUDE.md': '# Shop\n', 'apps/web/package.json': '{}', 'apps/web/theme.css': '', 'lib/a.ts': '' };
  const rule = 'Take colours from `apps/web/theme.css`.';
  const scoped = '---\npaths: ["apps/web/**/*.tsx"]\n---\n# Shop pages\n';
  const pathWith = async (files, text = rule) => (await placed({ ...base, ...files }, text))[0];
  assert.equal(await pathWith({}), 'apps/web/CLAUDE.md');
  assert.equal(await pathWith({ '.claude/rules/pages.md': scoped }), '.claude/rules/pages.md');
  assert.deepEqual(await placed({ ...base, '.claude/rules/all.md': 'Be brief.\n' }, rule), [
    '.claude/rules/web.md',
    `---\npaths:\n  - apps/web/**\n---\n\n## Lessons from past work\n\n- ${rule}\n`,
  ]);
  assert.equal(await pathWith({}, 'Do not import `apps/web/theme.css` from other packages.'), 'CLAUDE.md');
  assert.equal(await pathWith({}, 'Keep `apps/web/theme.css` and `lib/a.ts` alike.'), 'CLAUDE.md');
});

test('a file that only imports or points to another leaves the rule to that one', async () => {
  const pathWith = async (files) => (await placed(files, 'Be kind.'))[0];
  assert.equal(
    await pathWith({ 'CLAUDE.md': '# Claude\n\n@docs/agents/main.md\n', 'docs/agents/main.md': '# Shop\n' }),
    'docs/agents/main.md',
  );
  assert.equal(await pathWith({ 'CLAUDE.md': 'See [AGENTS.md](AGENTS.md).\n', 'AGENTS.md': '# Shop\n' }), 'AGENTS.md');
  // Where letter case does not count, the proper name is that very file.
  const spelled = IGNORES_CASE ? '.claude/CLAUDE.md' : '.claude/claude.md';
  assert.equal(await pathWith({ '.claude/claude.md': '# Shop\n' }), spelled);
});

test('one machine’s lesson goes to the person’s local file, which does not hide AGENTS.md', async () => {
  const project = audited({ 'AGENTS.md': '# Shop\n' });
  project.talk(4, (talk) =>
    talk.shell("grep -P '\\d+' a.txt", 'grep: invalid option -- P', 2).shell("grep -E '[0-9]+' a.txt", '4'),
  );
  const [{ changes, notes }] = pending(await project.scan());
  assert.equal(changes[0].path, 'CLAUDE.local.md');
  assert.match(changes[0].after, /^@AGENTS\.md\n\n## Lessons from past work\n\n- Use `grep -E`/);
  assert.match(notes[0], /Keep that file out of git/);
});
