import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'smol-toml';
import { connectionStanding, draftConnection } from '../../../src/core/app/proposals/connections';
import { editProposal } from '../../../src/core/app/proposals/decide';
import { inputsOf } from '../../../src/core/app/proposals/inputs';
import { requireProposal } from '../../../src/core/formats/queue/records';
import { planUndo } from '../../../src/core/proposals/review/plan-undo';
import { CONNECTIONS } from '../../../src/core/proposals/sources/connections/connections';
import { scratchProject } from '../../support/scratch';
import { approve, submit, undo } from '../proposals/support';

const [HOOKS, MCP, CODEX] = ['.claude/settings.local.json', '.mcp.json', '.codex/config.toml'];
/** As the first release wrote it. */
const SERVER = '[mcp_servers.forge-reflect]\ncommand = "/bin/forge-reflect"\nargs = ["mcp","--repo","/shop"]\n';
const APPROVAL = '[mcp_servers.forge-reflect.tools.forge_brief]\napproval_mode = "approve"\n';
const OTHER = '[mcp_servers.other]\ncommand = "x"\n';

function settings(file, text) {
  const scratch = scratchProject({ git: false });
  if (text !== null) scratch.write(file, text);
  const project = scratch.open();
  const connection = CONNECTIONS.find((each) => each.file === file);
  const propose = (connect) => submit(project, draftConnection(project, connection, connect));
  const read = () => (existsSync(join(scratch.root, file)) ? scratch.read(file) : null);
  return {
    ...{ project, connection, propose, read },
    change: async (connect) => (await approve(project, await propose(connect))).proposals[0],
    edit: (change) => scratch.write(file, change(read())),
  };
}

test("all of Forge's server leaves Codex's settings, however it is written, and nothing else does", async () => {
  const quoted = `[ mcp_servers . "forge-reflect" . tools.'a.b' ] # mine\nmode = "x"\n`;
  const shown = `notes = """\n${SERVER}"""\n`;
  const namesake = '[mcp_servers.forge-reflect-2]\ncommand = "x"\n\n[profiles.a.mcp_servers.forge-reflect]\nx = 1\n';
  for (const [before, after] of [
    [`${OTHER}\n${SERVER}\n${APPROVAL}`, OTHER],
    [`${APPROVAL}\n${OTHER}\n${SERVER}\n[later]\na = 1\n\n${quoted}`, `${OTHER}\n[later]\na = 1\n`],
    [`${OTHER}\n${APPROVAL}`, OTHER],
    [
      `${OTHER}\n${SERVER}\n# Slow.\nenv = { A = "b" }\nlist = [\n[1],\n]\n\n# Mine.\n[z]\n`,
      `${OTHER}\n# Slow.\n\n# Mine.\n[z]\n`,
    ],
    [`${shown}\n${SERVER}\n${namesake}`, `${shown}\n${namesake}`],
    [`${OTHER}\n${SERVER}\n[[mcp_servers.forge-reflect.rules]]\na = 1\n`, OTHER],
    ['a = 1\nmcp_servers.forge-reflect.command = "f"\nb = 2\n', 'a = 1\nb = 2\n'],
    [
      '[mcp_servers]\n"forge-reflect" = { command = "f" }\nother.command = "x"\n',
      '[mcp_servers]\nother.command = "x"\n',
    ],
    [
      'mcp_servers = { forge-reflect = { args = ["a,}"] }, b = { c = 1 } } # x\n',
      'mcp_servers = { b = { c = 1 } } # x\n',
    ],
    ['mcp_servers = { b = {}, forge-reflect.command = "f", forge-reflect.args = [] }\n', 'mcp_servers = { b = {} }\n'],
    [`${OTHER}\n${SERVER}${APPROVAL}`.replaceAll('\n', '\r\n'), OTHER.replaceAll('\n', '\r\n')],
  ]) {
    const { project, connection, change, read } = settings(CODEX, before);
    await change(false);
    assert.equal(read(), after);
    assert.equal(parse(read()).mcp_servers?.['forge-reflect'], undefined);
    assert.equal(connectionStanding(project, connection), 'absent');
  }
});

test('broken TOML is named with its line, and neither rewritten nor written', async () => {
  for (const connect of [true, false]) {
    assert.throws(() => settings(CODEX, `${SERVER}oops\n`).propose(connect), /config\.toml:4: not valid TOML/);
  }
  assert.throws(() => settings(CODEX, 'mcp_servers = {}\n').propose(true), /sets mcp_servers inline/);
  const { project, propose } = settings(CODEX, null);
  const files = [{ path: CODEX, before: null, after: '[oops\n' }];
  await assert.rejects(editProposal(project, (await propose(true)).id, { files }), {
    code: 'refused',
    message: /^\.codex\/config\.toml:1: not valid TOML/,
  });
});

