import assert from 'node:assert/strict';
import test from 'node:test';
import { eventually } from '../support/eventually';
import { scratchProject } from '../support/scratch';
import { launchEditor } from './support/editor';

test("the extension's page has no broken picture, and its links lead into the manual", async (t) => {
  const editor = await launchEditor(scratchProject());
  t.after(() => editor.close());
  await editor.command('extension.open', 'forge-reflect.forge-reflect');
  const page = editor.webview();
  await page.getByRole('heading').first().waitFor();
  await editor.screenshot('details');

  const dead = await page.locator('body').evaluate((body) =>
    [...body.querySelectorAll('a:not([id]), img:not([src])')]
      .filter((link) => !/^https?:/.test(link.getAttribute('href')))
      .filter((link) => !link.hash || !body.ownerDocument.getElementById(link.hash.slice(1)))
      .map((link) => link.outerHTML),
  );
  assert.deepEqual(dead, []);

  const link = page.locator('a[href^="#docs-"]').first();
  const target = page.locator(await link.getAttribute('href'));
  await link.click();
  await eventually(async () => assert.ok(Math.abs(await target.evaluate((at) => at.getBoundingClientRect().top)) < 50));
  await editor.screenshot('details-manual');
});
