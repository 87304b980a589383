// npm test [-- lint | types | unit | editor …] runs the named stages, or all of them.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { installCodeServer } from './editors.mjs';
import { ROOT, buildBundles, installPackages, packageExtension, run } from './setup.mjs';

const NODE_TEST = ['--import', 'tsx', '--test', '--test-reporter=spec'];
const SUITES = join(ROOT, '.cache', 'suites');

/** Node gives each file a process, and loading the core takes a second in each. So it is given one file to a folder. */
function runUnitTests() {
  const files = readdirSync(join(ROOT, 'test/unit'), { recursive: true }).filter((file) => file.endsWith('.test.ts'));
  const folders = new Set(files.sort().map((file) => join('unit', dirname(file))));
  mkdirSync(SUITES, { recursive: true });
  const suites = [...folders].map((folder) => {
    const suite = join(SUITES, `${folder.replaceAll(sep, '-')}.cjs`);
    writeFileSync(suite, `require('../../test/suite.ts').describeFolder(${JSON.stringify(folder)});\n`);
    return suite;
  });
  run(process.execPath, [...NODE_TEST, `--test-concurrency=${availableParallelism()}`, ...suites]);
}

function runEditorTests() {
  installCodeServer();
  run(process.execPath, [...NODE_TEST, join('test/editor', 'all.ts')]);
}

const STAGES = {
  lint: () => run('npm', ['run', '--silent', 'lint']),
  types: () => run('npm', ['run', '--silent', 'typecheck']),
  unit: runUnitTests,
  editor: runEditorTests,
};

const asked = process.argv.slice(2);
const unknown = asked.find((stage) => !Object.hasOwn(STAGES, stage));
if (unknown) {
  console.error(`There is no stage "${unknown}". The stages are ${Object.keys(STAGES).join(', ')}.`);
  process.exit(2);
}
const stages = asked.length > 0 ? asked : Object.keys(STAGES);
installPackages();
if (stages.includes('editor')) packageExtension();
else if (stages.includes('unit')) buildBundles();
for (const stage of stages) {
  console.log(`\n== ${stage}`);
  STAGES[stage]();
}
