import type * as vscode from 'vscode';
import { plainText, type SearchResult } from '../../core/app';
import type { Forge } from '../shell/forge';
import { createPicker } from '../shell/prompts';
import { openSource } from './open-source';

interface Item extends vscode.QuickPickItem {
  result?: SearchResult;
}

/** A quick pick that searches as the user types. */
export function searchLessons(forge: Forge, query: string): void {
  const { folder } = forge;
  const picker = createPicker<Item>();
  // The editor would otherwise put the labels that its own matching likes first. The option is not yet in the typings.
  Object.assign(picker, { placeholder: 'Search lessons, patterns and themes', value: query, sortByLabel: false });
  let open = true;

  async function search(): Promise<void> {
    if (picker.busy) return;
    picker.busy = true;
    // One search runs at a time, and the next takes whatever has been typed by then.
    for (let searched: string | undefined; open && searched !== picker.value;) {
      searched = picker.value;
      const results = await forge.read('searchLessons', searched, { folder });
      const nothing = searched.trim() ? 'Nothing matches' : 'No lessons yet. Scan the project first.';
      picker.items = results.length > 0 ? results.map(toItem) : [{ label: nothing, alwaysShow: true }];
    }
    picker.busy = false;
  }
  const fail = (error: unknown): void => {
    picker.hide();
    void forge.showError(error);
  };

  picker.onDidChangeValue(() => search().catch(fail));
  picker.onDidAccept(() => {
    const result = picker.selectedItems[0]?.result;
    if (!result) return;
    picker.hide();
    openSource(result.source, folder).catch(fail);
  });
  picker.onDidHide(() => {
    open = false;
    picker.dispose();
  });
  picker.show();
  search().catch(fail);
}

function toItem(result: SearchResult): Item {
  const { kind, title, support, action, status, doubt } = result;
  const marks = [support.startsWith(kind) ? '' : kind, support, doubt && 'candidate', status];
  return {
    label: shown(title),
    description: shown(marks.filter(Boolean).join(' · ')),
    detail: action.replace(/\.$/, '') === title ? undefined : shown(action),
    alwaysShow: true,
    result,
  };
}

/** A quick pick draws `$(name)` as an icon, which would swallow a shell substitution. */
function shown(text: string): string {
  return plainText(text).replace(/\$\((?=[\w~-]+\))/g, '\\$&');
}
