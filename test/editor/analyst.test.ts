import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { readExchanges } from '../../src/core/app/analyst/log';
import { eventually } from '../support/eventually';
import { fakeAgent, printing } from '../support/fake-agent';
import { sampleProject } from '../support/sample';
import { UV_RULE, groupOf, uvItem } from '../unit/analyst/support';
import { launchEditor } from './support/editor';

const CORRECT = '{"quote": "put the tongs"}';
const project = sampleProject();
let editor;

before(async () => {
  editor = await launchEditor(project);
  await editor.host((vscode) => {
    globalThis.model = { prompts: [] };
    const information = { id: 'parrot', name: 'Parrot', family: 'parrot', version: '1', capabilities: {} };
    vscode.lm.registerLanguageModelChatProvider('scripted', {
      provideLanguageModelChatInformation: () => [{ ...information, maxInputTokens: 8000, maxOutputTokens: 1000 }],
      provideTokenCount: async (_model, text) => Math.ceil(String(text).length / 4),
      async provideLanguageModelChatResponse(_model, messages, _options, progress) {
        const { model } = globalThis;
        model.prompts.push(messages[0].content[0].value);
        if (model.reply === 'quota') throw vscode.LanguageModelError.Blocked('No requests left.');
        if (model.reply === 'silence') await new Promise(() => {});
        for (const part of model.reply.match(/.{1,9}/gs)) progress.report(new vscode.LanguageModelTextPart(part));
      },
    });
  });
});
after(() => editor?.close());

const script = (reply) => editor.host((_vscode, text) => void (globalThis.model.reply = text), reply);
const model = () => editor.host(() => globalThis.model);

const lesson = (words) => project.json('lessons').find(({ rule }) => rule.includes(words));

async function choose(name) {
  await editor.command('notifications.clearAll');
  await editor.run('Forge: Choose Analyst');
  await editor.quickItem(name).click();
  const testButton = editor.notification(`The analyst is now ${name}`).getByRole('button', { name: 'Test It' });
  await testButton.waitFor();
  return testButton;
}

const chooseAndTest = async (name) => (await choose(name)).click();

test("the analyst is off until one of the editor's models is chosen, and what it is sent can be read", async () => {
  await script(CORRECT);
  await editor.run('Forge: Choose Analyst');
  await editor.quickItem('Parrot').waitFor();
  assert.match(await editor.quickItem('Off').innerText(), /current/);
  await editor.screenshot('analyst-choice');
  await editor.promptInput().press('Escape');

  await chooseAndTest('Parrot');
  await editor.notification('answered correctly').getByRole('button', { name: 'Show What Was Sent' }).click();
  const [prompt] = (await model()).prompts;
  await eventually(async () => {
    const log = await editor.host((vscode) => vscode.window.activeTextEditor.document.getText());
    assert.ok(log.includes(prompt) && log.includes(CORRECT) && log.includes('editor (scripted/parrot)'), log);
  });
  await editor.screenshot('analyst-log');
});

const dialog = (name) => editor.page.locator('.monaco-dialog-box').getByRole('button', { name });

