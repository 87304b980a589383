import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs, { chmodSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { actOnApproval, recoverInterrupted } from '../../../src/core/app/proposals/approve';
import { checkProposals } from '../../../src/core/app/proposals/check';
import { editProposal } from '../../../src/core/app/proposals/decide';
import { inputsOf } from '../../../src/core/app/proposals/inputs';
import { fileViews } from '../../../src/core/app/proposals/view';
import { readProposals, requireProposal } from '../../../src/core/formats/queue/records';
import { readForDeletion, readTarget } from '../../../src/core/guidance/files/targets';
import { unifiedDiff } from '../../../src/core/proposals/diffs';
import { planApply } from '../../../src/core/proposals/review/plan';
import { planUndo } from '../../../src/core/proposals/review/plan-undo';
import { draftRuleChange } from '../../../src/core/proposals/rules';
import { refuse, wasKilled } from '../../support/faults';
import { ROOT, scratchFolder, scratchProject } from '../../support/scratch';
import { CAN_LINK, IS_WINDOWS, NEEDS_LINKS } from '../../support/systems';
import { SKILL, SKILL_PATH, approvalFor, approve, draftOf, submit, submitRule, treeOf, undo } from './support';

const RULES = ['Run `make lint` first.', 'Keep migrations reversible.', 'Write café with its accent.'];
const ENCODINGS = {
  utf8: (text) => Buffer.from(text),
  marked: (text) => Buffer.from(`\ufeff${text}`),
  utf16: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};
const line = fc.constantFrom('', '# Title', '- an item', 'é', '  ', '## Lessons from past work', 'a\rb');
const savedFile = fc.record({
  lines: fc.array(fc.tuple(line, fc.constantFrom('\n', '\r\n')), { maxLength: 6 }),
  last: fc.constantFrom('', 'no newline'),
  encoding: fc.constantFrom(...Object.keys(ENCODINGS)),
  // Windows does not let a read-only file be replaced.
  mode: fc.constantFrom(0o644, 0o600, 0o755, IS_WINDOWS ? 0o666 : 0o444),
  kind: fc.constantFrom('file', 'file', ...(CAN_LINK ? ['link', 'dangling'] : []), 'missing'),
});

function projectWith(files = {}) {
  const scratch = scratchProject({ git: false });
  for (const [path, content] of Object.entries(files)) scratch.write(path, content);
  return { ...scratch, project: scratch.open() };
}

function projectSaved({ lines, last, encoding, mode, kind }) {
  const scratch = projectWith();
  const real = kind === 'file' ? 'AGENTS.md' : 'docs/agents.md';
  if (kind === 'file' || kind === 'link')
    chmodSync(scratch.write(real, ENCODINGS[encoding](lines.flat().join('') + last)), mode);
  if (kind === 'link' || kind === 'dangling') {
    mkdirSync(join(scratch.root, 'docs'), { recursive: true });
    symlinkSync(real, join(scratch.root, 'AGENTS.md'));
  }
  return scratch;
}

test('rules applied together or one by one, and undone in any order, restore every byte', async () => {
  const order = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });
  await fc.assert(
    fc.asyncProperty(savedFile, order, order, fc.boolean(), async (saved, applying, undoing, together) => {
      const { root, project } = projectSaved(saved);
      const original = treeOf(root);
      const proposals = [];
      for (const rule of RULES) proposals.push(await submitRule(project, rule));
      const ordered = applying.map((index) => proposals[index]);
      for (const batch of together ? [ordered] : ordered.map((each) => [each])) await approve(project, ...batch);
      for (const [done, index] of undoing.entries()) {
        const present = RULES.filter((rule) => readTarget(project.root, 'AGENTS.md').includes(`- ${rule}`));
        assert.deepEqual(
          present,
          RULES.filter((_, each) => undoing.indexOf(each) >= done),
        );
        await undo(project, proposals[index]);
      }
      assert.deepEqual(treeOf(root), original);
    }),
    { seed: 11, numRuns: 25 },
  );
});

test('any edit gives exactly its text, and undoing it restores every byte', async () => {
  await fc.assert(
    fc.asyncProperty(savedFile, fc.array(line, { maxLength: 6 }), async (saved, lines) => {
      const { root, project } = projectSaved(saved);
      const original = treeOf(root);
      const after = [...lines, 'the end'].join('\n');
      const proposal = await submit(project, draftOf(project, 'AGENTS.md', after, { category: 'drift' }));
      await approve(project, proposal);
      assert.equal(readTarget(project.root, 'AGENTS.md').replace(/\n$/, ''), after);
      await undo(project, proposal);
      assert.deepEqual(treeOf(root), original);
    }),
    { seed: 12, numRuns: 25 },
  );
});

