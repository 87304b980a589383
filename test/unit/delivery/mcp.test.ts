import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { readGaps } from '../../../src/core/formats/skills/gap-file';
import { readLessons } from '../../../src/core/learn/catalogue';
import { recordDecision } from '../../../src/core/learn/decisions';
import { connect } from '../../support/connect';
import { sampleProject } from '../../support/sample';
import { scratchFolder } from '../../support/scratch';
import { hook } from './support';

const project = sampleProject();
const client = new Client({ name: 'test', version: '1.0.0' });
const store = scratchFolder();
const open = () => project.open({ storePath: store });

before(async () => {
  project.json('scan', '--store', store);
  const server = JSON.parse(await connect(project, 'claude-code', 'mcp')).mcpServers['forge-reflect'];
  await client.connect(new StdioClientTransport({ ...server, env: project.env, cwd: project.home }));
});
after(() => client.close());

async function call(name, input, isError = undefined) {
  const result = await client.callTool({ name, arguments: input });
  assert.equal(result.isError, isError, result.content[0].text);
  return result.content[0].text;
}

test('it offers seven tools, and none that approves', async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
    [
      ['forge_brief', true],
      ['forge_search_lessons', true],
      ['forge_dossier', false],
      ['forge_answer', false],
      ['forge_record_dead_end', false],
      ['forge_record_gap', false],
      ['forge_propose', false],
    ],
  );
});

test('it briefs, and finds a fix by its error', async () => {
  assert.match(await call('forge_brief', { files: ['bakery/pricing.py'] }), /keyed by product/);
  assert.match(
    await call('forge_search_lessons', { query: "No module named 'sqlalchemy'" }),
    /first:\n\n.*\n> .*uv run/,
  );
  assert.equal(await call('forge_search_lessons', { query: 'zebra' }), 'Forge knows nothing about that.');
});

test("an agent's dead end reaches no agent until a person has seen it", async () => {
  await call('forge_record_dead_end', {
    title: 'Flaky websocket',
    tried: 'A longer timeout',
    reason: 'The proxy drops it',
  });
  const recorded = readLessons(open()).find((each) => each.title === 'Flaky websocket');
  assert.equal(recorded.recordedBy, 'agent');
  assert.doesNotMatch(await call('forge_search_lessons', { query: 'websocket' }), /proxy/);
  assert.doesNotMatch(await call('forge_brief', { task: 'flaky websocket' }), /proxy/);
  assert.equal(hook(project, 'a', 'UserPromptSubmit', { prompt: 'flaky websocket' }), undefined);
  recordDecision(open(), { lessonId: recorded.id, decision: 'seen' });
  assert.match(await call('forge_search_lessons', { query: 'websocket' }), /recorded by an agent[^]*proxy drops it/);
});

test('a gap is recorded, and a proposal waits without changing a file or a briefing', async () => {
  await call('forge_record_gap', { name: 'rotate keys', description: 'Rotate the signing keys', steps: ['make keys'] });
  assert.match(JSON.stringify(readGaps(open())), /Rotate the signing keys/);
  const before = project.read('AGENTS.md');
  assert.match(
    await call('forge_propose', { rule: 'Price in whole cents.', rationale: 'Floats drifted.' }),
    /^Proposed as/,
  );
  assert.ok(project.json('proposals', '--store', store).some((each) => each.diff_body.includes('whole cents')));
  assert.equal(project.read('AGENTS.md'), before);
  assert.doesNotMatch(await call('forge_brief', { task: 'price in whole cents', files: ['AGENTS.md'] }), /whole cents/);
});

test('a wrong call names its field, and the server goes on', async () => {
  assert.match(await call('forge_propose', { rule: ' ', rationale: 'x' }, true), /rule/);
  assert.match(await call('forge_search_lessons', {}, true), /query/);
  assert.match(await call('forge_brief', {}), /uv run/);
});
