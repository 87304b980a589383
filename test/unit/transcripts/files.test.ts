import assert from 'node:assert/strict';
import { existsSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { Conversation } from '../../../src/core/observe/transcripts/conversation';
import { MAX_DOCUMENT_BYTES, MAX_LINE_BYTES, MAX_TRANSCRIPT_BYTES } from '../../../src/core/observe/transcripts/limits';
import { splitLines } from '../../../src/core/observe/transcripts/lines';
import { nestsTooDeeply } from '../../../src/core/observe/transcripts/nesting';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { claude, codex, ingest, jsonl, opencode, outline, pi, read, second } from './support';

const c = claude('s');
const RECORDS = [c.user('Café, please'), ...c.bash('a', 'make', 'Exit code 2\nno rule', { error: true })];
const TEXT = jsonl(RECORDS);
const EXPECTED = ['typed: Café, please', 'shell make: failed 2 <no rule>'];

/** A Zstandard frame of uncompressed blocks. */
function zstd(bytes, blockSize = 100) {
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38])];
  for (let start = 0; start < bytes.length; start += blockSize) {
    const block = bytes.subarray(start, start + blockSize);
    const header = Buffer.alloc(3);
    header.writeUIntLE((block.length << 3) | Number(start + blockSize >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

test('a transcript reads the same however it was saved', async () => {
  const forms = {
    mark: `\ufeff${TEXT}`,
    windows: TEXT.replaceAll('\n', '\r\n'),
    returns: TEXT.replaceAll('\n', '\r'),
    blanks: `\n${TEXT.replaceAll('\n', '\n \n')}`,
    unended: TEXT.trimEnd(),
    wide: Buffer.from(`\ufeff${TEXT}`, 'utf16le'),
    wideBig: Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16(),
    list: JSON.stringify(RECORDS, null, 2),
    compressed: zstd(Buffer.from(TEXT)),
  };
  for (const [name, content] of Object.entries(forms)) {
    const conversation = await read(content);
    assert.deepEqual([name, outline(conversation), conversation.skippedLines], [name, EXPECTED, 0]);
  }
});

test('a compressed rollout is found, unless its plain twin is there', async () => {
  const scratch = scratchProject();
  const rollout = (id, text) => jsonl([codex().meta(id, scratch.root), ...codex().prompt(text)]);
  const put = (name, content) => writeFile(join(scratch.home, '.codex/sessions', name), content);
  put('a.jsonl.zst', zstd(Buffer.from(rollout('a', 'packed'))));
  put('b.jsonl.zst', zstd(Buffer.from(rollout('b', 'stale'))));
  put('b.jsonl', rollout('b', 'plain'));
  const torn = put('c.jsonl.zst', zstd(Buffer.from(rollout('c', 'torn'))).subarray(0, 50));
  const { all, skipped } = await ingest(scratch);
  assert.deepEqual(all.map(outline), [['typed: packed'], ['typed: plain']]);
  assert.deepEqual(skipped, [{ file: torn, reason: 'its compression is damaged (unexpected EOF)' }]);
});

test('a bad line costs only itself, even when the next record was written straight after it', async () => {
  const [first, ...rest] = TEXT.split('\n');
  const tornProgress = JSON.stringify(c.record({ type: 'progress' })).slice(0, 70);
  const lines = [
    rest[0],
    '{"type":"user","message":5}',
    '[1]',
    `${'['.repeat(20_000)}${']'.repeat(20_000)}`,
    tornProgress + first,
    '{"type":"new-kind"}',
    rest[1],
  ];
  const { facts, ...conversation } = await read(lines.join('\n'));
  assert.deepEqual(outline(conversation), EXPECTED);
  assert.deepEqual([facts.skippedLines, facts.firstSkipped.line], [4, 2]);
});

test('past a limit, that one line or file is refused with the reason', async () => {
  const scratch = scratchProject();
  const folder = scratchFolder();
  const sparse = (name, start, size) => truncateSync(writeFile(join(folder, name), start), size);
  sparse('document.json', '{\n', MAX_DOCUMENT_BYTES + 1);
  sparse('file.jsonl', TEXT, MAX_TRANSCRIPT_BYTES + 1);
  sparse('line.jsonl', TEXT, MAX_LINE_BYTES + TEXT.length + 100);
  writeFile(join(folder, 'nested.json'), `{\n"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}`);
  const { all, skipped } = await ingest(scratch, [folder]);
  assert.deepEqual([all.map(outline), all[0].skippedLines], [[EXPECTED], 1]);
  assert.deepEqual(
    skipped.map(({ reason }) => reason),
    [
      'it is one JSON document larger than the limit of 128 MB',
      'it is larger than the limit of 8 GB',
      'it nests deeper than the limit of 10,000 levels',
    ],
  );
});

test('inspect prints a line for each transcript and stores nothing', () => {
  const scratch = scratchProject();
  const folder = scratchFolder();
  const correction = "No, don't use npm here. I told you to always use pnpm.";
  const file = writeFile(
    join(folder, 'deep/a.jsonl'),
    `${TEXT}oops\n${jsonl([c.user(correction, { timestamp: second(9) })])}`,
  );
  const other = writeFile(join(folder, 'log.jsonl'), '{"level":"info"}\n');
  const { status, stdout, stderr } = scratch.cli(['inspect', folder, '--json']);
  assert.deepEqual(JSON.parse(stdout), {
    file,
    agent: 'claude-code',
    toolCalls: 1,
    failures: 1,
    countedFailures: 1,
    skippedLines: 1,
    prompts: [
      { timestamp: second(1), text: 'Café, please', correction: false },
      { timestamp: second(9), text: correction, correction: true },
    ],
  });
  assert.match(stderr, /a\.jsonl:4: not valid JSON[^]*log\.jsonl: it is not a transcript/);
  assert.match(scratch.cli(['inspect', file]).stdout, /claude-code: 2 prompts, 1 tool call, 1 failed, 1 line skipped/);
  const statuses = [other, join(folder, 'missing')].map((path) => scratch.cli(['inspect', path]).status);
  assert.deepEqual([status, ...statuses, existsSync(join(scratch.home, '.forge-reflect'))], [0, 1, 2, false]);
});

test('lines are the same wherever the chunks end, and none is longer than the limit', () => {
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit: 'grapheme', maxLength: 8 }), { minLength: 1 }),
      fc.integer({ min: 1, max: 30 }),
      (lines, size) => {
        const bytes = Buffer.from(`${lines.join('\n')}\n`);
        const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
          bytes.subarray(index * size, (index + 1) * size),
        );
        const found = Array.from(splitLines(chunks, 0, 16), (line) => [line.bytes?.toString(), line.end]);
        assert.deepEqual(
          found.map(([text]) => text),
          lines.map((line) => (Buffer.byteLength(line) > 16 ? undefined : line)),
        );
        assert.equal(found.at(-1)[1], bytes.length);
      },
    ),
    { seed: 2 },
  );
});

