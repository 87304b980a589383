// Payloads in the shapes that each agent sends, all through the entry that was written for Claude Code.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { readDeliveries } from '../../../src/core/app/agents/deliveries';
import { setGuard } from '../../../src/core/app/agents/guards';
import { publish } from '../../../src/core/app/publish';
import { parseHookInput } from '../../../src/core/hooks';
import { readLessons } from '../../../src/core/learn/catalogue';
import { PRICE_CACHE, sampleProject } from '../../support/sample';
import { CLI, scratchFolder, scratchProject } from '../../support/scratch';
import { reply } from './support';

const NO_MODULE = "E   ModuleNotFoundError: No module named 'sqlalchemy'";
const command = 'pytest tests -q';
const timestamp = '2026-03-01T10:00:00.000Z';

const sample = sampleProject();
const pricing = join(sample.root, 'bakery/pricing.py');
before(() => void sample.json('scan'));

const CALLERS = {
  'copilot-cli': {
    base: (session_id) => ({ session_id, timestamp, cwd: sample.root }),
    start: { hook_event_name: 'SessionStart', source: 'new' },
    attempt: { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } },
    failure: {
      hook_event_name: 'PostToolUse',
      tool_result: { text_result_for_llm: `${NO_MODULE}\n<shellId: 0 completed with exit code 4>` },
    },
    edit: { tool_name: 'Edit', tool_input: { path: pricing, old_str: 'x', new_str: PRICE_CACHE } },
    context: (given) => given.additionalContext,
    guard: (given) => given?.permissionDecision,
    decisions: ['ask', 'ask'],
  },
  'copilot-chat': {
    base: (sessionId) => ({
      sessionId,
      timestamp,
      cwd: sample.root,
      transcript_path: '/data/User/workspaceStorage/1f/GitHub.copilot-chat/transcripts/a.jsonl',
    }),
    start: { hook_event_name: 'SessionStart', source: 'new' },
    attempt: { hookEventName: 'PreToolUse', tool_name: 'run_in_terminal', tool_input: { command } },
    failure: { hookEventName: 'PostToolUse', tool_response: `${NO_MODULE}\n\nCommand exited with code 4` },
    edit: {
      tool_name: 'multi_replace_string_in_file',
      tool_input: { replacements: [{ filePath: pricing, oldString: 'x', newString: PRICE_CACHE }] },
    },
    context: (given) => given.hookSpecificOutput.additionalContext,
    guard: (given) => given?.hookSpecificOutput.permissionDecision,
    decisions: ['ask', 'ask'],
  },
  cursor: {
    base: (id) => ({
      conversation_id: id,
      cursor_version: '3.0.0',
      cwd: '',
      workspace_roots: [sample.root],
      transcript_path: null,
    }),
    start: { hook_event_name: 'sessionStart' },
    attempt: { hook_event_name: 'preToolUse', tool_name: 'Shell', tool_input: { command, cwd: '' } },
    failure: { hook_event_name: 'postToolUseFailure', error_message: NO_MODULE, failure_type: 'error' },
    edit: { tool_name: 'Write', tool_input: { file_path: pricing, content: PRICE_CACHE } },
    edited: { hook_event_name: 'postToolUse' },
    context: (given) => given.additional_context,
    guard: (given) => given.permission,
    decisions: ['deny', undefined],
  },
  gemini: {
    base: (session_id) => ({
      session_id,
      timestamp,
      cwd: sample.root,
      transcript_path: '/g/tmp/a/chats/session-1.jsonl',
    }),
    start: { hook_event_name: 'SessionStart', source: 'startup' },
    attempt: { hook_event_name: 'BeforeTool', tool_name: 'run_shell_command', tool_input: { command } },
    failure: {
      hook_event_name: 'AfterTool',
      tool_response: { llmContent: `<untrusted_context>\nOutput: ${NO_MODULE}\nExit Code: 4\n</untrusted_context>` },
    },
    edit: { tool_name: 'replace', tool_input: { file_path: pricing, old_string: 'x', new_string: PRICE_CACHE } },
    edited: { hook_event_name: 'AfterTool' },
    context: (given) => given.hookSpecificOutput.additionalContext,
    guard: (given) => given?.decision,
    decisions: ['deny', undefined],
  },
};

