// Each entry under the real shells. PowerShell and bash also get the Windows lines, with a script in the batch file's place.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { onPath } from '../../../scripts/editors.mjs';
import { installLauncher, launcherOf } from '../../../src/core/app/agents/launcher';
import { shellScript } from '../../../src/core/app/agents/launcher-scripts';
import { lastingRuntime } from '../../../src/core/app/agents/runtime';
import { publish } from '../../../src/core/app/publish';
import { HOOK_CLIENTS } from '../../../src/core/hooks';
import { recordLandmine } from '../../../src/core/learn/recorded';
import { buildPlugin } from '../../support/connect';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { NEEDS_SH } from '../../support/systems';

const HOME = `Zoë O'Neil $HOME “店” (a&b)!`;
const NOWHERE = scratchFolder();

async function installed(home = HOME) {
  const project = scratchProject({ home: join(scratchFolder(), home) });
  await recordLandmine(project.open(), { title: 'Mind the Lücke', recordedBy: 'person' });
  await publish(project.open());
  await installLauncher(project.open());
  const { path } = launcherOf(project.open());
  symlinkSync(path, `${path}.cmd`);
  const input = JSON.stringify({ hook_event_name: 'SessionStart', cwd: project.root });
  /** Gives what the line printed, which has to end with 0. */
  const run = (shell, line, env = {}) => {
    const args = shell === 'pwsh' ? ['-NoProfile', '-NonInteractive', '-Command', line] : ['-c', line];
    const options = { input, encoding: 'utf8', env: { PATH: NOWHERE, HOME: NOWHERE, LANG: 'C.UTF-8', ...env } };
    // Some packages start PowerShell from a script that needs the system's tools.
    if (shell === 'pwsh') options.env.PATH += ':/usr/bin:/bin';
    const { status, stdout, stderr } = spawnSync(onPath(shell), args, options);
    assert.equal(status, 0, stderr);
    return { stdout, stderr };
  };
  return { project, path, input, run };
}

function lineFor(agent, path, isWindows) {
  const { command, bash, powershell } = HOOK_CLIENTS.find((each) => each.agent === agent).settings.hook({
    path,
    isWindows,
  });
  return command ?? bash ?? powershell;
}

function assertAdvised({ stdout }) {
  assert.match(stdout, /^[ -~]+\n$/, 'one line of ASCII');
  assert.match(JSON.parse(stdout).hookSpecificOutput.additionalContext, /Mind the Lücke/);
}

const needs = (shell) => ({ skip: !onPath(shell) && `${shell} is not installed` });

