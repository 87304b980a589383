import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import { noticesFor } from '../../../scripts/notices.mjs';
import { scratchFolder, writeFile } from '../../support/scratch';

function noticesOf(files) {
  const root = scratchFolder();
  for (const [path, text] of Object.entries({ LICENSE: 'Our terms', ...files })) writeFile(join(root, path), text);
  return noticesFor(root, ['src/own.ts', ...Object.keys(files).filter((path) => path.endsWith('.js'))]);
}

function library(folder, version, files) {
  const manifest = JSON.stringify({ name: folder.split('node_modules/').at(-1), version, license: 'MIT' });
  const all = Object.entries({ 'package.json': manifest, 'index.js': '', ...files });
  return Object.fromEntries(all.map(([path, text]) => [`node_modules/${folder}/${path}`, text]));
}

test('each version of a package has its own text, with all its licence and notice files', () => {
  const notices = noticesOf({
    ...library('oven', '2.0.0', { 'LICENSE-APACHE': 'Apache terms', 'LICENSE-MIT': 'MIT terms', NOTICE: 'Credit' }),
    ...library('@shop/till', '1.0.0', { 'licence.md': 'Till terms' }),
    ...library('@shop/till/node_modules/oven', '1.0.0', { COPYING: 'Older terms' }),
  });
  assert.match(notices, /^Forge\n\nOur terms/);
  assert.match(notices, /oven 2\.0\.0 \(MIT\)\n\nApache terms\n\nMIT terms\n\nCredit/);
  assert.match(notices, /oven 1\.0\.0 \(MIT\)\n\nOlder terms/);
  assert.match(notices, /@shop\/till 1\.0\.0 \(MIT\)\n\nTill terms/);
});

test('a package without a licence text fails the build, until the text is kept here', () => {
  for (const files of [{}, { LICENSE: '\n' }, { NOTICE: 'Credit' }]) {
    const till = library('@shop/till', '1.0.0', files);
    assert.throws(() => noticesOf(till), /scripts\/licences\/@shop\+till@1\.0\.0\.txt/);
    assert.match(noticesOf({ ...till, 'scripts/licences/@shop+till@1.0.0.txt': 'Kept' }), /\(MIT\)\n\nKept/);
  }
});

test('so does code that a package has bundled into itself', () => {
  const traces = [
    ['flour@3.1.0', { 'index.js': '//#region ../node_modules/.pnpm/flour@3.1.0_salt@1.0.0/node_modules/flour/a.js\n' }],
    ['flour', { 'index.js': '// node_modules/flour/index.js\n' }],
    ['flour', { 'index.js.map': JSON.stringify({ sources: ['../src/a.ts', '../node_modules/flour/a.js'] }) }],
  ];
  for (const [id, files] of traces) {
    const oven = library('oven', '2.0.0', { LICENSE: 'Oven terms', ...files });
    const kept = `scripts/licences/${id}.txt`;
    assert.throws(
      () => noticesOf(oven),
      ({ message }) => message.includes(kept),
    );
    assert.match(noticesOf({ ...oven, [kept]: 'Flour terms' }), /^flour.*, within oven\n\nFlour terms/m);
  }
});
