import type { Forge } from '../shell/forge';
import { registerPage, type OpenPage } from '../shell/pages';
import { Scans } from './scan';

export function registerOverview(forge: Forge): void {
  const open: OpenPage = registerPage(forge, 'overview', async () =>
    (await import('./page')).overviewPage(forge, scans),
  );
  const scans = new Scans(forge, open);
  forge.command('forge.showOverview', (folderPath) => open('', forge.folderOr(folderPath)));
  forge.command('forge.scan', () => scans.run(forge.folder));
}
