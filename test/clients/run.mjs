// Runs the client tests: installs the agents' own packages into .cache, then cuts the network where the system can.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLIENTS = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.3',
  '@github/copilot': '1.0.102',
  '@google/gemini-cli': '0.72.0',
};

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));
if (process.platform === 'win32') {
  console.error('The client tests need Linux or macOS.');
  process.exit(1);
}

const folder = resolve(process.env.FORGE_CLIENTS ?? '.cache/clients');
const isInstalled = ([name, version]) => {
  const manifest = join(folder, 'node_modules', name, 'package.json');
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
};
if (!Object.entries(CLIENTS).every(isInstalled)) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: CLIENTS }));
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder, stdio: 'inherit' });
}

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
const offline = ['unshare', process.getuid() === 0 ? '-n' : '-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const canCutNetwork = spawnSync(offline[0], [...offline.slice(1), 'true']).status === 0;
if (!canCutNetwork) console.warn('No network namespace is available, so the clients are only pointed at loopback.');
const [program, ...args] = canCutNetwork ? [...offline, ...tests] : tests;
const env = { PATH: process.env.PATH, FORGE_CLIENTS: folder };
process.exit(spawnSync(program, args, { env, stdio: 'inherit' }).status ?? 1);
