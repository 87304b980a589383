// npm run bench -- [FOLDER] [--repo DIR] [--only PART]... [--runs N]
// Prints Forge's speed as ratios to baselines that are measured in the same run. docs/benchmarks.md has the method.
import { existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { benchChange, benchEndings } from './bench/change.mjs';
import { benchHistory } from './bench/history.mjs';
import { benchHost } from './bench/host.mjs';
import { Bench } from './bench/measure.mjs';
import { benchPeer, benchScale, benchTranscripts } from './bench/transcripts.mjs';
import { VSIX, installPackages, packageExtension, run } from './setup.mjs';

const benchHook = () => run(process.execPath, ['--import', 'tsx', 'scripts/hook-time.ts']);
const PARTS = {
  transcripts: benchTranscripts,
  peer: benchPeer,
  scale: benchScale,
  change: benchChange,
  endings: benchEndings,
  history: benchHistory,
  hook: benchHook,
  host: benchHost,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    repo: { type: 'string' },
    only: { type: 'string', multiple: true },
    runs: { type: 'string', default: '3' },
  },
});
const [folder, repo] = [positionals[0], values.repo].map((path) => path && resolve(process.env.INIT_CWD ?? '.', path));
const parts = values.only ?? Object.keys(PARTS);
const faults = [
  ...[folder, repo].filter((path) => path && !existsSync(path)).map((path) => `${path} does not exist.`),
  ...parts
    .filter((part) => !Object.hasOwn(PARTS, part))
    .map((part) => `There is no part "${part}". The parts are ${Object.keys(PARTS).join(', ')}.`),
  ...(/^[1-9]\d*$/.test(values.runs) ? [] : ['--runs takes a whole number from 1.']),
];
if (faults.length > 0) {
  console.error(faults.join('\n'));
  process.exit(2);
}

installPackages();
packageExtension();
const scratch = mkdtempSync(join(tmpdir(), 'forge-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));
const bench = new Bench({ scratch, runs: Number(values.runs), folder, repo });

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Times are medians of ${values.runs} runs.`,
);
for (const part of parts) await PARTS[part](bench);
console.log(`\nThe .vsix is ${(statSync(VSIX).size / 1e6).toFixed(2)} MB.`);
