import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { runAgentTool } from '../../../src/core/app/agents/tools';
import { readExchanges } from '../../../src/core/app/analyst/log';
import { sampleProject } from '../../support/sample';
import { scratchFolder, writeFile } from '../../support/scratch';
import { UV_RULE, addChatter, answerable, uvItem } from './support';

let large;

before(async () => (large = await answerable(addChatter)));

test('a dossier is bounded, with the best first and the guidance that bears on it', () => {
  const [whole, small] = [large.json('dossier'), large.json('dossier', 'lessons', '--tokens', '4000')];
  assert.ok(whole.tokens > 28_000 && whole.tokens <= 30_000 && small.tokens <= 4000, `${whole.tokens} ${small.tokens}`);
  assert.equal(large.json('dossier', '--tokens', '90000').text, whole.text);
  for (const { id, text, tokens } of [whole, small]) {
    assert.ok(text.length / 4 <= tokens && text.includes(`"const":"${id}"`));
    assert.match(
      text,
      /^F1 \(6 conversations; sure[^]*Worked: uv run pytest[^]*^G\d+ - The `sqlalchemy` models[^]*^R1 make migrate/m,
    );
  }
});

test("an agent's chat gets it in parts that join up, and the person can see that it did", async () => {
  const call = (input) => runAgentTool(large.context(), { name: 'forge_dossier', input });
  const parts = [await call({})];
  for (let next; (next = /call forge_dossier with (\{.*\})/.exec(parts.at(-1)));)
    parts.push(await call(JSON.parse(next[1])));
  const [{ prompt, provider }] = readExchanges(large.open());
  assert.ok(parts.length > 2 && parts.every((part) => Buffer.byteLength(part) < 31_000));
  assert.deepEqual(
    [parts.join('\n').replace(/\n\[(?:Part \d|Give your).*/g, ''), provider],
    [prompt, "an agent's chat"],
  );
  const answer = { mistakes: [uvItem(prompt), uvItem(prompt, { rule: 'Run `tox` now.' })] };
  assert.match(
    await runAgentTool(large.context(), { name: 'forge_answer', input: { answer: JSON.stringify(answer) } }),
    /^1 item accepted, 1 refused\.\nReworded: Run tests as.*\nRefused mistakes 2: `tox` never worked/,
  );
});

test('a small dossier is followed by what it had no room for, and a full one by nothing', async () => {
  const project = await answerable(addChatter);
  const answered = async (request) => {
    const text = await project.dossier(request);
    await project.answer({ mistakes: [] });
    return text.match(/(?<=^ ?S\d+ \S+ ).*/gm);
  };
  const [first, second] = [await answered({ tokens: 4000 }), await answered({})];
  assert.deepEqual(
    [first.length > 3, second.length > 100, first.filter((text) => second.includes(text))],
    [true, true, []],
  );
  assert.equal(project.json('dossier').isEmpty, true);
});

test('the command line takes a piped reply in prose, and says what is wrong with a call', () => {
  const project = sampleProject();
  const failure = (args, input = '') => {
    const { status, stdout, stderr } = project.cli(args, { input });
    return `${status} ${stdout}${stderr}`;
  };
  assert.match(failure(['dossier']), /^1 .*Scan it first/);
  project.json('scan');
  assert.match(failure(['answer', '-'], '{"mistakes": []}'), /^1 .*has given out no dossier/);
  assert.match(failure(['dossier', 'horoscope']), /^2 .*The kinds are lessons, reflection/);
  assert.match(failure(['dossier', '--tokens', 'many']), /^2 .*at least 3,000 tokens/);
  assert.match(failure(['dossier', 'lessons', 'mine-0']), /^1 .*no longer holds this lesson/);

  const dossier = project.cli(['dossier']).stdout;
  assert.match(failure(['answer', '-'], 'Sorry.'), /^1 .*standard input: it holds no JSON object/);
  assert.match(failure(['answer', '-'], '{"dossier": "d-000000000000"}'), /^1 .*no dossier "d-000000000000"/);
  assert.match(
    failure(['answer', '-'], '{"confirm": ["F9"]}'),
    /^1 0 items accepted, 1 refused.\nRefused confirm 1: .*"F9"/,
  );
  const reply = `Certainly!\r\n\`\`\`json\r\n${JSON.stringify({ mistakes: [uvItem(dossier)] })}\r\n\`\`\`\r\n`;
  const { accepted, refused } = JSON.parse(project.cli(['answer', '-', '--json'], { input: reply }).stdout);
  assert.deepEqual([accepted, refused, project.json('lessons')[0].rule], [1, [], UV_RULE]);

  // As PowerShell saves it. The same answer again changes nothing.
  project.json('answer', writeFile(join(scratchFolder(), 'reply.txt'), Buffer.from(`\uFEFF${reply}`, 'utf16le')));
  const [{ id, items }] = project.json('answers');
  assert.deepEqual(
    [items.length, project.json('answers', '--drop', id), project.json('answers')],
    [1, { dropped: 1 }, []],
  );
  const one = project.json('dossier', 'lessons', project.json('lessons')[0].id).text;
  assert.deepEqual([/sqlalchemy/.test(one), /5432|gift note/.test(one)], [true, false]);
});

test('a conversation that prints or pastes a dossier teaches Forge nothing', async () => {
  const project = await answerable();
  const [before, dossier] = [project.json('lessons'), await project.dossier()];
  for (let times = 0; times < 6; times += 1)
    project.talk((chat) => chat.shell('forge-reflect dossier | cat', dossier).prompt(dossier));
  await project.scan();
  const summary = (lessons) =>
    lessons.map(({ rule, confidence, occurrences }) => [rule, confidence, occurrences]).sort();
  assert.deepEqual(summary(project.json('lessons')), summary(before));
  assert.doesNotMatch((await project.dossier()).split('## Questions')[0], /forge-reflect|Give one item/);
});
