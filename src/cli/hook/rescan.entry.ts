// The scan that a hook leaves running when a conversation ends. Its arguments are the project and the store.
import { setTimeout as sleep } from 'node:timers/promises';
import { logHookError } from '../../core/brief/hook-log';
import { openProject } from '../../core/project/project';
import { rescan } from '../../core/scan/scan';
import { describeError } from '../../core/store/errors';

/** The agent may write its transcript's last lines after the hook. */
const TRANSCRIPT_LAG_MS = 1000;

const [folder = '.', storePath] = process.argv.slice(2);
const project = openProject({ folder, storePath, env: process.env });

sleep(TRANSCRIPT_LAG_MS)
  .then(() => rescan(project))
  .catch((error: unknown) => {
    const place = { storeRoot: project.store.root, homeRoot: project.home.root, projectKey: project.key };
    logHookError(place, project.now().toISOString(), `The scan after a conversation failed: ${describeError(error)}`);
  });
