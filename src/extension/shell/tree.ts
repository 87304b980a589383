import * as vscode from 'vscode';
import { describeError, plainText } from '../../core/app';
import { isScanned } from './folders';
import type { Forge } from './forge';
import { withShortLabels } from './labels';
import { LARGEST_BADGE, type Row } from './row';

const BADGE_SCHEME = 'forge-count';

const drawnRows = new WeakSet<object>();

/** Whether a command's argument is a row of a view. The editor hands one only to that row's buttons and menu. */
export function isClickedRow(argument: unknown): boolean {
  return argument instanceof Object && drawnRows.has(argument);
}

/** The editor draws badges only for resources, so a row with a count is given an address that holds it. */
export function registerBadges(forge: Forge): void {
  forge.own(
    vscode.window.registerFileDecorationProvider({
      provideFileDecoration: ({ scheme, path }) =>
        scheme === BADGE_SCHEME ? { badge: String(Math.min(LARGEST_BADGE, Number(path.slice(1)))) } : undefined,
    }),
  );
}

/** Creates a tree view of the current folder. `load` runs when the view is visible and the store has changed. */
export function createTree(forge: Forge, viewId: string, load: () => Promise<Row[]>): vscode.TreeView<Row> {
  const changed = forge.own(new vscode.EventEmitter<void>());
  let loaded: Row[] | undefined;
  let refreshes = 0;
  let loads = 0;
  /** The store and its standing that the view was last found empty for. */
  let emptyFor: string | undefined;
  const view = forge.own(
    vscode.window.createTreeView<Row>(viewId, {
      treeDataProvider: {
        onDidChangeTreeData: changed.event,
        getTreeItem: toItem,
        getChildren: (row) => (row ? (row.children ?? []) : (loaded ?? loadRoots())),
      },
    }),
  );
  forge.own(forge.onDidChange(() => void refresh()));

  /** Loads first: once told of a change the editor forgets its rows, and until it has new ones their buttons do nothing. */
  async function refresh(): Promise<void> {
    const turn = (refreshes += 1);
    if (!view.visible || emptyFor !== standing()) markEmpty(undefined);
    const rows = view.visible ? await loadRoots() : undefined;
    if (turn !== refreshes || (rows && JSON.stringify(rows) === JSON.stringify(loaded))) return;
    loaded = rows;
    changed.fire();
  }

  async function loadRoots(): Promise<Row[]> {
    const folder = forge.folders.current;
    view.description = forge.folders.all.length > 1 ? folder?.name : undefined;
    try {
      const [before, turn] = [standing(), (loads += 1)];
      const rows = folder ? withShortLabels(await load()) : [];
      if (turn === loads && before === standing()) markEmpty(rows.length === 0 ? before : undefined);
      return rows;
    } catch (error) {
      forge.logError(error);
      const message = describeError(error);
      return [{ id: 'error', label: message, tooltip: message, icon: 'error', command: 'forge.showLog' }];
    }
  }

  function standing(): string {
    const folder = forge.folders.current;
    return folder ? `${folder.storePath} ${isScanned(folder)}` : '';
  }

  /** The manifest shows a view's text for having nothing only once that is known, and "Loading…" until then. */
  function markEmpty(found: string | undefined): void {
    if (found === emptyFor) return;
    emptyFor = found;
    void vscode.commands.executeCommand('setContext', viewId.replace('.', '.empty.'), found !== undefined);
  }
  return view;
}

function toItem(row: Row): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  drawnRows.add(row);
  const item = new vscode.TreeItem(
    row.shown ?? plainText(row.label),
    row.children?.length ? (row.expanded ? Expanded : Collapsed) : None,
  );
  item.id = row.id;
  item.description = row.description && plainText(row.description);
  item.tooltip = row.tooltip ?? (row.shown && plainText(row.label));
  item.contextValue = row.context;
  item.accessibilityInformation = {
    label: plainText([row.label, row.spoken, row.description].filter(Boolean).join(', ')),
  };
  if (row.badge) item.resourceUri = vscode.Uri.from({ scheme: BADGE_SCHEME, path: `/${row.badge}` });
  if (row.icon)
    item.iconPath = new vscode.ThemeIcon(row.icon, row.color ? new vscode.ThemeColor(row.color) : undefined);
  if (row.command) item.command = { command: row.command, title: 'Open', arguments: [row.subject] };
  return item;
}
