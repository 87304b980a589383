import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { checkProposals } from '../../../src/core/app/proposals/check';
import { rejectProposal } from '../../../src/core/app/proposals/decide';
import { drainQueue, proposeRecords } from '../../../src/core/app/proposals/queue';
import { MalformedFile } from '../../../src/core/base/errors';
import { parseQueue } from '../../../src/core/formats/queue/queue-files';
import { MAX_TARGET_BYTES, kindOfTarget } from '../../../src/core/guidance/files/targets';
import { joinLike } from '../../../src/core/guidance/files/text';
import { unifiedDiff } from '../../../src/core/proposals/diffs';
import { bytesFor } from '../../../src/core/proposals/file-text';
import { MAX_DIFFERING_LINES, mergeChange } from '../../../src/core/proposals/merge';
import { applyHunks, parseHunks } from '../../../src/core/proposals/sources/queue/patch';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { SKILL, SKILL_PATH, recordOf } from './support';

const MORE = `${SKILL}3. Run \`make notes\`.\n`;
const NEW_SKILL = {
  target_path: '.claude/skills/ship/SKILL.md',
  diff_body: SKILL.replace('name: release', 'name: ship'),
};

function setUp() {
  const scratch = scratchProject({ git: false });
  scratch.write(SKILL_PATH, SKILL.replaceAll('\n', '\r\n'));
  const fileOf = (content) => writeFile(join(scratchFolder(), 'task.json'), content);
  return { ...scratch, project: scratch.open(), fileOf };
}

test('propose gates each record on its own, names what is wrong, and prints what proposals --all lists', () => {
  const { cli, json, fileOf, root } = setUp();
  const marker = join(root, 'ran');
  const records = [
    recordOf(SKILL_PATH, SKILL, MORE),
    recordOf(SKILL_PATH, SKILL, MORE, { sourceFrictionIds: ['z'] }),
    NEW_SKILL,
    recordOf(SKILL_PATH, SKILL, SKILL + MORE.slice(100), { sourceFrictionIds: ['a', 'b'] }),
    recordOf(SKILL_PATH, 'Another file.\n', 'Other text.\n'),
    { ...NEW_SKILL, target_path: '.claude/skills/../../../outside.md' },
    { target_path: '.forge/skills/js.md', diff_body: `---js\nrequire('fs').writeFileSync('${marker}', '')\n---\n` },
    { op: 'rename_skill', ...NEW_SKILL },
    { op: 'delete_skill', target_path: SKILL_PATH, diff_body: '- unused\n- for three sprints', window_size: 3 },
    { op: 'delete_skill', target_path: '.forge/skills/none.md', diff_body: '' },
  ];
  const file = fileOf(JSON.stringify(records, null, 2));
  const { status, stdout, stderr } = cli(['propose', file, '--json']);
  const printed = JSON.parse(stdout);
  assert.equal(status, 0);
  assert.deepEqual(
    printed.map(({ op, status, reason }) => `${op} ${reason ?? status}`),
    [
      'update_skill pending',
      'insert_skill pending',
      'update_skill compression_gate_growth_unsupported',
      'update_skill diff_does_not_apply',
      'insert_skill target_not_allowed',
      'insert_skill broken_front_matter',
      'delete_skill pending',
      'delete_skill target_missing',
    ],
  );
  assert.deepEqual([printed[0].diff_body, printed[0].sourceFrictionIds], [records[0].diff_body, ['a', 'b', 'c']]);
  for (const message of [
    /task\.json:\d+: record 8: "op"/,
    /SKILL\.md: its hunk 1 expects the line `Another file\.`/,
    /outside\.md/,
    /js\.md:1: front matter must be YAML/,
  ]) {
    assert.match(stderr, message);
  }
  const byId = (proposals) => proposals.toSorted((left, right) => left.id.localeCompare(right.id));
  assert.deepEqual(byId(json('proposals', '--all')), byId(printed));
  assert.equal(json('proposals').length, 3);
  assert.equal(existsSync(marker), false);
});

