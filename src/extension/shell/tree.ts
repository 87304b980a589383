import * as vscode from 'vscode';
import { describeError, plainText } from '../../core/app';
import type { Forge } from './forge';
import type { Row } from './row';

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
      // A badge has room for two characters.
      provideFileDecoration: ({ scheme, path }) =>
        scheme === BADGE_SCHEME ? { badge: String(Math.min(99, Number(path.slice(1)))) } : undefined,
    }),
  );
}

/** Creates a tree view of the current folder. `load` runs when the view is visible and the store has changed. */
export function createTree(forge: Forge, viewId: string, load: () => Promise<Row[]>): vscode.TreeView<Row> {
  const changed = forge.own(new vscode.EventEmitter<void>());
  let loaded: Row[] | undefined;
  let refreshes = 0;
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
    const rows = view.visible ? await loadRoots() : undefined;
    if (turn !== refreshes || (rows && JSON.stringify(rows) === JSON.stringify(loaded))) return;
    loaded = rows;
    changed.fire();
  }

  async function loadRoots(): Promise<Row[]> {
    const folder = forge.folders.current;
    view.description = forge.folders.all.length > 1 ? folder?.name : undefined;
    try {
      return folder ? await load() : [];
    } catch (error) {
      forge.logError(error);
      const message = describeError(error);
      return [{ id: 'error', label: message, tooltip: message, icon: 'error', command: 'forge.showLog' }];
    }
  }
  return view;
}

function toItem(row: Row): vscode.TreeItem {
  const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  drawnRows.add(row);
  const item = new vscode.TreeItem(
    plainText(row.label),
    row.children?.length ? (row.expanded ? Expanded : Collapsed) : None,
  );
  item.id = row.id;
  item.description = row.description && plainText(row.description);
  item.tooltip = row.tooltip;
  item.contextValue = row.context;
  item.accessibilityInformation = { label: plainText([row.label, row.description].filter(Boolean).join(', ')) };
  if (row.badge) item.resourceUri = vscode.Uri.from({ scheme: BADGE_SCHEME, path: `/${row.badge}` });
  if (row.icon)
    item.iconPath = new vscode.ThemeIcon(row.icon, row.color ? new vscode.ThemeColor(row.color) : undefined);
  if (row.command) item.command = { command: row.command, title: 'Open', arguments: [row.subject] };
  return item;
}
