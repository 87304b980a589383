import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CLI, writeFile } from '../support/scratch';

const MODULES = join(process.env.FORGE_CLIENTS, 'node_modules');
const PLATFORM = `${process.platform}-${process.arch}`;

const builtinSqlite = process.getBuiltinModule?.('node:sqlite');

/** A Node that has SQLite, which Pi needs too: this one, or else one from npm. */
export const NEWER_NODE = builtinSqlite ? process.execPath : join(MODULES, `node-${PLATFORM}`, 'bin/node');

/** Runs a program in the project, with a scratch home and nothing inherited. It fails unless the program succeeds. */
function run(program, args, { root, home }, env = {}) {
  const options = { cwd: root, env: { HOME: home, PATH: '/usr/bin:/bin', ...env }, timeout: 120_000 };
  const running = promisify(execFile)(program, args, options);
  running.child.stdin.end();
  return running;
}

export const forgeWithSqlite = (project, ...args) => run(NEWER_NODE, [CLI, ...args, '--json'], project, project.env);

export function opencode(project, modelUrl, args) {
  const options = { baseURL: `${modelUrl}/v1`, apiKey: 'made-up' };
  const provider = { scripted: { npm: '@ai-sdk/openai-compatible', options, models: { model: {} } } };
  const settings = { model: 'scripted/model', autoupdate: false, provider };
  writeFile(join(project.home, '.config/opencode/opencode.json'), JSON.stringify(settings));
  return run(join(MODULES, `opencode-${PLATFORM}`, 'bin/opencode'), args, project, {
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  });
}

export function pi(project, modelUrl, args) {
  const scripted = {
    baseUrl: `${modelUrl}/v1`,
    api: 'openai-completions',
    apiKey: 'made-up',
    models: [{ id: 'model' }],
  };
  writeFile(join(project.home, '.pi/agent/models.json'), JSON.stringify({ providers: { scripted } }));
  const folder = join(MODULES, '@earendil-works/pi-coding-agent');
  const program = join(folder, JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).bin.pi);
  return run(NEWER_NODE, [program, '--provider', 'scripted', '--model', 'model', ...args], project, {
    PI_OFFLINE: '1',
  });
}

/** Another connection to a database, which stays open so that what it writes remains in the log. */
export function databaseWriter(file) {
  const serve = `const database = new (require('node:sqlite').DatabaseSync)(process.argv[1]);
    require('node:readline').createInterface({ input: process.stdin }).on('line', (sql) => console.log(database.exec(sql)));`;
  const child = execFile(NEWER_NODE, ['--eval', serve, file], { env: {} });
  return {
    exec: (sql) =>
      new Promise((resolve, reject) => {
        child.stdout.once('data', resolve);
        child.once('exit', () => reject(new Error(`The database refused: ${sql}`)));
        child.stdin.write(`${sql}\n`);
      }),
    close: () => child.stdin.end(),
  };
}
