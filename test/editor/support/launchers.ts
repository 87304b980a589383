import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron, chromium } from 'playwright-core';

const VIEWPORT = { width: 1440, height: 900 };
const QUIET_BROWSER = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** Installs the package in code-server, starts it on a free loopback port, and opens it in Chromium. */
export async function launchInBrowser(programs, { vsix, folders, flags, target, env }) {
  const serverEnv = {
    ...env,
    PATH: `${dirname(programs.codeServer)}${delimiter}${env.PATH}`,
    EXTENSIONS_GALLERY: '{}',
  };
  execFileSync(programs.codeServer, [...folders, '--install-extension', vsix], { env: serverEnv, stdio: 'pipe' });
  const server = spawn(
    programs.codeServer,
    [
      ...folders,
      ...flags,
      '--auth',
      'none',
      '--bind-addr',
      '127.0.0.1:0',
      '--disable-telemetry',
      '--disable-update-check',
    ],
    { env: serverEnv, detached: true, stdio: ['ignore', 'pipe', 'ignore'] },
  );
  const stopServer = () =>
    server.exitCode === null && server.signalCode === null && process.kill(-server.pid, 'SIGKILL');
  process.once('exit', stopServer);
  process.once('SIGTERM', () => process.exit(1));
  const address = await new Promise((resolve, reject) => {
    let output = '';
    server.stdout.on('data', (chunk) => {
      const listening = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec((output += chunk));
      if (listening) resolve(listening[1]);
    });
    server.once('exit', () => reject(new Error(`code-server stopped:\n${output}`)));
  });

  const browser = await chromium.launch({ executablePath: programs.chromium, args: QUIET_BROWSER, env });
  const page = await browser.newPage({ viewport: VIEWPORT, permissions: ['clipboard-read', 'clipboard-write'] });
  const kind = target?.endsWith('.code-workspace') ? 'workspace' : 'folder';
  await page.goto(`${address}/?${target ? `${kind}=${encodeURIComponent(target)}` : 'ew=true'}`, { timeout: 120_000 });
  return {
    page,
    async close() {
      await browser.close();
      process.off('exit', stopServer);
      if (stopServer()) await once(server, 'exit');
    },
  };
}

/** Downloads desktop VS Code, installs the package in it and starts it. */
export async function launchOnDesktop({ vsix, folders, flags, target, env }) {
  const executablePath = await downloadAndUnzipVSCode();
  const session = Object.entries(process.env).filter(([name]) =>
    /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SystemRoot)$/i.test(name),
  );
  const desktopEnv = { ...env, ...Object.fromEntries(session) };
  execFileSync(resolveCliPathFromVSCodeExecutablePath(executablePath), [...folders, '--install-extension', vsix], {
    env: desktopEnv,
    shell: process.platform === 'win32',
  });
  const args = [...folders, ...flags, '--disable-updates', '--skip-release-notes', '--use-inmemory-secretstorage'];
  const app = await _electron.launch({ executablePath, args: target ? [...args, target] : args, env: desktopEnv });
  const page = await app.firstWindow();
  await page.setViewportSize(VIEWPORT);
  return { page, close: () => app.close() };
}