test("connecting again keeps Codex's approvals, and a Disconnect drafted before one still takes it", async () => {
  const { project, propose, change, edit, read } = settings(CODEX, `${OTHER}\n${SERVER}\n${APPROVAL}`);
  await change(true);
  const server = parse(read()).mcp_servers['forge-reflect'];
  assert.deepEqual([server.args[2], server.tools.forge_brief.approval_mode], [project.root, 'approve']);
  const disconnect = await propose(false);
  edit((text) => `${text}\n[later]\na = 1\n\n${APPROVAL.replace('brief', 'propose')}`);
  await approve(project, disconnect);
  assert.equal(read(), `${OTHER}\n[later]\na = 1\n`);
});

test("Disconnect gives back what was the person's, however empty, and deletes only a file that Forge made", async () => {
  for (const [file, texts] of Object.entries({
    [HOOKS]: [
      null,
      '',
      '{}',
      '{ }\n',
      '{ "hooks": {} }\n',
      '{\n  "hooks": {\n    "SessionStart": [],\n    "Stop": []\n  }\n}\n',
    ],
    [MCP]: [null, '{}\n', '{"mcpServers":{}}', '{\n  "mcpServers": {\n    // None yet.\n  }\n}\n'],
    [CODEX]: [null, '', '\n', 'a = 1', '[mcp_servers]\n', '# Mine.\n\n\n'],
  })) {
    for (const text of texts) {
      const { change, read } = settings(file, text);
      await change(true);
      await change(false);
      assert.equal(read(), text);
    }
  }
  const unrecorded = settings(MCP, '{ "mcpServers": { "forge-reflect": { "command": "f" } } }\n');
  await unrecorded.change(false);
  assert.equal(unrecorded.read(), '{}\n');
});

const withModel = (text) => `${JSON.stringify({ ...JSON.parse(text), model: 'm' }, null, 4)}\n`;

test('Undo of a connection keeps later settings exactly as Disconnect does', async () => {
  for (const [file, before, later, after] of [
    [HOOKS, null, withModel, withModel('{}')],
    [HOOKS, '{"hooks":{"SessionStart":[]}}', withModel, withModel('{"hooks":{"SessionStart":[]}}')],
    [MCP, '{"mcpServers":{}}', withModel, withModel('{"mcpServers":{}}')],
    [CODEX, null, (text) => `${text}\n${APPROVAL}\n${OTHER}`, OTHER],
    [CODEX, null, (text) => `${text}\n${APPROVAL}`, null],
    [CODEX, OTHER, (text) => `${text}\n${APPROVAL}`, OTHER],
  ]) {
    for (const byUndo of [true, false]) {
      const { project, change, edit, read } = settings(file, before);
      const connected = await change(true);
      edit(later);
      assert.deepEqual(planUndo(inputsOf(project), connected).warnings, []);
      await (byUndo ? undo(project, connected) : change(false));
      assert.equal(read(), after);
    }
  }
});

test('Undo of a Disconnect puts the entry back beside later settings, and comes before Undo of the connection', async () => {
  const { project, change, edit, read } = settings(HOOKS, '{}\n');
  const connected = await change(true);
  const { hooks } = JSON.parse(read());
  const disconnected = await change(false);
  edit(withModel);
  assert.throws(
    () => planUndo(inputsOf(project), requireProposal(project, connected.id)),
    /"Disconnect .* Undo that first/,
  );
  await undo(project, disconnected);
  assert.deepEqual(JSON.parse(read()), { model: 'm', hooks });
  await undo(project, connected);
  assert.equal(read(), withModel('{}'));
});

test("a person's own hook that calls Forge stays, and those that the first release wrote go", async () => {
  const call = 'hook --agent claude-code || true';
  const theirs = [
    'echo hi && npx forge-reflect hook | tee log',
    'forge-reflect hook',
    `./check && /home/a/.forge-reflect/bin/forge-reflect ${call}`,
    `'./check' && '/a b/bin/forge-reflect' ${call}`,
    `/home/a/.forge-reflect/bin/forge-reflect ${call}; ./notify`,
  ];
  const released = [
    '/home/a/.forge-reflect/bin/forge-reflect',
    'C:/Users/a/f/bin/forge-reflect',
    "'/ä b'\\''s/bin/forge-reflect'",
  ];
  const holding = (commands) => ({
    hooks: { Stop: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
  });
  const { project, connection, change, read } = settings(
    HOOKS,
    JSON.stringify(holding([...theirs, ...released.map((launcher) => `${launcher} ${call}`)])),
  );
  for (const connect of [false, true, false]) {
    await change(connect);
    assert.deepEqual(JSON.parse(read()).hooks.Stop, holding(theirs).hooks.Stop);
    assert.equal(connectionStanding(project, connection), connect ? 'connected' : 'absent');
  }
});
