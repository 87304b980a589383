import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import { detailsPage } from '../../../scripts/details-page.mjs';
import { ROOT, scratchFolder, writeFile } from '../../support/scratch';

function pageOf(files, picturesUrl = undefined) {
  const root = scratchFolder();
  for (const [path, text] of Object.entries(files)) writeFile(join(root, path), text);
  return detailsPage(root, picturesUrl);
}

test("every link on the extension's page leads to the web or to one anchor in it", () => {
  const page = detailsPage(ROOT);
  const anchors = [...page.matchAll(/<a id="([^"]+)">/g)].map(([, id]) => `#${id}`);
  const links = [...page.replace(/`[^`\n]*`/g, '').matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
  assert.ok(links.length > 0);
  assert.deepEqual(
    links.filter((link) => !anchors.includes(link)),
    [],
  );
  assert.equal(new Set(anchors).size, anchors.length);
});

test('the pages that the README leads to follow it', () => {
  const page = pageOf({
    'README.md': '# Shop\n\n[**Bake**](docs/bake.md#the-oven-1), [web](https://example.com), `[code](no.md)`',
    'docs/bake.md': '# The `oven`\n\n## The oven\n\n[Back](../README.md), [up](#the-oven), [a timer](timer.yml)',
    'docs/timer.yml': 'minutes: 20\n',
    'docs/unlinked.md': '# Unlinked',
  });
  assert.ok(page.includes('[**Bake**](#docs-bake-md--the-oven-1), [web](https://example.com), `[code](no.md)`'));
  assert.ok(page.includes('## <a id="docs-bake-md--the-oven-1"></a>The oven'));
  assert.ok(page.includes('[Back](#readme-md), [up](#docs-bake-md--the-oven), [a timer](#docs-timer-yml)'));
  assert.ok(page.includes('```yml\nminutes: 20\n```'));
  assert.doesNotMatch(page, /Unlinked/);
});

test('a picture is loaded from the web, or else left out', () => {
  const files = { 'README.md': 'Before ![The oven](./media/any.png) after', 'media/any.png': 'pixels' };
  assert.ok(pageOf(files, 'https://example.com/raw/').includes('![The oven](<https://example.com/raw/media/any.png>)'));
  assert.match(pageOf(files), /Before +after/);
  assert.throws(() => pageOf(files, 'http://example.com'), /only over https/);
});

test('a link that would be dead stops the packaging', () => {
  const cases = [
    ['[a](docs/gone.md)', /docs\/gone\.md, which is not a file/],
    ['[a](docs)', /docs, which is not a file/],
    ['![a](gone.png)', /gone\.png, which is not a file/],
    ['[a](docs/a.md#gone)', /#gone, which is no heading of docs\/a\.md/],
    ['<img src="a.png">', /README\.md:1 must name its file/],
    ['[a]\n\n[a]: docs/a.md', /README\.md:3 must name its file/],
  ];
  for (const [text, message] of cases) assert.throws(() => pageOf({ 'README.md': text, 'docs/a.md': '# A' }), message);
});
