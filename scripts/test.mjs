// npm test [-- lint | types | unit | editor …] runs the named stages, or all of them.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { installCodeServer } from './editors.mjs';
import { ROOT, installPackages, packageExtension, run } from './setup.mjs';

function runTests(folder, concurrency) {
  const files = readdirSync(join(ROOT, folder), { recursive: true }).filter((file) => file.endsWith('.test.ts'));
  const flags = ['--import', 'tsx', '--test', '--test-reporter=spec', `--test-concurrency=${concurrency}`];
  run(process.execPath, [...flags, ...files.sort().map((file) => join(folder, file))]);
}

const STAGES = {
  lint: () => run('npm', ['run', '--silent', 'lint']),
  types: () => run('npm', ['run', '--silent', 'typecheck']),
  unit: () => runTests('test/unit', availableParallelism()),
  editor() {
    installCodeServer();
    runTests('test/editor', 1);
  },
};

const asked = process.argv.slice(2);
const unknown = asked.find((stage) => !Object.hasOwn(STAGES, stage));
if (unknown) {
  console.error(`There is no stage "${unknown}". The stages are ${Object.keys(STAGES).join(', ')}.`);
  process.exit(2);
}
installPackages();
packageExtension();
for (const stage of asked.length > 0 ? asked : Object.keys(STAGES)) {
  console.log(`\n== ${stage}`);
  STAGES[stage]();
}
