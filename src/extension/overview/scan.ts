import * as vscode from 'vscode';
import { isScanned, type Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import type { OpenPage } from '../shell/pages';

/** The scans that a person asked for. Each ends on the overview. */
export class Scans {
  private readonly running = new Set<string>();

  constructor(
    private readonly forge: Forge,
    private readonly openOverview: OpenPage,
  ) {}

  isRunning(folder: Folder): boolean {
    return this.running.has(folder.path);
  }

  /** `withCheckpoints` is the person's yes to the offer of those. */
  async run(folder: Folder, withCheckpoints?: true): Promise<void> {
    const { forge } = this;
    forge.requireTrust();
    if (!isScanned(folder) && !(await offerEarlierStore(forge, folder))) return;
    this.mark(folder, true);
    try {
      // The page opens now and not at the end, when it would take the keyboard from whatever the person had turned to.
      await vscode.commands.executeCommand('forge.landmines.focus', { preserveFocus: true });
      const scanned = forge.withProgress('Forge', (work) =>
        forge.change('scanProject', withCheckpoints, { ...work, folder }),
      );
      const [{ summary, skipped }] = await Promise.all([scanned, this.openOverview('', folder)]);
      for (const { file, reason } of skipped) forge.log.warn(`Skipped ${file}: ${reason}`);
      forge.log.info(summary);
    } finally {
      this.mark(folder, false);
      forge.announceChange(folder);
    }
  }

  private mark({ path }: Folder, isRunning: boolean): void {
    if (isRunning) this.running.add(path);
    else this.running.delete(path);
    void vscode.commands.executeCommand('setContext', 'forge.scanning', this.running.size > 0);
  }
}

/** False when the user cancelled. */
async function offerEarlierStore(forge: Forge, folder: Folder): Promise<boolean> {
  const earlier = await forge.read('earlierStore', undefined, { folder });
  if (!earlier) return true;
  const keep = 'Carry On with It';
  const choice = await vscode.window.showInformationMessage(
    'This repository seems to have moved.',
    {
      modal: true,
      detail: `Forge still has the lessons, reflections and decisions from when it was at ${earlier.root}.`,
    },
    keep,
    'Start Afresh',
  );
  if (choice === keep) await forge.change('adoptStore', undefined, { folder });
  return choice !== undefined;
}
