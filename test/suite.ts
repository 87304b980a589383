import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe } from 'node:test';

const load = createRequire(__filename);

/** Runs a folder's test files in this process, one after another. Each is a suite, which keeps its hooks to itself. */
export function describeFolder(folder) {
  for (const file of readdirSync(join(__dirname, folder)).sort()) {
    if (file.endsWith('.test.ts')) describe(join(folder, file), () => void load(join(__dirname, folder, file)));
  }
}
