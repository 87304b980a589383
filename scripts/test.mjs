// npm test [-- lint | types | unit | editor …] runs the named stages, or all of them.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { installCodeServer } from './editors.mjs';
import { ROOT, installPackages, packageExtension, run } from './setup.mjs';

const NODE_TEST = ['--import', 'tsx', '--test', '--test-reporter=spec'];

function testsIn(folder) {
  const files = readdirSync(join(ROOT, folder), { recursive: true }).filter((file) => file.endsWith('.test.ts'));
  return files.sort().map((file) => join(folder, file));
}

/** The editor can move the focus in the middle of a click, so a file that fails is run once more, and that is said. */
function runEditorTests() {
  installCodeServer();
  const passes = (file) =>
    spawnSync(process.execPath, [...NODE_TEST, file], { cwd: ROOT, stdio: 'inherit' }).status === 0;
  for (const file of testsIn('test/editor').filter((each) => !passes(each))) {
    console.log(`\n== ${file} failed. Running it a second and last time.`);
    run(process.execPath, [...NODE_TEST, file]);
  }
}

const STAGES = {
  lint: () => run('npm', ['run', '--silent', 'lint']),
  types: () => run('npm', ['run', '--silent', 'typecheck']),
  unit: () =>
    run(process.execPath, [...NODE_TEST, `--test-concurrency=${availableParallelism()}`, ...testsIn('test/unit')]),
  editor: runEditorTests,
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
