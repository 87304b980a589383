import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron } from 'playwright-core';
import { VSIX } from '../../../scripts/setup.mjs';
import { scratchEnv, scratchFolder, writeFile } from '../../support/scratch';
import { VIEWPORT } from './window';

const FLAGS = ['--disable-updates', '--skip-release-notes', '--use-inmemory-secretstorage'];
const SESSION = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|SystemRoot)$/i.test(name),
  ),
);

/** Downloads desktop VS Code and installs the package in it. Each window is a process with a profile of its own. */
export async function startDesktop(extensions) {
  const executablePath = await downloadAndUnzipVSCode();
  const folders = (data) => ['--user-data-dir', data, '--extensions-dir', extensions];
  execFileSync(
    resolveCliPathFromVSCodeExecutablePath(executablePath),
    [...folders(scratchFolder()), '--install-extension', VSIX],
    { env: { ...scratchEnv(scratchFolder()), ...SESSION }, shell: process.platform === 'win32' },
  );

  return {
    async open({ target, extension, settings, env }) {
      const data = scratchFolder();
      writeFile(join(data, 'User/settings.json'), JSON.stringify(settings));
      const args = [...folders(data), ...FLAGS];
      if (extension) args.push(`--extensionDevelopmentPath=${extension}`);
      if (target) args.push(target);
      const app = await _electron.launch({ executablePath, args, env: { ...env, ...SESSION } });
      const page = await app.firstWindow();
      await page.setViewportSize(VIEWPORT);
      return { page, close: () => app.close() };
    },
    stop() {},
  };
}
