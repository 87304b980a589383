import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { journalName, requireProposal } from '../../../src/core/formats';
import { fixturesPathOf } from '../../../src/core/guidance';
import { sampleProject } from '../../support/sample';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { KEYS, NEEDS_TERMINAL, atTerminal } from '../../support/terminal';
import { SKILL, SKILL_PATH, approve, draftOf, submit, submitRule, treeOf } from '../proposals/support';

const AGENTS = '# Notes\n\n- Keep commits small.\n';
const RULES = ['Deploy only on weekdays.', 'Never edit generated parsers by hand.', 'Squash fixups before a merge.'];
const LONGER = `${SKILL}3. Tag the commit.\n`;
const SCRIPT = '#!/bin/sh\ntest -f NOTES || { echo "NOTES is missing"; exit 1; }\n';
const FIXTURES = { pass: { files: { NOTES: 'x' } }, fail: { expect: { exit: 1, output: 'NOTES is missing' } } };

async function projectWith(...rules) {
  const project = scratchProject();
  project.commit('Start', { 'AGENTS.md': AGENTS, [SKILL_PATH]: SKILL });
  const ids = [];
  for (const rule of rules) ids.push((await submitRule(project.open(), rule, 'agent')).id);
  return { ...project, ids, proposal: (id = ids[0]) => requireProposal(project.open(), id) };
}

async function projectWithUpdate(after = LONGER, fields = {}) {
  const project = await projectWith();
  project.ids.push((await submit(project.open(), draftOf(project.open(), SKILL_PATH, after, fields))).id);
  return project;
}

/** An editor that runs this line of shell on the file, `$1`. */
function editorDoing(line) {
  const folder = scratchFolder();
  return { EDITOR: `sh '${writeFile(join(folder, 'my editor.sh'), `${line}\n`)}'`, TMPDIR: scratchFolder() };
}

