import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { readExchanges } from '../../src/core/app/analyst/log';
import { connect } from '../support/connect';
import { UV_RULE, addChatter, answerable, uvItem } from '../unit/analyst/support';
import { clientNamed } from './clients';
import { startModel } from './model-server';

const client = clientNamed('claude-code');
let model;

before(async () => (model = await startModel()));
after(() => model.close());

/** What the client gave the model as the results of its calls. */
function resultsIn({ messages }) {
  const blocks = messages.flatMap(({ content }) => content).filter(({ type }) => type === 'tool_result');
  return blocks.map(({ content }) =>
    [content]
      .flat()
      .map((part) => part.text ?? part)
      .join(''),
  );
}

test('the real Claude Code client loads the skill, reads a long dossier whole and hands in its answer', async () => {
  const project = await answerable(addChatter);
  await connect(project, 'claude-code', 'mcp');
  await connect(project, 'claude-code', 'skill');
  let hasAsked = false;
  // Each step follows from what the client passed on, as a model's would.
  const next = (request) => {
    const results = resultsIn(request);
    const [, further] = /call forge_dossier with (\{.*\})/.exec(results.at(-1)) ?? [];
    if (/items? accepted/.test(results.at(-1))) return undefined;
    if (further) return { tool: 'mcp__forge-reflect__forge_dossier', input: JSON.parse(further) };
    if (hasAsked) {
      const dossier = results.join('\n');
      const mistakes = [uvItem(dossier), uvItem(dossier, { rule: 'Run `poetry install` first.' })];
      return { tool: 'mcp__forge-reflect__forge_answer', input: { answer: JSON.stringify({ mistakes }) } };
    }
    // A client does not wait for a server that is slow to start.
    hasAsked = JSON.stringify(request).includes('mcp__forge-reflect__forge_dossier');
    return hasAsked ? { tool: 'mcp__forge-reflect__forge_dossier', input: {} } : client.shell('sleep 2');
  };
  const requests = model.play([{ tool: 'Skill', input: { skill: 'forge' } }, ...Array(25).fill(next)]);
  await client.run(project, model.url, 'forge this');

  assert.match(
    requests[0],
    /forge: Turns this project's repeated mistakes.{0,200}forge this.{0,20}level up.{0,20}self improve/,
  );
  assert.match(requests[1], /Call `forge_dossier`, and fetch every further part/);
  const results = resultsIn(JSON.parse(requests.at(-1)));
  const [{ prompt, outcome }] = readExchanges(project.open());
  const lost = prompt.split('\n').filter((line) => !results.some((result) => result.includes(line)));
  assert.deepEqual([prompt.length > 90_000, lost, outcome], [true, [], '1 item accepted, 1 refused']);
  assert.match(results.at(-1), /Refused mistakes 2: `poetry install` never worked/);
  assert.ok(project.json('proposals').some(({ diff_body }) => diff_body.includes(UV_RULE)));
  assert.doesNotMatch(project.read('AGENTS.md'), /Run tests as/);
});
