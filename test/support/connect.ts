import { writePlugin } from '../../scripts/plugin-files';
import { installLauncher } from '../../src/core/app/agents/launcher';
import { draftConnection } from '../../src/core/app/proposals/connections';
import { CONNECTIONS } from '../../src/core/proposals/sources/connections/connections';

/** Leaves a scratch project as it is after Connect Agent was approved. */
export async function connect(project, agent, via) {
  const connection = CONNECTIONS.find((each) => each.agent === agent && each.via === via);
  await installLauncher(project.open());
  project.write(connection.file, draftConnection(project.open(), connection, true).changes[0].after);
  return project.read(connection.file);
}

/** Builds the Claude Code plugin in a folder, as `npm run package` does. */
export function buildPlugin(folder) {
  writePlugin(folder);
  return folder;
}