test('a mined rule is shown with its evidence and diff, approved, and undone', NEEDS_TERMINAL, async () => {
  const project = sampleProject();
  project.json('scan');
  const original = treeOf(project.root);
  const { id, target_path, evidence } = project.json('proposals').find(({ category }) => category === 'rule');
  const session = atTerminal(project, ['review', id.slice(0, 8)]);
  const screen = await session.answer('d');
  assert.ok(screen.includes(evidence[0].excerpt.split('\n')[0]));
  assert.match(screen, /Backtest: it would have applied in \d+ of 9 past conversations/);
  assert.match(await session.answer('a'), /Gates\n {2}passed/);
  const { status, raw } = await session.ended();
  const [, added] = /^\+(.+)$/m.exec(screen);
  assert.deepEqual([status, project.read(target_path).includes(added)], [0, true]);
  assert.ok(raw.includes(`\x1b[32m+${added}`));

  const undoing = atTerminal(project, ['review', '--undo'], { env: { NO_COLOR: '1' } });
  assert.ok((await undoing.answer('u')).includes(`\n-${added}`));
  assert.ok(!/\[\d+m/.test((await undoing.ended()).raw));
  assert.deepEqual(treeOf(project.root), original);
});

test('it refuses unless both ends are a terminal, and with --json', NEEDS_TERMINAL, async () => {
  const project = await projectWith(RULES[0]);
  const answers = writeFile(join(scratchFolder(), 'answers'), 'a\n');
  const calls = [
    [[], `< '${answers}'`],
    [[], `> '${answers}.out'`],
    [['--json'], ''],
  ];
  for (const [flags, shell] of calls) {
    const { status, text } = await atTerminal(project, ['review', ...flags], { shell }).ended();
    assert.deepEqual([status, /needs a person at an interactive terminal/.test(text)], [2, true]);
  }
  assert.equal(project.read('AGENTS.md'), AGENTS);
});

test('Enter alone does not approve, nor do keys typed before a diff was shown', NEEDS_TERMINAL, async () => {
  const project = await projectWith(RULES[0], RULES[1]);
  const session = atTerminal(project, ['review', ...project.ids]);
  session.type('a\ra\ra');
  await session.answer('');
  assert.match(await session.waitFor(), /Type one of/);
  assert.equal(project.read('AGENTS.md'), AGENTS);
  session.type('a\ra\ra');
  assert.match(await session.answer(''), /2 of 2/);
  await session.answer('q');
  assert.match((await session.ended()).text, /1 applied, 1 left as it was/);
  assert.deepEqual(
    project.ids.map((id) => project.proposal(id).status),
    ['applied', 'pending'],
  );
});

test(
  'reject keeps its reason, later puts off, skip changes nothing, and all can come back',
  NEEDS_TERMINAL,
  async () => {
    const project = await projectWith(...RULES);
    const [rejected, later, skipped] = project.ids;
    const session = atTerminal(project, ['review', ...project.ids]);
    await session.answer('r');
    await session.answer('We deploy daily', /Reason.*: $/);
    await session.answer('later');
    await session.answer('s');
    await session.ended();
    assert.equal(project.proposal(rejected).reason, 'We deploy daily');

    const next = atTerminal(project, ['review']);
    assert.ok((await next.answer('q')).includes(`1 of 1 · ${skipped}`));
    await next.ended();

    const back = atTerminal(project, ['review', rejected, later]);
    for (const standing of [/Rejected on .*We deploy daily/, /Put off until/]) {
      assert.match(await back.answer('b'), standing);
      await back.answer('a');
    }
    await back.ended();
    assert.deepEqual(
      RULES.map((rule) => project.read('AGENTS.md').includes(rule)),
      [true, true, false],
    );
  },
);

test('a rule is edited in place, and a refused line is offered again', NEEDS_TERMINAL, async () => {
  const project = await projectWith(RULES[0]);
  const session = atTerminal(project, ['review']);
  await session.answer('e');
  await session.answer(`${KEYS.clearLine}Set API_TOKEN=q7Lm2xV9pT4zR8wK first.`, /Rule: Deploy only on weekdays\.$/);
  assert.match(await session.answer('e'), /holds a credential/);
  await session.answer(`${KEYS.clearLine}Set the token first.`, /Rule: Set API_TOKEN.*first\.$/);
  assert.match(await session.waitFor(), /edited by you[^]*\n\+- Set the token first\./);
  assert.equal(project.read('AGENTS.md'), AGENTS);
  session.type('a\r');
  await session.ended();
  assert.match(project.read('AGENTS.md'), /- Set the token first\./);
});

test("a file is edited in the person's editor, and its new diff is shown first", NEEDS_TERMINAL, async () => {
  const project = await projectWithUpdate();
  const env = editorDoing(`printf 'Add: '; read -r line; echo "$line" >> "$1"`);
  const session = atTerminal(project, ['review'], { env: { ...env, VISUAL: env.EDITOR, EDITOR: 'false' } });
  await session.answer('e');
  await session.answer('4. Announce it.', /Add: $/);
  assert.match(await session.answer('a'), /\+3\. Tag the commit\.\n\+4\. Announce it\./);
  await session.ended();
  assert.equal(project.read(SKILL_PATH), `${LONGER}4. Announce it.\n`);
  assert.deepEqual(readdirSync(env.TMPDIR), []);
});

test('text that was refused, or left by a failing editor, is kept; no change is no edit', NEEDS_TERMINAL, async () => {
  const project = await projectWithUpdate();
  const cases = [
    [`printf -- '---\\nname: [mine\\n---\\n' > "$1"`, /not valid YAML/, '---\nname: [mine\n---\n'],
    [`echo mine > "$1"; exit 3`, /ended with 3/, 'mine\n'],
    ['true', /The text is as it was/, undefined],
  ];
  for (const [line, message, kept] of cases) {
    const session = atTerminal(project, ['review'], { env: editorDoing(line) });
    await session.answer('e');
    assert.match(await session.waitFor(), message);
    session.type(KEYS.interrupt);
    const folder = /It is kept in (\S+)/.exec((await session.ended()).text)?.[1];
    assert.equal(folder && readFileSync(join(folder, '1/SKILL.md'), 'utf8'), kept);
    assert.deepEqual(project.proposal().steps, []);
  }
});

test('a target that changed after its diff was shown is shown again, and not overwritten', NEEDS_TERMINAL, async () => {
  const project = await projectWith(RULES[0]);
  const session = atTerminal(project, ['review']);
  await session.waitFor();
  const mine = `${AGENTS}- Written meanwhile.\n`;
  project.write('AGENTS.md', mine);
  session.type('a\r');
  assert.match(await session.waitFor(), /Nothing was written[^]*\n - Written meanwhile\./);
  assert.equal(project.read('AGENTS.md'), mine);
  session.type('a\r');
  await session.ended();
  assert.match(project.read('AGENTS.md'), /Written meanwhile[^]*Deploy only/);
});

test('a blocked proposal and a question cannot be approved, until an edit answers it', NEEDS_TERMINAL, async () => {
  const blocked = await projectWithUpdate(SKILL.replace('make publish', 'make release'));
  const mine = SKILL.replace('make publish', 'make ship');
  blocked.write(SKILL_PATH, mine);
  const session = atTerminal(blocked, ['review']);
  assert.match(await session.answer('a'), /Cannot be approved: .* changed in the same place[^]*\n\[e\]dit/);
  assert.match(await session.answer('q'), /Type one of/);
  await session.ended();
  assert.equal(blocked.read(SKILL_PATH), mine);

  const question = await projectWithUpdate(SKILL, { category: 'drift' });
  const asked = atTerminal(question, ['review'], { env: editorDoing(`echo '3. Answered.' >> "$1"`) });
  assert.match(await asked.answer('e'), /The wording is yours[^]*\n\[e\]dit/);
  await asked.answer('a');
  await asked.ended();
  assert.equal(question.read(SKILL_PATH), `${SKILL}3. Answered.\n`);
});

test('Ctrl-C and the end of input keep what was decided, and decide nothing more', NEEDS_TERMINAL, async () => {
  for (const [key, exit] of [
    [KEYS.interrupt, 130],
    [KEYS.end, 0],
  ]) {
    const project = await projectWith(...RULES);
    const session = atTerminal(project, ['review', ...project.ids]);
    await session.answer('a');
    await session.answer('r');
    await session.waitFor(/Reason.*: $/);
    session.type(key);
    assert.equal((await session.ended()).status, exit);
    assert.deepEqual(
      project.ids.map((id) => project.proposal(id).status),
      ['applied', 'pending', 'pending'],
    );
  }
  const project = await projectWith(RULES[0]);
  const early = atTerminal(project, ['review']);
  early.type(`a\r${KEYS.end}`);
  assert.deepEqual([(await early.ended()).status, project.read('AGENTS.md')], [0, AGENTS]);
});

test('control characters are spelled out, in the diff and around it', NEEDS_TERMINAL, async () => {
  const hidden = '\x1b[2K\x1b[1Aunseen\u202e\u200b\x9b';
  const evidence = [{ ref: 'c#e', timestamp: '2026-03-01', excerpt: `${hidden}\r\n+ forged\rline` }];
  const fields = { title: `Title\n${hidden}`, rationale: hidden, evidence, author: 'person' };
  const project = await projectWithUpdate(`${SKILL}3. Tag${hidden}\n`, fields);
  const session = atTerminal(project, ['review']);
  const screen = await session.answer('q');
  const { raw } = await session.ended();
  assert.ok(screen.includes('+3. Tag<U+001B>[2K<U+001B>[1Aunseen<U+202E><U+200B><U+009B>'));
  assert.ok(screen.includes('  │ + forged<U+000D>line') && screen.includes('Title<U+000A>'));
  for (const part of ['\x1b[2K', '\x1b[1A', '\u202e', '\u200b', '\x9b']) assert.ok(!raw.includes(part));
});

test('an undo that would lose a later change is refused, with the reason', NEEDS_TERMINAL, async () => {
  const project = await projectWith(RULES[0]);
  assert.equal((await atTerminal(project, ['review', '--undo', project.ids[0]]).ended()).status, 1);
  await approve(project.open(), project.proposal());
  project.write('AGENTS.md', project.read('AGENTS.md').replace('on weekdays', 'on sunny weekdays'));
  const session = atTerminal(project, ['review', project.ids[0]]);
  assert.match(await session.answer('q'), /Cannot be undone: [^]*\n\[d\]etails, \[s\]kip, \[q\]uit: $/);
  await session.ended();
});

test('a proposal that was decided elsewhere meanwhile is passed over', NEEDS_TERMINAL, async () => {
  const project = await projectWith(RULES[0], RULES[1]);
  const session = atTerminal(project, ['review', ...project.ids]);
  await session.waitFor();
  await approve(project.open(), project.proposal(project.ids[1]));
  session.type('s\r');
  assert.match((await session.ended()).text, /has changed meanwhile\. Applied on/);
});

test('companion scripts are shown and tested before their skill can be approved', NEEDS_TERMINAL, async () => {
  const project = await projectWith();
  const folder = '.claude/skills/release/scripts';
  const draft = draftOf(project.open(), SKILL_PATH, LONGER, { author: 'person' });
  draft.changes.push(
    { path: `${folder}/check.sh`, before: null, after: SCRIPT },
    { path: fixturesPathOf(`${folder}/check.sh`), before: null, after: JSON.stringify(FIXTURES) },
  );
  await submit(project.open(), draft);
  const session = atTerminal(project, ['review']);
  assert.match(await session.answer('t'), /Cannot be approved: The script check\.sh is untested/);
  assert.match(await session.answer('y'), /│ #!\/bin\/sh[^]*no sandbox/);
  assert.match(await session.answer('a'), /passed its test[^]*\[a\]pprove/);
  await session.ended();
  assert.equal(project.read(`${folder}/check.sh`), SCRIPT);
});

test('a change that a kill cut short is mended by the next review', NEEDS_TERMINAL, async () => {
  const project = await projectWith(RULES[0]);
  // Kills the process as soon as the target has been replaced, before any record says so.
  const killer = writeFile(
    join(scratchFolder(), 'kill.cjs'),
    `const fs = require('node:fs');
const { renameSync } = fs;
fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (to === ${JSON.stringify(join(project.root, 'AGENTS.md'))}) process.kill(process.pid, 'SIGKILL');
};`,
  );
  const killed = atTerminal(project, ['review'], { env: { NODE_OPTIONS: `--require ${killer}` } });
  await killed.answer('a');
  await killed.ended();
  const journal = project.open().store.path(journalName(project.root));
  assert.deepEqual([existsSync(journal), project.read('AGENTS.md').includes(RULES[0])], [true, true]);

  const session = atTerminal(project, ['review']);
  assert.match(await session.answer('q'), /put the files back as they were/);
  await session.ended();
  assert.deepEqual([existsSync(journal), project.read('AGENTS.md')], [false, AGENTS]);
});