test('Deepen is offered after a scan, sends nothing unasked, and leads to an approved rule', async () => {
  await editor.configure('forge.analyst.provider', 'off');
  await editor.command('notifications.clearAll');
  const asked = (await model()).prompts.length;
  await editor.command('forge.scan');
  const offer = editor.webview().getByRole('button', { name: 'Deepen', exact: true });
  await offer.waitFor();
  await editor.screenshot('deepen-offer');
  await offer.click();
  await editor.quickItem('Parrot').click();
  await dialog('Read It First').waitFor();
  await editor.screenshot('deepen-ask');
  await dialog('Read It First').click();
  const send = editor.notification(/Send about [\d,]+ tokens to Parrot/).getByRole('button', { name: 'Send' });
  await send.waitFor();
  const dossier = await editor.host((vscode) => vscode.window.activeTextEditor.document.getText());
  assert.equal((await model()).prompts.length, asked);

  const dismiss = [{ id: groupOf(dossier, 'port 5432'), reason: 'The database is always running now.' }];
  const mistakes = [uvItem(dossier), uvItem(dossier, { rule: 'Run `poetry install` first.' })];
  await script(`Here you are:\n\`\`\`json\n${JSON.stringify({ mistakes, dismiss })}\n\`\`\``);
  await send.click();
  const page = editor.webview();
  await page.getByText('1 item did not pass the check').click();
  await page.getByText('never worked in this project').waitFor();
  await page.getByText(/Was: Run pytest through uv run/).waitFor();
  assert.deepEqual((await model()).prompts.slice(asked), [dossier]);
  await editor.screenshot('deepen-answers');

  await page.getByRole('button', { name: /^Drop: The database/ }).click();
  await eventually(() => assert.equal(lesson('port 5432')?.status, 'active'));
  await page.getByRole('button', { name: 'Evidence' }).click();
  await editor.webview().getByText('Agents get its words once you share them').waitFor();
  await editor.screenshot('deepen-lesson');
  assert.doesNotMatch(project.json('brief', 'run pytest').markdown, /Run tests as/);
  await editor.webview().getByRole('button', { name: 'Review the Drafted Rule' }).click();
  await editor.webview().getByRole('button', { name: 'Approve', exact: true }).click();
  await eventually(() => assert.ok(project.read('AGENTS.md').includes(`- ${UV_RULE}`)));
  await eventually(() => assert.equal(lesson(UV_RULE).answered.seen, true));

  await editor.run('Forge: Deepen');
  await editor.notification('There is nothing new to ask').waitFor();
});

test('the review page has one lesson reworded, and the answer can be shared without a rule', async () => {
  const rule = 'Regenerate `web/src/generated` from the schema, and never edit it.';
  const { id } = project.json('proposals').find(({ diff_body }) => diff_body.includes('Never edit'));
  const quote = 'never edit web/src/generated by hand';
  await script(
    JSON.stringify({ preferences: [{ from: ['P1'], quote, title: 'Generated code', rule, worth: 'rule' }] }),
  );
  await editor.command('forge.openProposal', id);
  await editor.webview().getByText('Ask the analyst for wording').click();
  await dialog('Send').click();
  await editor.webview().getByRole('button', { name: 'Share 1 with Agents' }).click();
  await eventually(() => assert.equal(lesson(rule).answered.seen, true));
  assert.doesNotMatch((await model()).prompts.at(-1), /sqlalchemy/);
  assert.ok(
    project
      .json('proposals')
      .find((each) => each.id === id)
      .diff_body.includes(rule),
  );
});

test('nonsense and an exhausted quota each give a note', async () => {
  await script('{"quote": "the heavy anvil"}');
  await chooseAndTest('Parrot');
  await editor.notification('The quotation "the heavy anvil" is not in the evidence').waitFor();
  await script('quota');
  await chooseAndTest('Parrot');
  await editor.notification('its quota is used up').waitFor();
});

test('cancelling and the timeout both end the wait', async () => {
  await script('silence');
  const asked = (await model()).prompts.length;
  await chooseAndTest('Parrot');
  await eventually(async () => assert.equal((await model()).prompts.length, asked + 1));
  await editor.notification('Asking the analyst').getByRole('button', { name: 'Cancel' }).click();
  await eventually(() => assert.equal(readExchanges(project.open())[0].outcome, 'cancelled'));

  await editor.configure('forge.analyst.timeoutSeconds', 3);
  await chooseAndTest('Parrot');
  await editor.notification('no answer came within 3 seconds').waitFor();
  await editor.configure('forge.analyst.timeoutSeconds', undefined);
});

test("the user's own command answers from the worker thread", async () => {
  const help = '--print --output-format --tools --strict-mcp-config';
  const agent = fakeAgent(help, printing({ type: 'result', subtype: 'success', result: CORRECT }));
  const testButton = await choose('Claude Code');
  // Set before the test is run, so that the editor never looks for a real agent on the PATH.
  await editor.configure('forge.analyst.command', agent.command);
  await testButton.click();
  await editor.notification('answered correctly').waitFor();
  assert.match(agent.call().input, /put the tongs back/);
});
