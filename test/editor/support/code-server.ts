import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { VSIX } from '../../../scripts/setup.mjs';
import { scratchEnv, scratchFolder, writeFile } from '../../support/scratch';
import { PATIENCE_MS, VIEWPORT } from './window';

const QUIET_SERVER = ['--disable-telemetry', '--disable-update-check'];
const QUIET_BROWSER = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** Installs the package in code-server, and starts it and Chromium. Each window is a tab with its own extension host. */
export async function startCodeServer(programs, extensions) {
  const data = scratchFolder();
  const env = {
    ...scratchEnv(scratchFolder()),
    PATH: `${dirname(programs.codeServer)}${delimiter}${process.env.PATH}`,
    SHELL: '/bin/bash',
    EXTENSIONS_GALLERY: '{}',
  };
  const folders = ['--user-data-dir', data, '--extensions-dir', extensions];
  execFileSync(programs.codeServer, [...folders, '--install-extension', VSIX], { env, stdio: 'pipe' });
  const server = await serve(programs.codeServer, folders, env);
  // Only a profile on disk keeps the editor's compiled code from one tab to the next.
  const browser = await chromium
    .launchPersistentContext(scratchFolder(), {
      executablePath: programs.chromium,
      args: QUIET_BROWSER,
      env,
      viewport: VIEWPORT,
      permissions: ['clipboard-read', 'clipboard-write'],
    })
    .catch(async (error) => {
      await server.stop();
      throw error;
    });

  return {
    async open({ settings, ...window }) {
      rmSync(join(data, 'User'), { recursive: true, force: true });
      // A remote extension host takes machine-scoped settings from a file of its own.
      for (const scope of ['User', 'Machine']) writeFile(join(data, scope, 'settings.json'), JSON.stringify(settings));
      const page = await browser.newPage();
      const devTools = await browser.newCDPSession(page);
      await devTools.send('Storage.clearDataForOrigin', {
        origin: server.origin,
        storageTypes: 'indexeddb,local_storage',
      });
      await page.goto(addressOf(server.origin, window), { timeout: PATIENCE_MS, waitUntil: 'commit' });
      return { page, close: () => page.close() };
    },
    async stop() {
      await browser.close();
      await server.stop();
    },
  };
}

/** The payload is how the editor itself gives a debugged window an environment and an extension. */
function addressOf(origin, { target, env, extension }) {
  const address = new URL(origin);
  const payload = [['extensionEnvironment', JSON.stringify(env)]];
  if (extension) payload.push(['extensionDevelopmentPath', `vscode-remote://${address.host}${extension}`]);
  address.searchParams.set('payload', JSON.stringify(payload));
  if (target) address.searchParams.set(target.endsWith('.code-workspace') ? 'workspace' : 'folder', target);
  else address.searchParams.set('ew', 'true');
  return address.href;
}

/** Starts code-server on a free loopback port, in a process group that ends with this process at the latest. */
async function serve(program, folders, env) {
  const args = [...folders, '--auth', 'none', '--bind-addr', '127.0.0.1:0', ...QUIET_SERVER];
  const server = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const kill = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.prependOnceListener('exit', kill);
  process.once('SIGTERM', () => process.exit(1));
  const origin = await new Promise((resolve, reject) => {
    let output = '';
    server.stdout.on('data', (chunk) => {
      const listening = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec((output += chunk));
      if (listening) resolve(listening[1]);
    });
    server.once('exit', () => reject(new Error(`code-server stopped:\n${output}`)));
  });
  return {
    origin,
    async stop() {
      process.off('exit', kill);
      if (kill()) await once(server, 'exit');
    },
  };
}