describe('entries', NEEDS_SH, () => {
  for (const shell of ['sh', 'bash', 'zsh', 'fish', 'pwsh']) {
    test(`${shell} runs the entry, and ends well once Forge is gone`, needs(shell), async () => {
      const { path, input, run } = await installed();
      const line = lineFor('claude-code', path, false);
      assertAdvised(run(shell, line));
      // As Cursor passes its payload.
      if (!/fish|pwsh/.test(shell)) assertAdvised(run(shell, `exec </dev/null; ${line} <<'EOF'\n${input}\nEOF`));
      rmSync(dirname(path), { recursive: true });
      assert.equal(run(shell, line).stdout, '{}\n');
    });
  }

  for (const shell of ['bash', 'pwsh']) {
    test(`${shell} runs the Windows entry, and ends well once Forge is gone`, needs(shell), async () => {
      const { path, run } = await installed();
      const line = lineFor('claude-code', path, true);
      assertAdvised(run(shell, line));
      rmSync(dirname(path), { recursive: true });
      assert.equal(run(shell, line).stdout, '');
    });
  }

  test('the Windows entries run inside what Cursor and Gemini put around them', needs('pwsh'), async () => {
    const { path, input, run } = await installed();
    const payload = writeFile(join(scratchFolder(), 'payload.json'), input);
    const line = lineFor('claude-code', path, true);
    assertAdvised(run('pwsh', `Get-Content -LiteralPath '${payload}' -Raw | & { $input | ${line} }`));
    assertAdvised(run('pwsh', `@'\n${input}\n'@ | & ${line}`));
    const gemini = `${lineFor('gemini', path, true)}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`;
    assertAdvised(run('pwsh', gemini));
    rmSync(dirname(path), { recursive: true });
    assert.deepEqual(run('pwsh', gemini), { stdout: '', stderr: '' });
  });

  test('no Windows entry uses the && or || that Windows PowerShell 5.1 lacks', () => {
    for (const { agent } of HOOK_CLIENTS.filter(({ settings }) => settings))
      assert.doesNotMatch(lineFor(agent, 'C:\\Users\\dev\\bin\\forge-reflect', true), /&&|\|\|/);
  });

  test("the plugin's line uses the editor's launcher, or else node, and ends well with neither", async () => {
    const { project, path, run } = await installed('Zoë Müller');
    const root = buildPlugin(join(scratchFolder(), 'the plugin'));
    const [{ command }] = JSON.parse(readFileSync(join(root, 'hooks/hooks.json'), 'utf8')).hooks.SessionStart[0].hooks;
    const env = { HOME: project.home, CLAUDE_PLUGIN_ROOT: root };
    assertAdvised(run('sh', command, env));
    rmSync(dirname(path), { recursive: true });
    assertAdvised(run('bash', command, { ...env, PATH: dirname(process.execPath) }));
    assert.equal(run('sh', command, env).stdout, '');
    if (onPath('pwsh')) {
      // PowerShell runs the file as a program, and on Windows that is its batch half.
      chmodSync(
        writeFile(join(root, 'hooks/run.cmd'), `#!/bin/sh\n${readFileSync(join(root, 'hooks/run.cmd'))}`),
        0o755,
      );
      assertAdvised(
        run('pwsh', command.replace('${CLAUDE_PLUGIN_ROOT}', root), { ...env, PATH: dirname(process.execPath) }),
      );
    }
    rmSync(root, { recursive: true });
    assert.equal(run('sh', command, env).stdout, '');
  });

  test("when the editor's runtime is gone, the launcher takes node, and then the editor's package", async () => {
    const { project, path, run } = await installed();
    const line = lineFor('claude-code', path, false);
    const image = writeFile(join(scratchFolder(), 'My Editor.AppImage'), `#!/bin/sh\nexec ${process.execPath} "$@"\n`);
    chmodSync(image, 0o755);
    writeFileSync(path, shellScript(project.open().home.root, { path: '/gone/editor', packaged: [image] }));
    assertAdvised(run('sh', line));
    rmSync(image);
    assertAdvised(run('sh', line, { PATH: dirname(process.execPath) }));
    assert.equal(run('sh', line).stdout, '{}\n');
  });

  test("an AppImage's, a Flatpak's and a snap's runtime are named by what lasts", () => {
    const image = { APPIMAGE: '/opt/Cursor.AppImage', APPDIR: '/tmp/.mount_CursorAb12' };
    assert.deepEqual(lastingRuntime('/tmp/.mount_CursorAb12/usr/share/cursor/cursor', image), {
      packaged: ['/opt/Cursor.AppImage'],
    });
    assert.deepEqual(lastingRuntime('/usr/share/code/code', image), { path: '/usr/share/code/code' });
    assert.deepEqual(lastingRuntime('/app/extra/vscode/code', { FLATPAK_ID: 'com.visualstudio.code' }), {
      path: '/app/extra/vscode/code',
      packaged: [
        'flatpak',
        'run',
        '--env=ELECTRON_RUN_AS_NODE=1',
        '--command=/app/extra/vscode/code',
        'com.visualstudio.code',
      ],
    });
    assert.equal(
      lastingRuntime('/snap/code/208/usr/share/code/code', {}).path,
      '/snap/code/current/usr/share/code/code',
    );
  });
});
