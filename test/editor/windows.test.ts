import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { contentsOf } from '../support/contents';
import { eventually } from '../support/eventually';
import { sampleProject } from '../support/sample';
import { scratchFolder, scratchProject, writeFile } from '../support/scratch';
import { launchEditor } from './support/editor';

async function launch(context, project, options) {
  const editor = await launchEditor(project, options);
  context.after(() => editor.close());
  return editor;
}

test('with no folder, Forge asks for one, and every command in the manifest is registered', async (context) => {
  const editor = await launch(context, scratchProject(), { target: null });
  await (await editor.view('Landmines')).getByRole('button', { name: 'Open Folder' }).waitFor();
  await editor.run('Forge: Scan Project');
  await editor.notification('Open a folder first').waitFor();

  const missing = await editor.host(async (vscode) => {
    const registered = await vscode.commands.getCommands();
    const { commands } = vscode.extensions.getExtension('forge-reflect.forge-reflect').packageJSON.contributes;
    return commands.map(({ command }) => command).filter((command) => !registered.includes(command));
  });
  assert.deepEqual(missing, []);

  // In a new profile the editor shows its own walkthrough first, whichever is asked for.
  await editor.run('Help: Welcome');
  await editor.page.locator('.gettingStartedContainer').waitFor();
  await editor.run('Forge: Get Started');
  await editor.page.getByText('Scan your project').first().waitFor();
  const picture = editor.webview().getByRole('img', { name: /^The overview/ });
  await eventually(async () => assert.ok(await picture.evaluate((image) => image.naturalWidth > 0)));
  await editor.screenshot('walkthrough');
  assert.doesNotMatch(editor.log(), /\[error\](?!.*Open a folder)/);
});

test("in Restricted Mode Forge shows what it knows, changes nothing, and ignores the workspace's store and program", async (context) => {
  const project = sampleProject();
  project.json('scan');
  const planted = {
    'forge.storePath': 'planted',
    'forge.analyst.provider': 'claude',
    'forge.analyst.command': './planted.sh',
  };
  project.commit('Add settings', { '.vscode/settings.json': JSON.stringify(planted) });
  const stored = contentsOf(project.open().store.root);
  const editor = await launch(context, project, { trusted: false });

  await (await editor.row('Landmines', 'pytest')).click();
  await editor.webview().getByRole('button', { name: 'Dismiss' }).click();
  await editor.notification('Restricted Mode').waitFor();
  await editor.run('Forge: Scan Project');
  await editor.run('Forge: Show Status');
  await editor.webview().getByText(project.open().store.root).waitFor();

  const read = await editor.host(
    (vscode, keys) => keys.map((key) => vscode.workspace.getConfiguration().get(key)),
    Object.keys(planted),
  );
  assert.deepEqual(read, ['', 'off', '']);
  assert.deepEqual(contentsOf(project.open().store.root), stored);
  assert.equal(existsSync(join(project.root, 'planted')), false);
});

test('a multi-root workspace shows one project at a time, and says what each lacks', async (context) => {
  const bakery = sampleProject();
  const [plain, unborn] = [scratchProject({ name: 'plain', git: false }), scratchProject({ name: 'unborn' })];
  const shallow = join(scratchFolder(), 'shallow');
  bakery.git(['clone', '--quiet', '--depth=2', `file://${bakery.root}`, shallow]);
  const folders = [bakery.root, plain.root, unborn.root, shallow].map((path) => ({ path }));
  const target = writeFile(join(scratchFolder(), 'all.code-workspace'), JSON.stringify({ folders }));
  const editor = await launch(context, bakery, { target });
  const switchTo = async (name) => {
    await editor.run('Forge: Switch Project');
    await editor.quickItem(name).click();
  };

  await editor.run('Forge: Scan Project');
  await (await editor.row('Landmines', 'pytest')).waitFor();
  for (const [name, note] of [
    ['plain', 'not a git repository'],
    ['unborn', 'no commits yet'],
    ['shallow', 'shallow clone'],
  ]) {
    await switchTo(name);
    await (
      await editor.view('Landmines')
    )
      .locator('.welcome-view')
      .getByRole('button', { name: 'Scan Project' })
      .click();
    await editor.webview().getByText(note).first().waitFor();
    await (await editor.view('Landmines')).getByText('No landmines so far').waitFor();
  }
  await switchTo('bakery');
  assert.match(await (await editor.row('Landmines', '')).innerText(), /pytest/);
});
