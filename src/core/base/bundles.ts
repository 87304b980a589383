import { join } from 'node:path';

/** Replaced by the bundler with the folder of the running bundle. Unset when the sources run directly, as in tests. */
declare const BUNDLE_FOLDER: string | undefined;

/** The built file of `src/**\/NAME.entry.ts`, for starting it as a worker or a process. */
export function programPath(name: string): string {
  const folder = typeof BUNDLE_FOLDER === 'string' ? BUNDLE_FOLDER : join(__dirname, '../../../dist');
  return join(folder, `${name}.js`);
}

/** Replaced by the bundler with a hash of the core's sources. */
declare const BUILD_ID: string | undefined;

/** Part of every cache key, so that results cached by another version of Forge are computed again. */
export function buildId(): string {
  return typeof BUILD_ID === 'string' ? BUILD_ID : `sources-${process.pid}`;
}
