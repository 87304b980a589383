import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { isGuarded } from '../../src/core/app/agents/guard-log';
import { readLessons } from '../../src/core/learn/catalogue';
import { eventually } from '../support/eventually';
import { sampleProject } from '../support/sample';
import { writeFile } from '../support/scratch';
import { launchEditor } from './support/editor';

const SETTINGS = '.claude/settings.local.json';
const OWN_SETTINGS = '{\n  "permissions": { "allow": ["Bash(ls)"] }\n}\n';

const project = sampleProject();
const launcherFolder = join(project.home, '.forge-reflect/bin');
let editor;

before(async () => {
  project.write(SETTINGS, OWN_SETTINGS);
  const hook = { type: 'command', command: '/home/dev/.forge-reflect/bin/forge-reflect hook --agent codex || true' };
  project.write('.codex/hooks.json', JSON.stringify({ hooks: { SessionStart: [{ hooks: [hook] }] } }));
  project.json('scan');
  writeFile(join(launcherFolder, 'stamp.txt'), '0.0.1\nan earlier build\n');
  editor = await launchEditor(project);
});
after(() => editor?.close());

const invoke = (name, input) =>
  editor.host(async (vscode, call) => (await vscode.lm.invokeTool(call.name, { input: call.input })).content[0].value, {
    name,
    input,
  });

test("an earlier version's launcher is brought up to date at start-up", async () => {
  await eventually(() => assert.doesNotMatch(readFileSync(join(launcherFolder, 'stamp.txt'), 'utf8'), /earlier/));
  assert.ok(existsSync(join(launcherFolder, 'programs/hook.js')));
});

test("an earlier version's hooks are pointed out, and brought up to date by approval", async () => {
  await editor.notification('an earlier Forge wrote for Codex (hooks)').getByText('Connect Agent').click();
  await editor.quickItem('needs an update').waitFor();
  await editor.pick('Which agent to', 'Codex (hooks)');
  await editor.webview().getByText('trusted the project').waitFor();
  await editor.screenshot('connect-update');
  await editor.webview().getByRole('button', { name: 'Approve', exact: true }).click();
  await eventually(() => assert.doesNotMatch(project.read('.codex/hooks.json'), /\|\| true/));
  await editor.run('View: Close All Editors');
});

test('Brief Me warns of the task and the open file, copies, and opens a lesson', async () => {
  await editor.openFile(join(project.root, 'bakery/pricing.py'));
  await editor.run('Forge: Brief Me');
  await editor.answer('What are you about to do?', 'Migrate the database and get pytest passing');
  const page = editor.webview();
  await page.getByText('keyed by product').first().waitFor();
  await page.getByText('uv run pytest').first().waitFor();
  await page.getByRole('button', { name: 'Copy' }).click();
  await eventually(async () =>
    assert.match(await editor.host((vscode) => vscode.env.clipboard.readText()), /Action: .*docker compose up/),
  );
  await editor.screenshot('briefing');

  await page.getByLabel('Task').fill('Translate the welcome page');
  await page.getByRole('button', { name: 'Leave out bakery/pricing.py' }).click();
  await page.getByText('Nothing that went wrong before bears on this task.').waitFor();
  await editor.screenshot('briefing-empty');
  await page.getByRole('button', { name: /sqlalchemy/ }).click();
  await editor.page.locator('.tab.active', { hasText: 'pytest' }).waitFor();
});

test('Search Lessons finds a lesson by its error', async () => {
  await editor.run('Forge: Search Lessons');
  await editor.quickItem('sqlalchemy').waitFor();
  await editor.screenshot('search');
  await editor.promptInput().fill('connection refused');
  await editor.quickItem('sqlalchemy').waitFor({ state: 'hidden' });
  await editor.quickItem('docker compose up').click();
  await editor.page.locator('.tab.active', { hasText: 'migrate' }).waitFor();
});

test("the editor's tools brief, search and record", async () => {
  assert.match(await invoke('forge_brief', { files: ['bakery/pricing.py'] }), /keyed by product/);
  assert.match(await invoke('forge_search_lessons', { query: 'sqlalchemy' }), /uv run/);
  await invoke('forge_record_dead_end', {
    title: 'Flaky websocket',
    tried: 'A longer timeout',
    reason: 'The proxy drops it',
  });
  await (await editor.row('Landmines', 'Flaky websocket')).waitFor();
  assert.doesNotMatch(await invoke('forge_search_lessons', { query: 'websocket' }), /proxy/);
});

test('Connect Agent changes the settings only once approved, and Disconnect gives them back', async () => {
  const approve = async (title) => {
    await editor.webview().getByRole('heading', { name: title }).waitFor();
    await editor.screenshot(title.split(' ')[0].toLowerCase());
    await editor.webview().getByRole('button', { name: 'Approve', exact: true }).click();
  };
  await editor.run('Forge: Connect Agent');
  await editor.quickItem('Claude Code (hooks)').waitFor();
  await editor.screenshot('connect-choices');
  await editor.pick('Which agent to', 'Claude Code (hooks)');
  await editor.webview().getByText('PostToolUseFailure').first().waitFor();
  assert.equal(project.read(SETTINGS), OWN_SETTINGS);
  await approve('Connect Claude Code');
  await eventually(() => assert.match(project.read(SETTINGS), /Bash\(ls\)[^]*forge-reflect(?:\.cmd)? hook/));

  await editor.run('Forge: Turn Guard On or Off');
  await editor.pick('Which landmine', 'sqlalchemy');
  await editor.notification('The guard is on. Agents will ask you').waitFor();
  assert.ok(
    isGuarded(
      project.open(),
      readLessons(project.open()).find(({ title }) => title.includes('sqlalchemy')),
    ),
  );

  await editor.run('Forge: Disconnect Agent');
  await editor.quickItem('Claude Code (hooks)').waitFor();
  // The question stays open when the page behind it takes the focus.
  await editor.configure('workbench.quickOpen.closeOnFocusLost', true);
  await editor.webview().getByText('PostToolUseFailure').first().click();
  await editor.configure('workbench.quickOpen.closeOnFocusLost', false);
  await editor.pick('Which agent to', 'Claude Code (hooks)');
  await approve('Disconnect Claude Code');
  await eventually(() => assert.equal(project.read(SETTINGS), OWN_SETTINGS));
});

test('when the setting asks for it, the editor lists the MCP server, and starts it', async () => {
  await editor.configure('forge.chatTools', 'mcp');
  await editor.host((vscode) => void vscode.commands.executeCommand('workbench.mcp.listServer'));
  // A row that is used again keeps the hidden text of an earlier list, so this one is picked by typing.
  await editor.pick('Select an MCP Server', 'Forge');
  await editor.quickItem('Start Server').click();
  await eventually(async () => {
    const names = await editor.host((vscode) => vscode.lm.tools.map((tool) => tool.name));
    assert.ok(
      names.some((name) => /^mcp_.*forge_brief$/.test(name)),
      names.join(),
    );
  });
});
