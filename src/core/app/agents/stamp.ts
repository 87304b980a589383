// The extension host loads this at activation, so nothing that it imports may load zod.
import { version } from '../../../../package.json';
import { buildId } from '../../base';
import { lastingRuntime } from './runtime';

/** The file in Forge's home that says what the launcher was last written by. It exists once an agent was connected. */
export const LAUNCHER_STAMP = 'bin/stamp.txt';

export function launcherStamp(): string {
  return `${version}\n${buildId()}\n${JSON.stringify(lastingRuntime(process.execPath, process.env))}\n`;
}

/** Another editor on the machine may have a newer Forge, whose copy an older one must leave alone. */
export function isOutdated(stamp: string): boolean {
  const theirs = stamp.split('\n')[0] ?? '';
  return (
    stamp !== launcherStamp() && (theirs === version || theirs.localeCompare(version, 'en', { numeric: true }) < 0)
  );
}
