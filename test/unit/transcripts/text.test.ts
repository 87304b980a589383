import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  FAILED_BUDGET,
  OK_BUDGET,
  condense,
  maskedEnds,
  maskedStart,
} from '../../../src/core/observe/transcripts/condense';
import { below, normalPath, resolvePath } from '../../../src/core/observe/transcripts/paths';
import { isGlance } from '../../../src/core/calls/call';
import { contentsOf } from '../../support/contents';
import { scratchProject } from '../../support/scratch';
import { claude, claudeFile, ingest } from './support';

const numbered = (amount, text) => Array.from({ length: amount }, (_, index) => `${text} ${index}`);
const SECRET = `ghp_${'Zq7'.repeat(12)}`;

test('the line that names the cause survives in the middle of long output, with the line after it', () => {
  const lines = [
    ...numbered(300, 'FAIL case'),
    'sh: 1: jq: not found',
    '  while running setup',
    ...numbered(300, 'FAIL other'),
  ];
  const condensed = condense(lines.join('\n'), OK_BUDGET);
  assert.match(
    condensed,
    /^FAIL case 0\n[^]*\n…\nsh: 1: jq: not found\n {2}while running setup\n[^]*…\n[^]*FAIL other 299$/,
  );
  assert.ok(condensed.length < 1200);
});

test('colours and redrawn progress are removed', () => {
  assert.equal(
    condense('\x1b]0;title\x07\x1b[1;31merror\x1b[0m\r\n10%\r50%\r100%\r\ndone\n', OK_BUDGET),
    'error\n100%\ndone',
  );
});

test('condensed output is within its cap, is valid text, and is made of the original’s lines', () => {
  const line = fc
    .tuple(fc.constantFrom('error: x', 'fine', '😀', ' ', 'not found'), fc.constantFrom(1, 1, 1, 20, 900))
    .map(([text, times]) => text.repeat(times));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 200, size: 'max' }), (lines) => {
      const text = lines.join('\n');
      const condensed = condense(text, FAILED_BUDGET);
      assert.ok(condensed.length <= 3400 && condensed.isWellFormed());
      for (const piece of condensed.split(/[\n…]/)) assert.ok(text.includes(piece));
    }),
    { seed: 5 },
  );
});

test('no cut leaves a part of a secret', () => {
  const secrets = fc.constantFrom(
    SECRET,
    `password=${'Zq7'.repeat(5)}`,
    `https://me:${'Zq7'.repeat(30)}@host`,
    `-----BEGIN PRIVATE KEY-----\n${'Zq7Zq7\n'.repeat(400)}-----END PRIVATE KEY-----`,
  );
  const padding = fc.noBias(fc.nat(1500));
  fc.assert(
    fc.property(
      secrets,
      padding,
      padding,
      fc.constantFrom('a ', 'a\n', `${SECRET} `),
      (secret, before, after, filler) => {
        const pad = (length) => filler.repeat(length / filler.length);
        const text = `${pad(before)}${secret} ${pad(after)}`;
        for (const kept of [condense(text, OK_BUDGET), maskedEnds(text, 500), maskedStart(text, 300)])
          assert.doesNotMatch(kept, /Zq|q7/);
      },
    ),
    { seed: 6, numRuns: 1500 },
  );
});

test('no secret reaches the store, from any field', async () => {
  const scratch = scratchProject();
  const c = claude('s', scratch.root);
  claudeFile(scratch, scratch.root, 's.jsonl', [
    c.user(`use ${SECRET}`),
    c.say(SECRET),
    c.attach({ type: 'hook_additional_context', content: [SECRET] }),
    c.bash('a', `GOCACHE=/tmp/go git commit -m ${SECRET}`, `[main abc1234] ${SECRET}`),
    c.use('b', 'Edit', { file_path: `${SECRET}.txt`, old_string: SECRET, new_string: SECRET }),
    c.use('c', 'mcp__db__login', { password: 'Zq7Zq7' }),
    c.use('d', 'WebFetch', { url: `https://host/?token=${SECRET}` }),
    c.result('call-not-yet-written', SECRET),
    { type: 'queue-operation', operation: 'enqueue', content: `then ${SECRET}` },
    { type: 'ai-title', aiTitle: SECRET },
  ]);
  await ingest(scratch);
  const stored = JSON.stringify(contentsOf(scratch.open().store.root));
  assert.match(stored, /GOCACHE=\/tmp\/go git commit -m \[REDACTED\]/);
  assert.doesNotMatch(stored, /Zq7/);
});

test('a path made from a folder is found below it again, in either system’s spelling', () => {
  const names = fc.array(fc.constantFrom('a', 'b c', 'é', '.x', '..y'), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(names, names, fc.boolean(), (outer, inner, windows) => {
      const spell = (parts) => parts.join(windows ? '\\' : '/');
      const folder = normalPath(spell([windows ? 'c:' : '', ...outer, '']));
      assert.equal(below(folder, resolvePath(folder, spell(['.', 'z', '..', ...inner]))), inner.join('/'));
      assert.equal(below(folder, `${folder}-old/a`), undefined);
    }),
    { seed: 7 },
  );
});

test('a command only views when every part of it does', () => {
  const commands = [
    "cd a && sed -n '1,9p;$p' b | head",
    'rg "a|make"',
    'cat a; make',
    'git commit',
    'echo $(make)',
    'lsblk',
  ];
  assert.deepEqual(
    commands.map((input) => isGlance({ input })),
    [true, true, false, false, false, false],
  );
});
