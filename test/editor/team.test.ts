// A colleague's first minutes with what the team shares, in order. Each test carries on from the one before.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import test, { after, before } from 'node:test';
import { eventually } from '../support/eventually';
import { beforeCommand, forgetsUv, pushedText, share, team } from '../unit/team/support';
import { launchEditor } from './support/editor';

const {
  people: [amara, bertil],
  atRemote,
} = team('amara', 'bertil');
let editor;
const button = (name) => editor.webview().getByRole('button', { name, exact: true });

before(async () => {
  for (const task of ['Add a gift note', 'Round the discount']) amara.converse(task, forgetsUv);
  amara.json('scan');
  await share(amara);
  bertil.converse('List the Tbilisi allergens', forgetsUv);
  editor = await launchEditor(bertil, { settings: { 'forge.watch': false } });
});
after(() => editor?.close());

test('a pull brings its lessons to the tree with no scan, and a malformed file is named', async () => {
  await editor.view('Landmines');
  amara.commit('Share two lessons', {
    '.forge/lessons/pins.md': '---\npaths: ["*.toml"]\n---\nPin every dependency to a minor version.\n',
    '.forge/lessons/deploy.md': '---\ncommands: [make deploy\n---\nRun `make plan` first.\n',
  });
  amara.git(['push', '--quiet']);
  bertil.git(['pull', '--quiet']);
  await (await editor.row('Landmines', 'deploy.md is skipped')).waitFor();
  await (await editor.row('Landmines', 'Scan Project')).waitFor();
  await editor.openFile(join(bertil.root, 'pyproject.toml'));
  await editor.page.getByText('1 landmine · Pin every dependency').waitFor();
  await editor.screenshot('team-pulled');
  assert.equal(existsSync(bertil.open().store.root), false);

  bertil.write('.forge/lessons/deploy.md', '---\ncommands: [make deploy]\n---\nRun `make plan` first.\n');
  await (await editor.row('Landmines', 'Run make plan first')).click();
  await editor.webview().getByText('The team shares this').waitFor();
  await editor.screenshot('team-lesson');
  await button('Mute for Me').click();
  await button('Unmute').waitFor();
  assert.equal(beforeCommand(bertil, 'make deploy'), '');
});

test('Share Findings shows what would go, and pushes it on a click', async () => {
  await (await editor.row('Landmines', 'Scan Project')).click();
  await editor
    .webview()
    .getByText(/^From .* 1 conversation/)
    .waitFor();
  await editor.run('Forge: Share Findings');
  await editor.webview().locator('.cause summary').click();
  await editor.webview().getByText('uv run pytest tests/orders -q').waitFor();
  await editor.screenshot('team-findings');
  await editor.webview().getByText('exactly as they would be pushed').click();
  const lastFile = editor.webview().locator('.exact pre').last();
  // It has no `innerText` until it is painted.
  await eventually(async () => assert.notEqual(await lastFile.innerText(), ''));
  const shown = await lastFile.innerText();
  assert.equal(atRemote(['for-each-ref', 'refs/forge']).split('\n').length, 1);
  await button('Push to origin').click();
  await editor.webview().getByText('nothing is new since').waitFor();
  assert.ok(shown.includes('sqlalchemy') && pushedText(atRemote).includes(shown.trim()));
});

test("the team's findings make a landmine, whose evidence opens and which can be shared", async () => {
  await button("Fetch the Team's").click();
  await editor.notification('They bear on 1 sure landmine').waitFor();
  await (await editor.row('Landmines', 'cannot find the module')).click();
  await editor.webview().getByText('2 of 2 people, 3 conversations').waitFor();
  await editor.screenshot('team-counted');
  await editor.webview().getByRole('button', { name: 'Open in conversation' }).first().click();
  await editor.webview().getByText('Only the calls that failed').waitFor();
  await editor.screenshot('team-evidence');

  await (await editor.row('Landmines', 'cannot find the module')).click();
  await button('Share with the Team').click();
  await editor.webview().getByText('It costs no context until').waitFor();
  await editor.screenshot('team-review');
  await button('Approve').click();
  await eventually(() =>
    assert.match(bertil.git(['status', '--porcelain']), /\?\? \.forge\/lessons\/pytest-cannot-find/),
  );
});

test('a withdrawal asks first, and deletes only this person’s ref', async () => {
  await editor.run('Forge: Withdraw Findings');
  await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Withdraw' }).click();
  await editor.notification('no longer on origin').waitFor();
  assert.equal(atRemote(['for-each-ref', '--format=%(refname)', 'refs/forge']), amara.json('findings', 'show').ref);
});
