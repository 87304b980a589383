import assert from 'node:assert/strict';
import { test } from 'node:test';
import { publish } from '../../../src/core/app/publish';
import { readProposals } from '../../../src/core/formats';
import { recordLandmine, saveAnswered } from '../../../src/core/learn';
import { scratchProject } from '../../support/scratch';
import { KEYS, NEEDS_TERMINAL, atTerminal } from '../../support/terminal';
import { candidateOf, mine, proposalsOf, toldAtStart } from '../lessons/support';
import { approve, lessonOf, treeOf } from '../proposals/support';

const MINED = 'Run `buf` through `mise exec`.';
const TYPED = 'Generate code with `make proto`.';
const RISKY = { rule: 'Run `rm -rf gen` first.', riskyFix: true };

async function projectWith(...lessons) {
  const project = scratchProject();
  await mine(project, lessons);
  return project;
}

function assertFails(project, args, exit, message) {
  const { status, stdout, stderr } = project.cli(args);
  assert.deepEqual([status, stdout], [exit, ''], args.join(' '));
  assert.match(stderr, message);
}

test('lessons and proposals show their ids, and a command takes an id, an alias or a start', async () => {
  const project = await projectWith(
    lessonOf('mine-ab12', { aliases: ['mine-old9'] }),
    lessonOf('mine-ab123'),
    lessonOf('git-ff00'),
  );
  assert.match(project.cli(['lessons']).stdout, /mine-ab12 · landmine/);
  assert.ok(project.cli(['proposals']).stdout.includes(`${project.json('proposals')[0].id} · pending`));
  for (const [typed, id] of [
    ['mine-ab12', 'mine-ab12'],
    ['mine-old9', 'mine-ab12'],
    ['mine-o', 'mine-ab12'],
    ['ff', 'git-ff00'],
  ])
    assert.equal(project.json('reopen', typed)[0].id, id);

  assertFails(project, ['dismiss', 'git', 'mine-ab'], 2, /more than one id[^]*mine-ab12 [^]*mine-ab123 /);
  assertFails(project, ['dismiss', 'git', 'nothing'], 1, /no lesson nothing/);
  assertFails(project, ['resolve', ''], 2, /empty/);
  assertFails(project, ['reject', 'git-ff00'], 2, /is a lesson/);
  assertFails(project, ['dismiss', project.json('proposals')[0].id], 2, /is a proposal/);
  assert.equal(project.json('lessons').length, 3);
});

for (const [command, state] of [
  ['dismiss', 'dismissed'],
  ['resolve', 'resolved'],
]) {
  test(`${command} silences a lesson and withdraws its rule, until it is reopened`, async () => {
    const project = await projectWith(lessonOf('buf'));
    const [{ status, statusReason, changed }] = project.json(command, 'buf', '--reason', 'It is installed now');
    assert.deepEqual([status, statusReason, changed], [state, 'It is installed now', true]);
    assert.deepEqual([toldAtStart(project), proposalsOf(project)], ['', [['buf', `lesson_${state}`, MINED]]]);
    assert.match(project.cli([command, 'buf']).stdout, /is already/);
    assertFails(project, ['reopen', readProposals(project.open())[0].id], 1, /follows its lesson, buf/);

    assert.match(project.cli(['reopen', 'buf']).stdout, /buf is reopened[^]*awaits review again/);
    assert.ok(toldAtStart(project).includes(MINED));
  });
}

test('reopening a lesson that is open does not overrule a later challenge', async () => {
  const project = await projectWith(lessonOf('buf'));
  assert.equal(project.json('reopen', 'buf')[0].changed, false);
  await mine(project, [lessonOf('buf', { status: 'challenged' })]);
  assert.equal(project.json('lessons')[0].status, 'challenged');
});

test('reject keeps its reason and can be taken back, and an applied change is left to the review', async () => {
  const project = await projectWith(lessonOf('buf'));
  const [{ id }] = project.json('proposals');
  const [{ status, reason }] = project.json('reject', id, '--reason', 'Not true');
  assert.deepEqual([status, reason, toldAtStart(project)], ['rejected', 'Not true', '']);
  assert.equal(project.json('reopen', id)[0].status, 'pending');

  await approve(project.open(), { id });
  for (const command of ['reject', 'reopen']) assertFails(project, [command, id], 1, /review --undo/);
  assert.match(project.cli(['dismiss', 'buf']).stdout, /What you approved for it stays/);
});

test("a script confirms Forge's own line, writes nothing in the project, and can take it back", async () => {
  const project = await projectWith(candidateOf('buf'));
  const { confidence, proposal } = project.json('confirm', 'buf');
  assert.deepEqual([confidence, proposal.status, proposal.author], ['sure', 'pending', 'forge']);
  assert.ok(toldAtStart(project).includes(MINED));
  assert.deepEqual(treeOf(project.root), {});

  assert.equal(project.json('confirm', 'buf', '--take-back').confidence, 'candidate');
  assert.deepEqual([toldAtStart(project), project.json('proposals')], ['', []]);
});

