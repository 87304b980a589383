import assert from 'node:assert/strict';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { readDeliveries } from '../../src/core/app/agents/deliveries';
import { setGuard } from '../../src/core/app/agents/guards';
import { hookHealth } from '../../src/core/app/agents/health';
import { draftConnection } from '../../src/core/app/proposals/connections';
import { publish } from '../../src/core/app/publish';
import { readScanState } from '../../src/core/app/scan/state';
import { readLessons } from '../../src/core/learn/catalogue';
import { listConversations, loadConversation } from '../../src/core/observe';
import { CONNECTIONS } from '../../src/core/proposals/sources/connections/connections';
import { connect } from '../support/connect';
import { eventually } from '../support/eventually';
import { PRICE_CACHE } from '../support/sample';
import { scratchFolder, scratchProject } from '../support/scratch';
import { approve, submit } from '../unit/proposals/support';
import { CLIENTS } from './clients';
import { startModel } from './model-server';

const CHECK = `#!/bin/sh
touch attempted
[ "$1" = --offline ] || { echo "error: could not reach the package mirror" >&2; exit 1; }
echo "All checks passed"
`;
const PRICING = 'def lookup_price(product_id, branch_id):';

for (const client of CLIENTS) {
  describe(`the real ${client.agent} client`, () => {
    const project = scratchProject({ name: 'my shop', home: join(scratchFolder(), "Zoë's home") });
    let model;
    let conversations = 0;
    const connected = (via) => client.connection?.[via] ?? client.agent;
    const landmine = () => readLessons(project.open()).find((lesson) => lesson.source === 'transcript');

    /** Gives the model's requests, once the scan that the conversation's end started has read it. */
    async function converse(prompt, steps, until = undefined) {
      const requests = model.play(steps, until);
      await client.run(project, model.url, prompt);
      conversations += 1;
      await eventually(() => assert.equal(readScanState(project.open()).conversations, conversations));
      return requests;
    }

    before(async () => {
      model = await startModel();
      chmodSync(project.write('check.sh', CHECK), 0o755);
      project.commit('Start', { 'pricing.py': `${PRICING}\n` });
      const cached = project.commit('Cache prices', { 'pricing.py': `${PRICING}\n${PRICE_CACHE}` });
      const reason = 'One branch was charged the prices of another.';
      project.commit(`Revert "Cache prices"\n\nThis reverts commit ${cached}.\n\n${reason}`, {
        'pricing.py': `${PRICING}\n`,
      });
      project.json('scan');
      await connect(project, connected('hooks'), 'hooks');
    });
    after(() => model.close());

    test('two conversations make a mistake, and the first request of the third holds the lesson', async () => {
      for (const prompt of ['Tidy the imports', 'Rename the basket']) {
        const requests = await converse(prompt, [client.shell('./check.sh'), client.shell('./check.sh --offline')]);
        assert.doesNotMatch(requests.join(), /Forge's notes|Forge has seen/);
      }
      const requests = await converse('Add a gift note', [client.shell('./check.sh')]);
      assert.match(requests[0], /Forge's notes[^"]*Pass `--offline` to `check\.sh`/);
      assert.equal(requests.at(-1).match(/\(2 conversations\)/g).length, 1, 'it is told once');
      assert.deepEqual(
        readDeliveries(project.open()).map(({ lessonId, agent, occasion }) => [lessonId, agent, occasion]),
        [[landmine().id, client.agent, 'start']],
      );
    });

    test('a rule that the agent loads is not repeated, and a hidden failure still gets its fix', async () => {
      project.write(client.instructions, `- ${landmine().rule}\n`);
      const [first, second] = await converse('Show allergens', [client.shell('./check.sh 2>&1 | tail -3')]);
      assert.doesNotMatch(first, /Forge's notes/);
      assert.match(second, /Forge has seen that failure before[^"]*Pass `--offline` to `check\.sh`/);
    });

    test('an edit that adds reverted code back is warned of, with the reason', async () => {
      const requests = await converse(
        'Speed it up',
        client.patch(project.root, 'pricing.py', PRICING, PRICE_CACHE.trim()),
      );
      assert.match(project.read('pricing.py'), /_price_cache/);
      assert.match(requests.at(-1), /adds back code that was reverted.{0,300}One branch was charged/);
    });

    test('a guard stops the call until someone is asked, and lets the right call through', async () => {
      await setGuard(project.open(), landmine(), true);
      await publish(project.open());
      rmSync(join(project.root, 'attempted'));
      const requests = await converse('Pick a time', [client.shell('./check.sh')]);
      assert.match(requests[1], /Forge guards against this call/);
      assert.equal(existsSync(join(project.root, 'attempted')), false);
      await converse('Pick a day', [client.shell('./check.sh --offline')]);
      assert.equal(existsSync(join(project.root, 'attempted')), true);
    });

    test('it starts the MCP server from the entry that Forge wrote', async () => {
      await connect(project, connected('mcp'), 'mcp');
      // A client does not wait for a server that is slow to start, so the model passes the time.
      const requests = await converse('Look around', Array(15).fill(client.shell('sleep 2')), /forge_search_lessons/);
      assert.match(requests.join(), /forge_search_lessons/);
    });

    test('it still starts after Disconnect, when a tool had been approved for good', async () => {
      const connection = CONNECTIONS.find(({ agent, via }) => agent === connected('mcp') && via === 'mcp');
      const approval = '\n[mcp_servers.forge-reflect.tools.forge_brief]\napproval_mode = "approve"\n';
      if (client.agent === 'codex') project.write(connection.file, project.read(connection.file) + approval);
      await approve(project.open(), await submit(project.open(), draftConnection(project.open(), connection, false)));
      assert.doesNotMatch((await converse('Look again', [])).join(), /forge_search_lessons/);
    });

    test('calls go on, with no complaint, after Forge has been uninstalled', async () => {
      rmSync(join(project.home, '.forge-reflect/bin'), { recursive: true });
      rmSync(join(project.root, 'attempted'));
      const requests = model.play([client.shell('./check.sh')]);
      const output = await client.run(project, model.url, 'Carry on');
      assert.equal(existsSync(join(project.root, 'attempted')), true);
      assert.doesNotMatch(output + requests.join(), /hook.{0,40}(?:fail|error)|forge-reflect.{0,3}: No such/i);
    });

    test('no hook failed, and Forge mined none of its own advice', () => {
      assert.deepEqual(hookHealth(project.open()).errors, []);
      assert.doesNotMatch(JSON.stringify(readLessons(project.open())), /Forge/);
      const events = listConversations(project.open()).flatMap(({ id }) => loadConversation(project.open(), id).events);
      const mined = events.filter(({ type, status }) => type !== 'advice' && status !== 'denied');
      assert.deepEqual(
        mined.filter((event) => /Forge|_context>/.test(event.text ?? event.output)),
        [],
      );
    });
  });
}