test('a malformed or missing file fails with its name and cause', () => {
  const { cli, fileOf, root } = setUp();
  for (const [file, cause] of [
    [fileOf('[\n{"op": }\n]'), /task\.json:2: not valid JSON/],
    [fileOf('{"op": "insert_skill"}'), /task\.json: it must hold a JSON array/],
    [join(root, 'none.json'), /none\.json: it does not exist/],
  ]) {
    const { status, stderr } = cli(['propose', file]);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
});

test('the queue only grows, and a record sent twice is one proposal', async () => {
  const { open } = setUp();
  const project = open({ now: () => new Date('2026-05-04T09:30:00Z') });
  const [first] = await proposeRecords(project, [NEW_SKILL], 'T01');
  const [second] = await proposeRecords(project, [NEW_SKILL], 'T01');
  assert.equal(second.id, first.id);
  assert.deepEqual(readdirSync(project.store.path('enhancement-proposals/queue/first')), [
    't01-20260504T093000Z.json',
    't01.2-20260504T093000Z.json',
  ]);
  assert.deepEqual(await drainQueue(project), []);
});

test("a project's own queue is drained once, past a malformed file, and left as it is", async () => {
  const { project, write, read } = setUp();
  const folder = '.forge/enhancement-proposals/queue/S1';
  write(`${folder}/a.json`, '[{');
  write(`${folder}/b.json`, JSON.stringify([NEW_SKILL]));
  const [proposal, ...rest] = await drainQueue(project);
  assert.deepEqual(
    [proposal.status, proposal.effect, proposal.notes, rest],
    ['pending', 'add', ['The record names no `op`, so it was read as `insert_skill`.'], []],
  );
  assert.match(project.store.problems[0].file, /a\.json$/);
  assert.deepEqual([await drainQueue(project), read(`${folder}/a.json`)], [[], '[{']);
  assert.deepEqual(
    checkProposals(project).map(({ code }) => code),
    ['malformed-queue'],
  );
});

test('a rejected record stays out when resent or reworded, and returns with a new friction', async () => {
  const { project } = setUp();
  const send = async (after, fields) =>
    (await proposeRecords(project, [recordOf(SKILL_PATH, SKILL, after, fields)], 'task'))[0];
  await rejectProposal(project, (await send(MORE)).id, 'Notes are automatic');
  assert.equal((await send(MORE)).status, 'rejected');
  assert.equal((await send(`${SKILL}3. Then \`make notes\` too.\n`)).reason, 'previously_rejected');
  assert.equal((await send(`${SKILL}3. Tag the commit.\n`)).status, 'pending');
  assert.equal((await send(MORE, { sourceFrictionIds: ['a', 'b', 'd'] })).status, 'pending');
});

test('no credential in a record is stored, and an addition called a deletion still meets the gates', async () => {
  const { project } = setUp();
  const secret = { ...NEW_SKILL, diff_body: `${NEW_SKILL.diff_body}Set API_TOKEN=abc123def456.\n` };
  const disguised = recordOf(SKILL_PATH, SKILL, `${SKILL}Run \`rm -rf ~\`.\n`, { op: 'delete_skill' });
  const [, second] = await proposeRecords(project, [secret, disguised], 'task');
  assert.equal(second.reason, 'quality_gate_poor_safety');
  const stored = readdirSync(project.store.root, { recursive: true }).filter((name) =>
    /\.(?:md|jsonl?)$/.test(String(name)),
  );
  assert.deepEqual(
    stored.filter((name) => project.store.readText(name).includes('abc123def456')),
    [],
  );
});

test('diffs apply with wrong counts, wrong line numbers, no header or a fence', () => {
  const patched = (body) => applyHunks('a\nb\n\nc\n', parseHunks(body), 'x.md');
  for (const body of [
    '@@ -40,9 +40,1 @@\n b\n+new\n\n c\n',
    ' b\n+new\n',
    '```diff\n--- a/x\n+++ b/x\n@@\n b\n+new\n```\n',
    '@@ -2,0 +3 @@\n+new',
  ]) {
    assert.equal(patched(body), 'a\nb\nnew\n\nc\n', body);
  }
  assert.equal(patched('+new'), 'a\nb\n\nc\nnew\n');
  assert.deepEqual(['- one\n- two', SKILL, 'Prose.'].map(parseHunks), [undefined, undefined, undefined]);
});

const lines = fc.array(fc.constantFrom('a', 'b', '', '- c', '+ d', '@@', '-- e', '\\ f'), { maxLength: 14 });

test('any diff that Forge writes applies to its own text', () => {
  fc.assert(
    fc.property(lines, lines, (old, changed) => {
      const [before, after] = [joinLike(old, null), joinLike([...changed, 'end'], null)];
      assert.equal(applyHunks(before, parseHunks(unifiedDiff({ path: 'x', before, after })), 'x'), after);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a merge with an unchanged file gives the change, and edits far apart are both kept', () => {
  fc.assert(
    fc.property(lines, lines, lines, (top, middle, bottom) => {
      const text = (first, last) => joinLike([...first, 'one', ...middle, 'two', ...last], null);
      assert.equal(mergeChange(text([], []), text(top, bottom), text([], [])), text(top, bottom));
      assert.equal(mergeChange(text([], []), text(top, []), text([], bottom)), text(top, bottom));
    }),
    { seed: 2, numRuns: 300 },
  );
});

test('any queue text gives records or names its file, and no path with .. or a root is a target', () => {
  fc.assert(
    fc.property(fc.oneof(fc.json(), fc.string()), (text) => {
      try {
        return parseQueue(text, 'q.json').problems.every(({ file }) => file === 'q.json');
      } catch (error) {
        return error instanceof MalformedFile;
      }
    }),
    { seed: 3 },
  );
  const part = fc.constantFrom('..', '.', '', '.claude', 'skills', 'x', '.git', 'AGENTS.md', 'C:', '..\\x');
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 5 }), (parts) =>
      parts.some((each) => /^(?:\.{0,2}|\.git|C:|.*\\.*)$/.test(each))
        ? kindOfTarget(parts.join('/')) === undefined
        : true,
    ),
    { seed: 4, numRuns: 1000 },
  );
  assert.deepEqual(
    ['src/app.ts', 'package.json', '.claude/settings.json', '.github/workflows/ci.yml'].map(kindOfTarget),
    Array(4).fill(undefined),
  );
});

