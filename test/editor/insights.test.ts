// The Insights page, on a made-up project with a steady rate, a day off, a clean day and a day of very few calls.
import assert from 'node:assert/strict';
import test, { after, before } from 'node:test';
import { Transcript, claudeFolder } from '../../scripts/sample/transcript.mjs';
import { readProposals } from '../../src/core/formats/queue/records';
import { eventually } from '../support/eventually';
import { scratchProject } from '../support/scratch';
import { approve } from '../unit/proposals/support';
import { launchEditor } from './support/editor';
import { VIEWPORT } from './support/window';

const LONG_PATH = 'services/orders/fulfilment/warehouses/northern_region/reservation_handlers_for_returns.py';

const project = scratchProject({ name: 'shop' });
let editor;
const page = (selector) => editor.webview().locator(selector);
const column = (index) => page('button.column').nth(index);
const heightOf = async (locator) => (await locator.boundingBox()).height;
const focused = () => page(':focus');

/** A conversation of that many calls. A troubled one has two failures: one with a cure, and one without. */
function converse(day, name, calls, troubled = true) {
  const transcript = new Transcript({ name, cwd: project.root, startedAt: new Date(2026, 2, day, 12) });
  transcript.prompt('Carry on');
  if (troubled) {
    transcript.shell('pytest tests -q', "E   ModuleNotFoundError: No module named 'sqlalchemy'", 4);
    transcript.shell('uv run pytest tests -q', '24 passed').edit('services/orders/cart.py');
    transcript.shell('make deploy', 'services/orders/cart.py:3: error: the release channel is closed', 2);
  }
  for (let call = troubled ? 4 : 0; call < calls; call += 1) transcript.shell(`echo step ${call}`, 'done');
  transcript.save(claudeFolder(project.home, project.root));
}

before(async () => {
  project.commit('Start', { 'AGENTS.md': '# Shop\n', 'services/orders/cart.py': 'pass\n' });
  project.json('scan');
  // A scan of the editor's own between the commits below would split them into more episodes.
  editor = await launchEditor(project, { settings: { 'forge.watch': false } });
  await editor.run('Forge: Show Insights');
});
after(() => editor?.close());

test('sections with nothing in them are left out', async () => {
  await editor.webview().getByText('Forge has read no conversations yet').waitFor();
  assert.equal(await page('h2').count(), 0);
});

test('columns show rates, with the calls beneath, and few calls do not tower over the rest', async () => {
  converse(2, 'first', 100);
  for (const name of ['second', 'third', 'fourth']) converse(3, name, 100);
  converse(5, 'clean', 100, false);
  converse(6, 'short', 4);
  for (const turn of [1, 2, 3, 4]) project.commit(`Fix returns, part ${turn}`, { [LONG_PATH]: `step = ${turn}\n` });
  project.json('scan');

  await eventually(async () => assert.deepEqual(await page('.rate').allInnerTexts(), ['2.0', '2.0', '0', '~50↑']));
  assert.deepEqual(await page('.work').allInnerTexts(), ['100', '300', '', '100', '4']);
  const [first, second, short] = await Promise.all([0, 1, 4].map((index) => heightOf(column(index).locator('.stack'))));
  assert.deepEqual([first, second, short], [150, 150, 150]);
  assert.equal(await page('.stack.few.above').count(), 1);
  assert.equal(await column(2).isDisabled(), true);
  assert.match(
    await column(1).getAttribute('title'),
    /^2026-03-0\d: 2\.0 per 100 calls, from 6 frictions in 300 calls of 3 conversations\n6 failures$/,
  );
  assert.match(await page('.readout').innerText(), /10 failures\s+A call failed/);
});

test('files and folders each have their own scale, and candidates are marked', async () => {
  for (const [name, detail] of [
    ['Files', '4 fixes'],
    ['Folders', 'friction in 5 of 6 episodes'],
  ]) {
    const bar = editor.webview().getByRole('toolbar', { name }).locator('.bar');
    assert.ok((await bar.innerText()).includes(detail), await bar.innerText());
    assert.equal(await bar.locator('.fill').evaluate((fill) => fill.style.width), '100%');
  }
  const marks = (text) => page('button.bar').filter({ hasText: text }).locator('.badge, .unsure').count();
  assert.deepEqual([await marks('make deploy'), await marks('pytest')], [2, 0]);
});

test('the chart is one tab stop, within which the arrows move and Enter opens the evidence', async () => {
  await column(0).press('ArrowRight');
  await focused().press('ArrowRight');
  await page('.readout').getByText('from 0 frictions in 100 calls').waitFor();
  await focused().press('End');
  await focused().press('Enter');
  await eventually(async () => assert.equal(await page('.opened .evidence li').count(), 2));
  assert.equal(await column(4).getAttribute('aria-pressed'), 'true');

  await focused().press('Escape');
  await page('.opened').waitFor({ state: 'detached' });
  await focused().press('Home');
  await focused().press('Tab');
  assert.equal(await focused().getAttribute('class'), 'bar');
  assert.equal(await page('button:enabled:not([tabindex="-1"])').count(), 5);
});

test('a rule approved long after the last conversation gets a narrow column of its own, and a scorecard', async () => {
  const opened = project.open({ now: () => new Date(2026, 8, 1, 12) });
  await approve(
    opened,
    readProposals(opened).find(({ title }) => title.includes('pytest')),
  );
  await page('.column.later').click();
  await page('.opened')
    .getByText(/Approved on 2026-0[89][^]*uv run/)
    .waitFor();
  assert.equal(await page('button.column').count(), 6);
  assert.match(await page('.bars.short').innerText(), /Before\s+5 of 5 \(100%\)\s+Since\s+no chance yet/);
  await editor.screenshot('insights');
});

test('in a narrow editor, labels wrap and nothing is cut off', async () => {
  await editor.command('workbench.action.closeSidebar');
  await editor.page.setViewportSize({ ...VIEWPORT, width: 450 });
  await eventually(async () => assert.ok((await page('main').boundingBox()).width <= 410));
  const label = page('.bar .label').filter({ hasText: LONG_PATH });
  assert.ok((await heightOf(label)) > 30);
  const overflowing = await page('html, .bar, .bar .label, .readout').evaluateAll((all) =>
    all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent),
  );
  assert.deepEqual(overflowing, []);
  await editor.screenshot('insights-narrow');
});
