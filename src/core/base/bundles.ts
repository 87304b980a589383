import { join } from 'node:path';

/** Replaced by the bundler with the folder of the running bundle. Unset when the sources run directly, as in tests. */
declare const BUNDLE_FOLDER: string | undefined;

/** The built file of `src/**\/NAME.entry.ts`, for starting it as a worker or a process. */
export function programPath(name: string): string {
  const folder = typeof BUNDLE_FOLDER === 'string' ? BUNDLE_FOLDER : join(__dirname, '../../../dist');
  return join(folder, `${name}.js`);
}

/** Replaced by the bundler with hashes of the code, as `scripts/versions.mjs` makes them. */
declare const VERSIONS: Record<'core' | 'reading' | 'clues' | 'findings', string> | undefined;

/** Changes with the code that reads transcripts, that finds clues in a digest, that takes in colleagues' findings, or with any of the core. For cache keys. */
export function versionOf(part: keyof NonNullable<typeof VERSIONS>): string {
  return typeof VERSIONS === 'object' ? VERSIONS[part] : `sources-${process.pid}`;
}

export function buildId(): string {
  return versionOf('core');
}
