import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';

export function registerLessons(forge: Forge): void {
  forge.command('forge.scan', async () => {
    const state = await forge.withProgress('Forge', (work) => forge.change('scanProject', undefined, work));
    void showMessage('info', `Forge read ${state.commits} commits and ${state.conversations} conversations.`);
  });
}
