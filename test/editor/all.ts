// Runs every test file of this folder in one process, so that they share the editor and only open a window each.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { after, describe } from 'node:test';
import { shareEditor } from './support/editor';

after(shareEditor());

const load = createRequire(__filename);
for (const file of readdirSync(__dirname).sort()) {
  if (file.endsWith('.test.ts')) describe(file, () => void load(`./${file}`));
}
