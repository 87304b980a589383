import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, before, test } from 'node:test';
import { filesHolding } from '../support/contents';
import { captureConfig } from '../../src/core/app/reflections/capture';
import { readThemes } from '../../src/core/app/reflections/themes';
import { readRetrospectives } from '../../src/core/formats/memory/retrospectives';
import { eventually } from '../support/eventually';
import { sampleProject } from '../support/sample';
import { writeFile } from '../support/scratch';
import { launchEditor } from './support/editor';

const SUBJECT = 'Print shelf labels';
const LESSON = 'Shelf labels must list allergens in bold, or the printer rejects them.';
const project = sampleProject();
const briefing = () => project.json('brief', 'change the allergens on shelf labels').markdown;
const stored = (name) => project.open().store.readText(name);
const form = () => editor.webview();
const closeEditors = () => editor.command('workbench.action.closeAllEditors');
let editor;

before(async () => {
  project.json('scan');
  editor = await launchEditor(project);
});
after(() => editor?.close());

test('a commit leads to the nudge, and the nudge to a form about that work', async (context) => {
  assert.ok(!briefing().includes(LESSON));
  await editor.view('Reflections');
  project.commit(SUBJECT, { 'bakery/labels.py': 'def label(product):\n    return product.name\n' });
  await (await editor.row('Reflections', SUBJECT)).waitFor();
  await editor.statusItem('Reflect').waitFor();
  const clicked = performance.now();
  await editor.statusItem('Reflect').click();
  await form().getByRole('button', { name: 'Save Reflection' }).waitFor();
  context.diagnostic(`the form opened in ${Math.round(performance.now() - clicked)} ms`);
  assert.match(
    await form().getByRole('list', { name: 'What mattered' }).innerText(),
    /1 commit changed bakery\/labels\.py \(\+2 −0\)/,
  );
});

test('a draft survives closing the form and reloading the window', async () => {
  await form().getByLabel('right-sized').check();
  await form().getByRole('textbox', { name: 'Lesson' }).fill(LESSON);
  await form().getByLabel('Deviation', { exact: true }).selectOption('missed-edge-case');
  await closeEditors();
  await (await editor.row('Reflections', SUBJECT)).click();
  assert.equal(await form().getByRole('textbox', { name: 'Lesson' }).inputValue(), LESSON);

  await form().getByRole('textbox', { name: 'Notes' }).pressSequentially('Ask the shop.');
  await eventually(() => assert.notDeepEqual(filesHolding(project.open().store.root, 'ask the shop.'), []));
  await editor.reload();
  await eventually(async () =>
    assert.equal(await form().getByRole('textbox', { name: 'Notes' }).inputValue(), 'Ask the shop.'),
  );
  assert.ok(await form().getByLabel('right-sized').isChecked());
});

