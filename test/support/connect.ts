import { execFileSync } from 'node:child_process';
import { installLauncher } from '../../src/core/app/agents/launcher';
import { draftConnection } from '../../src/core/app/proposals/connections';
import { CONNECTIONS } from '../../src/core/proposals/sources/connections/connections';
import { ROOT } from './scratch';

/** Leaves a scratch project as it is after Connect Agent was approved. */
export async function connect(project, agent, via) {
  const connection = CONNECTIONS.find((each) => each.agent === agent && each.via === via);
  await installLauncher(project.open());
  project.write(connection.file, draftConnection(project.open(), connection, true).changes[0].after);
  return project.read(connection.file);
}

/** Builds the Claude Code plugin in a folder, as `npm run package` does. */
export function buildPlugin(folder) {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/plugin.ts', folder], { cwd: ROOT });
  return folder;
}
