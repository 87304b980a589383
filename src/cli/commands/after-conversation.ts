import { describeError, logHookError, rescanAsClaimed } from '../../core/app';
import type { CliCommand } from '../command';

export const afterConversationCommand: CliCommand = {
  usage: 'after-conversation',
  description: 'the scan that a hook leaves running when a conversation ends',
  internal: true,
  async run({ project }) {
    await rescanAsClaimed(project).catch((error: unknown) => {
      const place = { storeRoot: project.store.root, homeRoot: project.home.root, projectKey: project.key };
      logHookError(place, project.now().toISOString(), `The scan after a conversation failed: ${describeError(error)}`);
    });
    return { text: '' };
  },
};
