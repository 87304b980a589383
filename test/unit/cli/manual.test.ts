import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'node:test';
import { contributes } from '../../../package.json';
import { ROOT } from '../../support/scratch';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

test('the reference names every palette command and every setting', () => {
  const hidden = contributes.menus.commandPalette.filter(({ when }) => when === 'false').map(({ command }) => command);
  const titles = contributes.commands.filter(({ command }) => !hidden.includes(command)).map(({ title }) => title);
  const reference = read('docs/reference.md');
  assert.deepEqual(
    [...titles, ...Object.keys(contributes.configuration.properties)].filter((name) => !reference.includes(name)),
    [],
  );
});

test('every link between the pages of the manual leads somewhere', () => {
  const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((page) =>
    page.endsWith('.md'),
  );
  const broken = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\(([^):#]+)[)#]/g),
    ]
      .map(([, link]) => join(dirname(page), link))
      .filter((path) => !existsSync(join(ROOT, path))),
  );
  assert.deepEqual(broken, []);
});
