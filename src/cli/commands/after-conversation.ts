import { setTimeout as sleep } from 'node:timers/promises';
import { describeError, logHookError, rescan } from '../../core/app';
import type { CliCommand } from '../command';

/** The agent may write its transcript's last lines after the hook. */
const TRANSCRIPT_LAG_MS = 1000;

export const afterConversationCommand: CliCommand = {
  usage: 'after-conversation',
  description: 'the scan that a hook leaves running when a conversation ends',
  internal: true,
  async run({ project }) {
    await sleep(TRANSCRIPT_LAG_MS);
    await rescan(project).catch((error: unknown) => {
      const place = { storeRoot: project.store.root, homeRoot: project.home.root, projectKey: project.key };
      logHookError(place, project.now().toISOString(), `The scan after a conversation failed: ${describeError(error)}`);
    });
    return { text: '' };
  },
};