test("a rule takes on the file's mark, line endings, lack of a final newline, mode and second name", async () => {
  const { root, project, read } = projectWith({ 'AGENTS.md': '\ufeff# App\r\n\r\nBe brief.' });
  chmodSync(join(root, 'AGENTS.md'), 0o600);
  linkSync(join(root, 'AGENTS.md'), join(root, 'notes.md'));
  await approve(project, await submitRule(project, RULES[0]));
  assert.equal(read('notes.md'), `\ufeff# App\r\n\r\nBe brief.\r\n\r\n## Lessons from past work\r\n\r\n- ${RULES[0]}`);
  assert.equal(statSync(join(root, 'AGENTS.md')).mode & 0o777, IS_WINDOWS ? 0o666 : 0o600);
});

test('the last line of a file without a final newline is not shown as changed, and its patch stays exact', async () => {
  const before = '## Lessons from past work\n\n- Be brief.';
  const { project, read } = projectWith({ 'AGENTS.md': before });
  const proposal = await submitRule(project, RULES[0]);
  const shown = (plan) => fileViews(plan)[0].hunks.flatMap(({ lines }) => lines.slice(2));
  assert.deepEqual(shown(planApply(inputsOf(project), [proposal])), [' - Be brief.', `+- ${RULES[0]}`]);
  assert.match(unifiedDiff(proposal.changes[0]), /\n-- Be brief\.\n\\ No newline at end of file\n/);

  await approve(project, proposal);
  assert.equal(read('AGENTS.md'), `${before}\n- ${RULES[0]}`);
  const undoing = planUndo(inputsOf(project), requireProposal(project, proposal.id));
  assert.deepEqual(shown(undoing), [' - Be brief.', `-- ${RULES[0]}`]);
  await undo(project, proposal);
  assert.equal(read('AGENTS.md'), before);
});

test('a draft that would end such a file with a newline leaves it without, and shows only its own lines', async () => {
  const { project, read } = projectWith({ [SKILL_PATH]: SKILL.trimEnd() });
  const proposal = await submit(project, draftOf(project, SKILL_PATH, `${SKILL}3. Run \`make notes\`.\n`));
  const [{ hunks }] = fileViews(planApply(inputsOf(project), [proposal]));
  assert.deepEqual(
    hunks.flatMap(({ lines }) => lines.filter((line) => !line.startsWith(' '))),
    ['+3. Run `make notes`.'],
  );
  await approve(project, proposal);
  assert.equal(read(SKILL_PATH), `${SKILL}3. Run \`make notes\`.`);
});

test('an approval of anything but the present plan writes nothing', async () => {
  const { project, read, write } = projectWith({ 'AGENTS.md': 'One.\n' });
  const proposal = await submitRule(project, RULES[0]);
  const stale = approvalFor(project, proposal);
  write('AGENTS.md', 'One.\nTwo.\n');
  await assert.rejects(actOnApproval(project, stale), { code: 'changed_since_shown' });
  const beforeEdit = approvalFor(project, proposal);
  await editProposal(project, proposal.id, { rule: 'Something else.' });
  await assert.rejects(actOnApproval(project, beforeEdit), { code: 'changed_since_shown' });
  assert.equal(read('AGENTS.md'), 'One.\nTwo.\n');

  const current = approvalFor(project, proposal);
  await actOnApproval(project, current);
  await assert.rejects(actOnApproval(project, current), { code: 'changed_since_shown' });
  await assert.rejects(actOnApproval(project, { ...current, direction: 'undo' }), { code: 'changed_since_shown' });
  assert.equal(read('AGENTS.md'), 'One.\nTwo.\n\n## Lessons from past work\n\n- Something else.\n');
});

test("a changed target is merged, a clash is refused, and undo keeps the person's later edits", async () => {
  const { project, read, write } = projectWith({ [SKILL_PATH]: SKILL });
  const proposal = await submit(project, draftOf(project, SKILL_PATH, SKILL.replace('make test', 'make check')));
  write(SKILL_PATH, SKILL.replace('make test', 'make verify'));
  assert.match(
    planApply(inputsOf(project), [proposal]).refused.get(proposal.id),
    /SKILL\.md changed in the same place/,
  );

  write(SKILL_PATH, SKILL.replace('# Release', '# Releasing'));
  await approve(project, proposal);
  write(SKILL_PATH, `${read(SKILL_PATH)}3. Celebrate.\n`);
  assert.equal(
    read(SKILL_PATH),
    `${SKILL.replace('# Release', '# Releasing').replace('make test', 'make check')}3. Celebrate.\n`,
  );
  await undo(project, proposal);
  assert.equal(read(SKILL_PATH), `${SKILL.replace('# Release', '# Releasing')}3. Celebrate.\n`);
});