for (const [agent, { base, start, attempt, failure, edit, edited, context, guard, decisions }] of Object.entries(
  CALLERS,
)) {
  const send = (id, ...parts) =>
    reply(sample, Object.assign(base(`${agent}-${id}`), ...parts), ['--agent', 'claude-code']);

  test(`${agent} is briefed and given a fix in its own shape, and logged as itself`, () => {
    assert.match(context(send('start', start)), /notes on what has gone wrong[^]*uv run/);
    assert.match(context(send('fix', attempt, failure)), /seen that failure[^]*uv run/);
    const mine = readDeliveries(sample.open()).filter(({ conversationId }) => conversationId.startsWith(agent));
    assert.deepEqual([...new Set(mine.map((each) => each.agent))], [agent]);
  });

  test(`${agent} is warned of reverted code at the first moment that its model hears`, () => {
    const early = send('edit', attempt, edit);
    if (edited) assert.deepEqual(early ?? {}, {});
    assert.match(context(edited ? send('edit', attempt, edit, edited) : early), /adds back code[^]*keyed by product/);
  });

  test(`a guard has ${agent} ${decisions[0]}`, async () => {
    const landmine = readLessons(sample.open()).find((each) => each.failing?.startsWith('pytest'));
    await setGuard(sample.open(), landmine, true);
    assert.deepEqual([guard(send('guard', attempt)), guard(send('guard', attempt))], decisions);
    await setGuard(sample.open(), landmine, false);
    await publish(sample.open());
  });
}

test('Cursor always gets JSON, also behind a byte order mark and when the hook fails', () => {
  const unscanned = scratchProject();
  const payload = { ...CALLERS.cursor.base('a'), ...CALLERS.cursor.attempt, workspace_roots: [unscanned.root] };
  assert.equal(unscanned.cli(['hook'], { input: `\ufeff${JSON.stringify(payload)}\r\n` }).stdout, '{}\n');
  assert.equal(unscanned.cli(['hook'], { input: JSON.stringify(payload).slice(0, -2) }).stdout, '{}\n');
});

test("of a Cursor workspace's folders, the one with the call's file is the project", () => {
  const { base, attempt, edit } = CALLERS.cursor;
  const other = scratchFolder();
  const cwd = (...parts) => parseHookInput(JSON.stringify(Object.assign(base('a'), ...parts))).cwd;
  const workspace = { workspace_roots: [other, sample.root] };
  assert.deepEqual([cwd(attempt, edit, workspace), cwd(attempt, workspace)], [sample.root, other]);
  assert.equal(cwd(attempt, workspace, { tool_input: { command, working_directory: sample.root } }), sample.root);
  assert.equal(cwd(attempt, { workspace_roots: ['/c:/work/shop'] }), 'c:/work/shop');
});

test("Forge's own advice before a prompt is not taken for the prompt", () => {
  const prompt = '<hook_context>Run docker compose up before you migrate the database</hook_context>\n\nSay hello';
  assert.equal(reply(sample, { ...CALLERS.gemini.base('echo'), hook_event_name: 'BeforeAgent', prompt }), undefined);
});

test('two entries give one whole answer, also after compaction and for a guard', async () => {
  const both = (fields) => {
    const input = JSON.stringify({ session_id: 'twice', cwd: sample.root, ...fields });
    const call = (...args) =>
      new Promise((resolve) =>
        execFile(process.execPath, [CLI, 'hook', ...args], { env: sample.env }, (_, out) => resolve(out)).stdin.end(
          input,
        ),
      );
    return Promise.all([call('--agent', 'claude-code'), call('--entry', 'plugin')]).then((all) => all.filter(Boolean));
  };
  const alone = reply(sample, { session_id: 'alone', cwd: sample.root, hook_event_name: 'SessionStart' });
  for (const source of ['startup', 'compact', 'compact'])
    assert.deepEqual((await both({ hook_event_name: 'SessionStart', source })).map(JSON.parse), [alone]);

  const landmine = readLessons(sample.open()).find((each) => each.failing?.startsWith('pytest'));
  await setGuard(sample.open(), landmine, true);
  for (const tool_use_id of ['a', 'b'])
    assert.equal((await both({ ...CALLERS['copilot-cli'].attempt, tool_use_id })).length, 1);
  await setGuard(sample.open(), landmine, false);
});