test('nesting is measured as a parser would, whatever the strings hold', () => {
  const depth = (value) =>
    typeof value === 'object' && value !== null ? 1 + Math.max(0, ...Object.values(value).map(depth)) : 0;
  const values = fc.jsonValue({ stringUnit: fc.constantFrom('[', '{', '"', '\\', ']') });
  fc.assert(
    fc.property(
      values,
      fc.integer({ min: 1, max: 3 }),
      (value, limit) => nestsTooDeeply(JSON.stringify(value), limit) === depth(value) > limit,
    ),
    { seed: 3, numRuns: 500 },
  );
});

test('any value in any field of any agent’s records gives a valid conversation or a reason', async () => {
  const x = codex();
  const toolCalls = [
    {
      id: 'a',
      name: 'run_shell_command',
      args: { command: 'ls' },
      status: 'success',
      result: [{ functionResponse: { response: { output: 'x' } } }],
    },
  ];
  const part = {
    kind: 'toolInvocationSerialized',
    toolId: 't',
    toolCallId: 'a',
    toolSpecificData: { kind: 'terminal', terminalCommandState: { exitCode: 1, duration: 1 } },
  };
  const [o, p] = [opencode(), pi()];
  const script = 'text(await tools.exec_command({ cmd: "ls" }))';
  const samples = [
    [o.session('ses_a', [o.user([o.text('hi')]), o.reply([o.bash('ls', 1, 'x')], { tokens: { cache: {} } })])],
    [p.header('s'), p.message({ role: 'user', content: 'hi' }), ...p.call('a', 'bash', { command: 'ls' }, 'x')],
    [...RECORDS, c.attach({ type: 'skill_listing', names: ['a'] }), c.say('hi', { usage: { input_tokens: 1 } })],
    [
      x.meta('t'),
      ...x.prompt('hi'),
      ...x.exec('a', 'ls'),
      x.call('p', 'write_stdin', { session_id: 1 }),
      x.output('p', ''),
      x.event({ type: 'exec_command_end', call_id: 'b', exit_code: 1 }),
      x.item({ type: 'custom_tool_call', call_id: 'c', name: 'exec', input: script }),
      x.output('c', 'Script running with cell ID 1\nOutput:\n'),
      x.call('w', 'wait', { cell_id: '1' }),
      x.output('w', [{ text: 'Script completed\nOutput:\n' }, { text: '{"exit_code":1,"output":"x"}' }]),
    ],
    [
      { type: 'session.start', data: { sessionId: 's', context: { cwd: '/a' } }, timestamp: second(1) },
      { type: 'tool.execution_start', data: { toolCallId: 'a', toolName: 'bash', arguments: {} } },
      { type: 'tool.execution_complete', data: { toolCallId: 'a', result: { content: '' } } },
    ],
    [
      { kind: 0, v: { requests: [{ requestId: 'r', message: { text: 'hi' }, timestamp: 1, response: [part] }] } },
      { kind: 2, k: ['requests', 0, 'response'], v: [], i: 1 },
    ],
    [
      { sessionId: 's', projectHash: 'h' },
      { id: 'm', type: 'gemini', timestamp: second(1), content: 'hi', toolCalls },
    ],
    [
      { role: 'user', message: { content: [{ text: 'hi' }] } },
      { role: 'assistant', message: { content: [{ type: 'tool_use', name: 'Write', input: { path: '/a/b' } }] } },
    ],
  ];
  const slotsOf = (value) =>
    typeof value === 'object' && value !== null
      ? Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])])
      : [];
  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('__proto__', 'constructor', '', 1e300, -1, { toString: 1, valueOf: 1 }),
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...samples), fc.noBias(fc.nat()), values, async (sample, position, value) => {
      const records = JSON.parse(JSON.stringify(sample));
      const slots = slotsOf(records);
      const [parent, key] = slots[position % slots.length];
      parent[key] = value;
      const { reason, facts, conversation } = await read(jsonl(records));
      const problem = reason ?? facts.firstSkipped?.reason;
      if (problem) assert.match(problem, /not a transcript|not a JSON object|unexpected shape|no earlier line|be read/);
      if (conversation) Conversation.parse(JSON.parse(JSON.stringify(conversation)));
    }),
    { seed: 4, numRuns: 600 },
  );
});
