import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { findBrowserEditor } from '../../scripts/editors.mjs';
import { connect } from '../support/connect';
import { eventually } from '../support/eventually';
import { sampleProject } from '../support/sample';
import { launchEditor } from './support/editor';

const skip = !findBrowserEditor() && 'Only code-server grants the proposed API that a default chat participant needs.';
const project = sampleProject();
let editor;

before(async () => {
  if (skip) return;
  project.json('scan');
  await connect(project, 'copilot', 'hooks');
  editor = await launchEditor(project, {
    settings: { 'chat.disableAIFeatures': false, 'chat.agent.enabled': false },
    extension: join(__dirname, 'support/chat'),
  });
  await editor.host(async (vscode) => {
    await vscode.extensions.getExtension('forge-tests.chat').activate();
    await vscode.lm.selectChatModels({ vendor: 'mute' });
  });
});
after(() => editor?.close());

async function ask(query, expected) {
  await editor.host((vscode, text) => {
    const options = { query: text, mode: 'ask', modelSelector: { vendor: 'mute' } };
    void vscode.commands.executeCommand('workbench.action.chat.open', options);
  }, query);
  const answer = editor.page.locator('.interactive-response').last();
  await eventually(async () => assert.match(await answer.innerText(), expected));
  return answer;
}

test('@forge briefs on a task, and its button opens the briefing', { skip }, async () => {
  const answer = await ask('@forge get pytest passing', /uv run/);
  await editor.screenshot('chat');
  await answer.getByRole('button', { name: 'Open Briefing' }).click();
  await editor.webview().getByText('uv run').first().waitFor();
});

test('@forge /search finds a fix by its error', { skip }, async () => {
  await ask('@forge /search connection refused', /docker compose up/);
});

test('a task is typed into the chat, and left for the person to send', { skip }, async () => {
  for (const day of [3, 4, 5]) {
    project
      .converse(`format ${day}`, Date.now() - day * 86_400_000)
      .prompt(`Tidy module ${day}`)
      .edit('bakery/cart.py')
      .shell('black --check .', 'would reformat bakery/cart.py', 1)
      .shell('black .', 'reformatted bakery/cart.py')
      .shell('black --check .', 'All done!')
      .save(project.transcripts);
  }
  project.json('scan');
  const sent = await editor.page.locator('.interactive-request').count();
  await editor.command('forge.openLesson', project.json('tasks').find(({ kind }) => kind === 'hook').lessonId);
  await editor.webview().getByRole('button', { name: 'Send to Chat' }).click();
  await editor.page.locator('.interactive-input-editor', { hasText: /smallest\schange|Add\sa\shook/ }).waitFor();
  await editor.screenshot('chat-task');
  assert.ok((await editor.page.locator('.interactive-request').count()) <= sent);
});

/** What the editor hands its own agent with a request. */
async function handedToAgent() {
  await editor.host((vscode) => vscode.commands.executeCommand('workbench.action.chat.newChat'));
  await editor.host((vscode) => {
    const options = { query: 'Say hello', mode: 'agent', modelSelector: { vendor: 'mute' } };
    return vscode.commands
      .executeCommand('workbench.action.chat.open', { ...options, blockOnResponse: true })
      .then(() => {});
  });
  return editor.host((vscode) => vscode.extensions.getExtension('forge-tests.chat').exports.lastRequest());
}

test("the editor's agent gets the hooks that Forge writes for Copilot, and each tool once", { skip }, async () => {
  await editor.configure('chat.agent.enabled', true);
  const briefs = ({ tools }) => tools.filter((name) => name.endsWith('forge_brief'));
  await eventually(async () => {
    const request = await handedToAgent();
    for (const event of ['SessionStart', 'SubagentStart', 'PreToolUse', 'PostToolUse', 'Stop'])
      assert.match(request.hooks[event][0].command, /forge-reflect hook --agent copilot$/, event);
    assert.deepEqual(briefs(request), ['forge_brief']);
  });
  await editor.configure('forge.chatTools', 'mcp');
  await eventually(async () => assert.match(briefs(await handedToAgent()).join(), /^mcp_\w*forge_brief$/));
});