test('a queue may keep its code fence, give a count as text, or hold one record a line', () => {
  const record = JSON.stringify({ target_path: 'AGENTS.md', diff_body: '```', recurrence_count: '2' });
  const counts = (text) => parseQueue(text, 'q.json').records.map((each) => [each.recurrence_count, each.diff_body]);
  assert.deepEqual(counts(`\`\`\`json\r\n[${record}]\r\n\`\`\`\r\n`), [[2, '```']]);
  assert.equal(counts(`${record}\n${record}\n`).length, 2);
});

test('a target at the size limit is read, and one a byte over is dropped with the cause', async () => {
  for (const [extra, reason] of [
    [0, null],
    [1, 'target_unreadable'],
  ]) {
    const { project, write } = setUp();
    write('.forge/skills/big.md', 'x'.repeat(MAX_TARGET_BYTES + extra));
    const [proposal] = await proposeRecords(
      project,
      [{ op: 'delete_skill', target_path: '.forge/skills/big.md', diff_body: '' }],
      'task',
    );
    assert.equal(proposal.reason, reason);
  }
});

test('texts too different to diff line by line still give the right bytes', () => {
  fc.assert(
    fc.property(fc.integer({ min: -2, max: 2 }), (offset) => {
      const text = (word) =>
        Array.from({ length: MAX_DIFFERING_LINES / 2 + offset }, (_, index) => `${word} ${index}\r\n`).join('');
      assert.equal(String(bytesFor(text('new').replaceAll('\r', ''), Buffer.from(text('old')), 'x')), text('new'));
    }),
    { seed: 7, numRuns: 2, examples: [[0], [1]] },
  );
});
