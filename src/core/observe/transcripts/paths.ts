// Records may come from another system than the one reading them, so these work on text and never use `node:path`'s platform rules.
import { posix } from 'node:path';

const DRIVE = /^[A-Za-z]:(?:\/|$)/;

/** A path or an editor's file address with forward slashes, no dot segments, no trailing slash and an upper-case drive. */
export function normalPath(path: string): string {
  let text = /^(?:file|vscode-remote):\/\//.test(path) ? addressPath(path) : path;
  if (text.includes('\\')) text = text.replace(/^\\\\\?\\/, '').replaceAll('\\', '/');
  text = text.replace(/^\/?([A-Za-z]):(?=\/|$)/, (_, drive: string) => `${drive.toUpperCase()}:`);
  if (/(?:^|\/)\.\.?(?:\/|$)|.\/\//.test(text)) text = (text.startsWith('//') ? '/' : '') + posix.normalize(text);
  return text.length > 1 && text.endsWith('/') ? text.slice(0, -1) : text;
}

/** Where a path, as a record spells it, points when seen from the normal path `folder`. */
export function resolvePath(folder: string | undefined, path: string): string {
  const normal = normalPath(path);
  return folder === undefined || /^[/~]/.test(normal) || DRIVE.test(normal)
    ? normal
    : normalPath(`${folder}/${normal}`);
}

/** The way from one normal path down to another: empty when they are the same, undefined when it is outside. */
export function below(folder: string, path: string): string | undefined {
  const start = path.slice(0, folder.length);
  if (start !== folder && !(DRIVE.test(folder) && start.toLowerCase() === folder.toLowerCase())) return undefined;
  if (path.length === folder.length || folder === '/') return path.slice(folder.length);
  return path[folder.length] === '/' ? path.slice(folder.length + 1) : undefined;
}

/** A normal path and the folders above it, outermost first, without the root of the file system. */
export function lineage(path: string): string[] {
  const parts = path.split('/');
  return parts.map((_, index) => parts.slice(0, index + 1).join('/')).slice(1);
}

export function isInsideProject(path: string): boolean {
  return !/^(?:[/~]|\.\.(?:\/|$))/.test(path) && !DRIVE.test(path);
}

function addressPath(address: string): string {
  const path = address.replace(/^[\w-]+:\/\/[^/]*/, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
