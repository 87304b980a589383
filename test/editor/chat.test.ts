import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { findBrowserEditor } from '../../scripts/editors.mjs';
import { eventually } from '../support/eventually';
import { sampleProject } from '../support/sample';
import { launchEditor } from './support/editor';

const skip = !findBrowserEditor() && 'Only code-server grants the proposed API that a default chat participant needs.';
const project = sampleProject();
let editor;

// The editor sends no chat request without a default participant and a model, which Copilot usually brings.
before(async () => {
  if (skip) return;
  project.json('scan');
  editor = await launchEditor(project, { settings: { 'chat.disableAIFeatures': false, 'chat.agent.enabled': false } });
  await declareDefaultParticipant();
  await editor.host(async (vscode) => {
    vscode.chat.createChatParticipant('driver.chat', (_request, _context, response) => response.markdown('Not Forge.'));
    const model = { id: 'mute', name: 'Mute', family: 'mute', version: '1', isDefault: true, isUserSelectable: true };
    vscode.lm.registerLanguageModelChatProvider('scripted', {
      provideLanguageModelChatInformation: () => [
        { ...model, capabilities: { toolCalling: true }, maxInputTokens: 8000, maxOutputTokens: 1000 },
      ],
      provideTokenCount: async () => 1,
      provideLanguageModelChatResponse: () => Promise.reject(new Error('@forge must ask no model.')),
    });
    await vscode.lm.selectChatModels({ vendor: 'scripted' });
  });
});
after(() => editor?.close());

/** Only this editor's copy of the driver is changed, so that the other tests see an editor without chat. */
async function declareDefaultParticipant() {
  const file = join(editor.profile, 'extensions/forge-tests.driver-1.0.0/package.json');
  const manifest = JSON.parse(readFileSync(file, 'utf8'));
  manifest.enabledApiProposals = ['defaultChatParticipant', 'chatParticipantAdditions', 'chatProvider'];
  manifest.contributes.chatParticipants = [
    { id: 'driver.chat', name: 'driver', isDefault: true, modes: ['ask', 'agent', 'edit'], locations: ['panel'] },
  ];
  writeFileSync(file, JSON.stringify(manifest));
  rmSync(join(editor.profile, 'data/CachedProfilesData'), { recursive: true, force: true });
  await editor.reload();
}

async function ask(query, expected) {
  await editor.host((vscode, text) => {
    const options = { query: text, mode: 'ask', modelSelector: { vendor: 'scripted' } };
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