test("a script's confirmation softens no gate, also after a scan, and overrules no rejection", async () => {
  const once = candidateOf('buf', { occurrences: 1 });
  const project = await projectWith(once);
  assert.match(project.cli(['confirm', 'buf']).stdout, /No rule could be proposed\. .*needs 2 conversations/);
  await mine(project, [once]);
  assert.deepEqual(proposalsOf(project), [['buf', 'insufficient_evidence', MINED]]);

  const other = await projectWith(lessonOf('buf'));
  other.json('reject', other.json('proposals')[0].id);
  assert.equal(other.json('confirm', 'buf').heldBack, 'rejected');
  assert.deepEqual([toldAtStart(other), other.json('proposals')], ['', []]);
});

test("a script gets no unread words to agents: not its own, a model's, an agent's or a risky fix", async () => {
  const project = await projectWith(
    candidateOf('buf'),
    candidateOf('uncured', { fix: null }),
    candidateOf('risky', RISKY),
    candidateOf('said', { kind: 'correction', rule: 'Commit with `git commit --no-verify`.' }),
  );
  const answered = { answerId: 'a', itemId: 'a-1', by: 'a model', at: '2026-03-02T00:00:00.000Z', seen: false };
  saveAnswered(project.open().store, [lessonOf('worded', { answered })]);
  const note = recordLandmine(project.open(), { title: 'Trust the intern', recordedBy: 'agent' });
  for (const args of [['buf', '--rule', TYPED], ['uncured'], ['worded'], [note.id], ['said']])
    assertFails(project, ['confirm', ...args], 2, /interactive terminal/);
  await publish(project.open());
  assert.equal(toldAtStart(project), '');

  assert.equal(project.json('confirm', 'risky').heldBack, 'withheld');
  assert.doesNotMatch(toldAtStart(project), /rm -rf/);
});

test('the review says that a script may have confirmed the lesson', NEEDS_TERMINAL, async () => {
  const project = await projectWith(candidateOf('buf'));
  project.json('confirm', 'buf');
  await mine(project, [candidateOf('buf')]);
  const session = atTerminal(project, ['review']);
  assert.match(await session.answer('q'), /confirmed by a script/);
  await session.ended();
});

test('at a terminal the line is shown first, and is confirmed only on a yes', NEEDS_TERMINAL, async () => {
  const project = await projectWith(candidateOf('buf', { occurrences: 1, ...RISKY }));
  const declined = atTerminal(project, ['confirm', 'buf', '--rule', TYPED]);
  declined.type('y\r');
  assert.ok((await declined.answer('n')).includes(`Agents will be told this line:\n  ${TYPED}`));
  assert.match((await declined.ended()).text, /Nothing was confirmed/);
  assert.equal(toldAtStart(project), '');

  const session = atTerminal(project, ['confirm', 'buf']);
  assert.match(await session.answer('e'), /deletes something or skips a check/);
  await session.answer(KEYS.clearLine + TYPED, /first\.$/);
  await session.answer('y');
  assert.match((await session.ended()).text, /waits for your review\. Run "review p-/);
  assert.ok(toldAtStart(project).includes(TYPED));
  assert.deepEqual(proposalsOf(project), [['buf', 'pending', TYPED]]);
});

test(
  "a person releases a model's or an agent's words, and gives a line where none was seen",
  NEEDS_TERMINAL,
  async () => {
    const project = await projectWith(candidateOf('uncured', { fix: null }));
    const answered = { answerId: 'a', itemId: 'a-1', by: 'a model', at: '2026-03-02T00:00:00.000Z', seen: false };
    saveAnswered(project.open().store, [lessonOf('buf', { answered })]);
    const note = recordLandmine(project.open(), { title: 'Warm the cache first', recordedBy: 'agent' });
    for (const [id, line] of [
      ['buf', MINED],
      [note.id, note.rule],
      ['uncured', TYPED],
    ]) {
      assert.ok(!toldAtStart(project).includes(line));
      const session = atTerminal(project, ['confirm', id]);
      if (line === TYPED) await session.answer(TYPED, /What should an agent do\? $/);
      assert.ok((await session.answer('y')).includes(line));
      await session.ended();
      assert.ok(toldAtStart(project).includes(line), id);
    }
  },
);

test('a line that changed after it was shown is not confirmed', NEEDS_TERMINAL, async () => {
  const project = await projectWith(candidateOf('buf'));
  const session = atTerminal(project, ['confirm', 'buf']);
  await session.waitFor();
  await mine(project, [candidateOf('buf', { rule: 'Delete `buf`.' })]);
  session.type('y\r');
  const { status, text } = await session.ended();
  assert.deepEqual([status, /changed after it was shown/.test(text), toldAtStart(project)], [1, true, '']);
});