test('saving writes the files, and changes the briefing and the views', async () => {
  await form().getByRole('button', { name: 'Save Reflection' }).click();
  await form().getByText('Reflection saved').waitFor();
  const [{ episodeId, deviationType, lesson, inferred }] = readRetrospectives(project.open());
  assert.deepEqual([deviationType, lesson, inferred], ['missed-edge-case', LESSON, false]);
  assert.match(
    stored(`_logs/${episodeId}/user-feedback.md`),
    /right size\?\n\nright-sized\n[^]*## Free-form feedback\n\nAsk the shop\./,
  );
  assert.match(stored(`_logs/${episodeId}/retro.md`), /## User feedback\n\nAsk the shop\./);
  assert.ok(briefing().includes(LESSON));
  await form().getByRole('button', { name: 'Agents will be told: Ask the shop' }).waitFor();
  await (await editor.row('Reflections', 'missed-edge-case')).waitFor();
  await editor.screenshot('reflect-saved');
  assert.deepEqual(project.json('check'), []);
});

test('a theme opens from the form, and its faults show in Problems', async () => {
  const [{ file }] = readThemes(project.open());
  const problems = () =>
    editor.host(
      (vscode, path) =>
        vscode.languages.getDiagnostics(vscode.Uri.file(path)).map(({ code, range }) => [code, range.start.line + 1]),
      file,
    );
  assert.deepEqual(await problems(), []);
  writeFile(file, readFileSync(file, 'utf8').replace('category: antipattern', 'category: habit'));
  await form()
    .getByRole('button', { name: /^Theme: Shelf labels/ })
    .click();
  await eventually(async () => assert.deepEqual(await problems(), [['theme-front-matter', 4]]));
  await closeEditors();
});

test("the analyst's refinement reaches the open form, and so does the reason for a fallback", async (context) => {
  await editor.host((vscode) => {
    const quotes = ['words that nobody said', 'Fix the total of an empty basket'];
    vscode.lm.registerLanguageModelChatProvider('scripted', {
      provideLanguageModelChatInformation: () => [
        {
          id: 'scripted',
          name: 'Scripted',
          family: 'scripted',
          version: '1',
          maxInputTokens: 100_000,
          maxOutputTokens: 1000,
          capabilities: {},
        },
      ],
      provideTokenCount: async () => 1,
      async provideLanguageModelChatResponse(_model, _messages, _options, progress) {
        const judgement = {
          outcome: 'partial',
          deviationType: 'none',
          deviation: '',
          lesson: 'Test the empty basket first.',
        };
        progress.report(
          new vscode.LanguageModelTextPart(JSON.stringify({ judgement: { ...judgement, quote: quotes.shift() } })),
        );
      },
    });
  });
  await editor.configure('forge.analyst.provider', 'editor');
  const row = await editor.row('Reflections', 'empty basket');
  const clicked = performance.now();
  await row.click();
  await form().getByRole('button', { name: 'Save Reflection' }).waitFor();
  context.diagnostic(`a later form opened in ${Math.round(performance.now() - clicked)} ms`);
  await form().getByLabel('exact match').check();
  await editor.screenshot('reflect-form');

  await form().getByRole('button', { name: 'Refine with Analyst' }).click();
  await form()
    .getByText(/The analyst was not used.*quot/)
    .waitFor();
  await form().getByRole('button', { name: 'Refine with Analyst' }).click();
  await form().getByText('Refined by a model').waitFor();
  assert.equal(await form().getByRole('textbox', { name: 'Lesson' }).inputValue(), 'Test the empty basket first.');
  assert.ok(await form().getByLabel('exact match').isChecked());
  await editor.configure('forge.analyst.provider', 'off');
  await closeEditors();
});

test('in a small window the form shows what mattered and both text boxes without scrolling', async () => {
  const size = editor.page.viewportSize();
  await editor.page.setViewportSize({ width: 1000, height: 600 });
  await editor.run('Forge: Reflect');
  await editor.pick('Choose the work to reflect on', 'rounding of discounts');
  const save = await form().getByRole('button', { name: 'Save Reflection' }).boundingBox();
  for (const name of ['Notes', 'Lesson']) {
    const { y, height } = await form().getByRole('textbox', { name }).boundingBox();
    assert.ok(y + height < save.y, `${name} ends at ${y + height}, below the buttons at ${save.y}`);
  }
  assert.equal(await form().getByRole('list', { name: 'What mattered' }).getByRole('listitem').count(), 3);
  await editor.screenshot('reflect-small');
  if (size) await editor.page.setViewportSize(size);
  await closeEditors();
});

test('trajectory capture is turned on after its notice, and automatic mode needs no form', async () => {
  await editor.run('Forge: Turn Trajectory Capture On or Off');
  await editor.page.getByText('Prompts are never stored').waitFor();
  assert.equal(captureConfig(project.open()), undefined);
  await editor.page.getByRole('button', { name: 'Turn On' }).click();
  await editor.notification('Trajectory capture is on').waitFor();

  await editor.configure('forge.reflect.mode', 'automatic');
  await editor.run('Forge: Reflect');
  await editor.pick('Choose the work to reflect on', 'gift note');
  await editor.notification('Forge wrote the retrospective').waitFor();
  assert.equal(readRetrospectives(project.open())[0].inferred, true);
  assert.match(stored('trajectories/trajectory_samples.jsonl'), /"deviation_type":"wrong-assumption"/);
});