test('undoing over a later edit of the same line warns, and keeps that edit in a snapshot', async () => {
  const { project, read, write } = projectWith({ [SKILL_PATH]: SKILL });
  const proposal = await submit(project, draftOf(project, SKILL_PATH, SKILL.replace('make test', 'make check')));
  await approve(project, proposal);
  write(SKILL_PATH, SKILL.replace('make test', 'make mine'));
  assert.match(planUndo(inputsOf(project), requireProposal(project, proposal.id)).warnings[0], /has changed since/);
  await undo(project, proposal);
  assert.equal(read(SKILL_PATH), SKILL);
  assert.match(project.store.readText(`archive/snap-2/${SKILL_PATH}`), /make mine/);
});

test('a new skill leaves no folder behind, and a deleted one is archived and comes back whole', async () => {
  const [picture, script] = ['.claude/skills/release/logo.png', '.claude/skills/release/run.sh'];
  const { root, project } = projectWith({
    [SKILL_PATH]: SKILL,
    [picture]: Buffer.from([0x89, 0, 13, 10, 0xff]),
    [script]: 'true\n',
  });
  chmodSync(join(root, script), 0o755);
  const original = treeOf(root);
  const added = await submit(
    project,
    draftOf(project, '.agents/skills/ship/SKILL.md', SKILL.replace('name: release', 'name: ship')),
  );
  await approve(project, added);
  await undo(project, added);
  assert.deepEqual(treeOf(root), original);

  const changes = [SKILL_PATH, picture, script].map((path) => ({
    path,
    before: readForDeletion(project.root, path),
    after: null,
  }));
  const deletion = await submit(project, draftOf(project, SKILL_PATH, null, { changes }));
  await approve(project, deletion);
  assert.deepEqual(Object.keys(treeOf(root)), ['.claude', '.claude/skills']);
  assert.deepEqual([...readFileSync(project.store.path(`archive/snap-3/${picture}`))], [0x89, 0, 13, 10, 0xff]);
  await undo(project, deletion);
  assert.deepEqual(treeOf(root), original);
});

test('an applied rule is reworded in place and retired with its heading', async () => {
  const { project, read } = projectWith({ 'AGENTS.md': '# App\n' });
  const applyChange = async (from, text) =>
    (await approve(project, await submit(project, draftRuleChange(project.root, from, text)))).proposals[0];
  const [first] = (await approve(project, await submitRule(project, RULES[0]))).proposals;
  const second = await applyChange(first, 'Lint first.');
  assert.equal(read('AGENTS.md'), '# App\n\n## Lessons from past work\n\n- Lint first.\n');
  assert.equal(draftRuleChange(project.root, first, null), undefined);
  await applyChange(second, null);
  assert.equal(read('AGENTS.md'), '# App\n');
});

