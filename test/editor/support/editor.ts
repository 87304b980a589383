import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowserEditor } from '../../../scripts/editors.mjs';
import { scratchFolder } from '../../support/scratch';
import { startCodeServer } from './code-server';
import { startDesktop } from './desktop';
import { ExtensionHost } from './host';
import { EditorWindow } from './window';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.reduceMotion': 'on',
  // A page takes the focus whenever it has loaded, which would close the palette.
  'workbench.quickOpen.closeOnFocusLost': false,
  // The tooltip of whatever comes to lie under the resting pointer would cover the next thing to click.
  'workbench.hover.delay': 3_600_000,
  'window.dialogStyle': 'custom',
  // As on the desktop. In a browser, a save would land a second after typing, in the middle of the next step.
  'files.autoSave': 'off',
  'files.simpleDialog.enable': true,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'terminal.integrated.gpuAcceleration': 'off',
  'terminal.integrated.enablePersistentSessions': false,
};

let running;
let users = 0;

/** Keeps the editor running between windows, until the function that it gives is called. */
export function shareEditor() {
  users += 1;
  return async () => {
    if ((users -= 1) > 0) return;
    const stopping = running;
    running = undefined;
    await (await stopping)?.stop();
  };
}

/**
 * Opens a scratch project in a real editor with the packaged extension installed. The window has the project's
 * environment, and no setting or state of an earlier one. Close it before opening the next.
 * `target` is a folder, a `.code-workspace` file, or null for an empty window. `extension` is the folder of one more
 * extension, for this window alone.
 */
export async function launchEditor(
  project,
  { settings = {}, trusted = true, target = project.root, extension = undefined } = {},
) {
  const release = shareEditor();
  const host = new ExtensionHost();
  let window;
  const close = async () => {
    await window?.close();
    await host.close();
    await release();
  };
  try {
    const editor = await (running ??= start());
    window = await editor.open({
      target,
      extension,
      settings: { ...SETTINGS, 'security.workspace.trust.enabled': !trusted, ...settings },
      env: { ...project.env, SHELL: '/bin/bash', HISTFILE: '/dev/null', FORGE_TEST_PORT: await host.listen() },
    });
    const opened = await new EditorWindow(window.page, host, close).ready();
    // In a browser, about one first load of a workspace file in fifteen stays without folders. Later ones use a cache.
    if (target?.endsWith('.code-workspace')) await opened.reload();
    return opened;
  } catch (error) {
    await close();
    throw error;
  }
}

function start() {
  const extensions = scratchFolder();
  cpSync(join(__dirname, 'driver'), join(extensions, 'forge-tests.driver-1.0.0'), { recursive: true });
  const programs = findBrowserEditor();
  return programs ? startCodeServer(programs, extensions) : startDesktop(extensions);
}
