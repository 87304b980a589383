import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { findBrowserEditor } from '../../scripts/editors.mjs';
import { eventually } from '../support/eventually';
import { sampleProject } from '../support/sample';
import { launchEditor } from './support/editor';

const skip = !findBrowserEditor() && 'Only code-server grants the proposed API that a default chat participant needs.';
const project = sampleProject();
let editor;

before(async () => {
  if (skip) return;
  project.json('scan');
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