test(
  'a link is refused once it leaves the project or enters .git, also when it was made after the review',
  NEEDS_LINKS,
  async () => {
    for (const destination of [scratchFolder(), '../.git']) {
      const { root, project } = projectWith({ '.git/keep': '', '.claude/keep': '' });
      const proposal = await submit(project, draftOf(project, SKILL_PATH, SKILL));
      const approval = approvalFor(project, proposal);
      symlinkSync(destination, join(root, '.claude/skills'));
      await assert.rejects(actOnApproval(project, approval), { code: 'changed_since_shown' });
      assert.match(
        planApply(inputsOf(project), [proposal]).refused.get(proposal.id),
        /it leads (outside the project|into git's own folder)/,
      );
      assert.equal(fs.existsSync(join(root, SKILL_PATH)), false);
    }
  },
);

test("only a connection reaches an agent's settings, and none blocks the next", async () => {
  const { project, read } = projectWith();
  const connect = (path, fields = {}) =>
    submit(project, draftOf(project, path, '{}\n', { category: 'connection', topic: 'connection', ...fields }));
  assert.equal((await connect('.mcp.json', { category: 'rule', topic: 'a' })).reason, 'target_not_allowed');
  assert.equal((await connect('AGENTS.md', { topic: 'b' })).reason, 'target_not_allowed');
  const first = await connect('.mcp.json');
  await approve(project, first);
  await undo(project, first);
  await approve(project, await connect('.mcp.json'));
  assert.equal(read('.mcp.json'), '{}\n');
});

async function batchOfThree() {
  const scratch = projectWith({ 'AGENTS.md': '# App\r\n', [SKILL_PATH]: SKILL });
  const { project } = scratch;
  const proposals = [
    await submitRule(project, RULES[0]),
    await submit(
      project,
      draftOf(project, '.agents/skills/ship/SKILL.md', SKILL.replace('name: release', 'name: ship')),
    ),
    await submit(project, draftOf(project, SKILL_PATH, `${SKILL}3. Rest.\n`)),
  ];
  return { ...scratch, approval: approvalFor(project, ...proposals), original: treeOf(scratch.root) };
}

test('a batch whose last write fails changes nothing', async (context) => {
  const { root, project, approval, original } = await batchOfThree();
  const rename = fs.renameSync;
  context.mock.method(fs, 'renameSync', (from, to) => {
    if (to === join(root, SKILL_PATH)) throw Object.assign(new Error('full'), { code: 'ENOSPC', path: to });
    rename(from, to);
  });
  await assert.rejects(actOnApproval(project, approval), /Nothing was changed\. .*SKILL\.md: the disk is full/);
  assert.deepEqual(treeOf(root), original);
  assert.deepEqual(
    readProposals(project).map(({ status }) => status),
    ['pending', 'pending', 'pending'],
  );
});

test('a file that cannot be put back keeps no other from it, and is put back later', async (context) => {
  const { root, project, approval, original, read } = await batchOfThree();
  const faults = [
    refuse(context, 'renameSync', /release.SKILL\.md\.forge-writing/, 'ENOSPC'),
    refuse(context, 'rmSync', /ship.SKILL\.md$/, 'EBUSY'),
  ];
  await assert.rejects(
    actOnApproval(project, approval),
    /failed \(.*release.SKILL\.md: the disk is full\), and is not yet fully taken back \(.*ship.SKILL\.md: another program/,
  );
  assert.doesNotMatch(read('AGENTS.md'), /make lint/);
  for (const fault of faults) fault.end();
  assert.equal(await recoverInterrupted(project), 'rolled-back');
  assert.deepEqual(treeOf(root), original);
});

for (const [moment, outcome, status] of [
  ['release/SKILL.md', 'rolled-back', 'pending'],
  ['proposals/records/', 'completed', 'applied'],
]) {
  test(`a batch killed while writing ${moment} is ${outcome}`, async () => {
    const { root, env, project, approval, original, read } = await batchOfThree();
    const program = `
      const fs = require('node:fs');
      const path = require('node:path');
      const rename = fs.renameSync;
      fs.renameSync = (from, to) => (to.replaceAll(path.sep, '/').includes('${moment}') ? process.kill(process.pid, 'SIGKILL') : rename(from, to));
      const project = require('./src/core/store/project').openProject({ folder: process.argv[1], env: process.env });
      require('./src/core/app/proposals/approve').actOnApproval(project, JSON.parse(process.argv[2]));`;
    const child = spawnSync(process.execPath, ['--require', 'tsx/cjs', '-e', program, root, JSON.stringify(approval)], {
      cwd: ROOT,
      env,
    });
    assert.ok(wasKilled(child), String(child.stderr));
    assert.match(read('AGENTS.md'), /make lint/);
    assert.equal(checkProposals(project)[0].code, 'interrupted-change');
    // The dead process's lock would be taken over after ten seconds.
    rmSync(project.store.path('locks'), { recursive: true });

    assert.equal(await recoverInterrupted(project), outcome);
    assert.deepEqual(
      readProposals(project).map((each) => each.status),
      [status, status, status],
    );
    for (const proposal of status === 'applied' ? readProposals(project) : []) await undo(project, proposal);
    assert.deepEqual(treeOf(root), original);
    assert.deepEqual(checkProposals(project), []);
  });
}

test('two level-ups drafted from one skill get a level each', async () => {
  const text = `${SKILL}\n## Level History\n\n- **Lv.1** -- Base.\n`;
  const { project, read } = projectWith({ [SKILL_PATH]: text });
  const levelUp = (what) => submit(project, draftOf(project, SKILL_PATH, `${text}- **Lv.2** -- ${what}.\n`));
  await approve(project, await levelUp('Notes'), await levelUp('Tags'));
  assert.equal(read(SKILL_PATH), `${text}- **Lv.2** -- Notes.\n- **Lv.3** -- Tags.\n`);
});

test('a batch cannot take the project past the limit of skills', async () => {
  const skill = (index) => [`.claude/skills/s${index}/SKILL.md`, SKILL.replace('name: release', `name: s${index}`)];
  const { project } = projectWith(Object.fromEntries(Array.from({ length: 99 }, (_, index) => skill(index))));
  const [last, extra] = [
    await submit(project, draftOf(project, ...skill(99))),
    await submit(project, draftOf(project, ...skill(100))),
  ];
  assert.deepEqual([...planApply(inputsOf(project), [last, extra]).refused.keys()], [extra.id]);
});

test('a batch cannot create two files whose names differ only in case', async () => {
  const { project } = projectWith({});
  const rules = (name) =>
    draftOf(project, `.claude/rules/${name}.md`, `- Mind ${name}.\n`, { category: 'rule', author: 'person' });
  const [first, second] = [await submit(project, rules('api')), await submit(project, rules('API'))];
  assert.deepEqual(
    [...planApply(inputsOf(project), [first, second]).refused],
    [[second.id, '.claude/rules/API.md and the new .claude/rules/api.md are one file on Windows and macOS.']],
  );
});
