// Runs the client tests: installs the agents' own packages into .cache, then cuts the network where the system can.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { installTools } from '../../scripts/npm-tools.mjs';
import { offlinePrefix } from '../../scripts/offline.mjs';
import { ROOT } from '../../scripts/setup.mjs';

const PLATFORM = `${process.platform}-${process.arch}`;
const CLIENTS = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.3',
  '@github/copilot': '1.0.102',
  '@google/gemini-cli': '0.72.0',
  [`opencode-${PLATFORM}`]: '1.19.5',
  '@earendil-works/pi-coding-agent': '1.11.0',
  // Pi and OpenCode's database need a newer Node than 20.
  ...(!process.getBuiltinModule?.('node:sqlite') && { [`node-${PLATFORM}`]: '22.24.0' }),
};

process.chdir(ROOT);
if (process.platform === 'win32') {
  console.error('The client tests need Linux or macOS.');
  process.exit(1);
}

const folder = resolve(process.env.FORGE_CLIENTS ?? '.cache/clients');
installTools(folder, CLIENTS);

// Arguments name test files, or are options of Node's runner, such as --test-name-pattern.
const given = process.argv.slice(2);
const options = given.filter((word) => word.startsWith('-'));
const named = given.filter((word) => !word.startsWith('-'));
const all = readdirSync('test/clients').flatMap((name) => (name.endsWith('.test.ts') ? `test/clients/${name}` : []));
const tests = [
  process.execPath,
  '--import',
  'tsx',
  '--test',
  '--test-reporter=spec',
  '--test-concurrency=1',
  ...options,
  ...(named.length > 0 ? named : all),
];
const offline = offlinePrefix('No network namespace is available, so the clients are only pointed at loopback.');
const [program, ...args] = [...offline, ...tests];
const env = { PATH: process.env.PATH, FORGE_CLIENTS: folder };
process.exit(spawnSync(program, args, { env, stdio: 'inherit' }).status ?? 1);
