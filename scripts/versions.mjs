// Hashes of the code behind Forge's costly results, so that an update redoes only the work that it would do differently.
import { createHash } from 'node:crypto';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const PARTS = {
  reading: ['observe/transcripts/ingest.ts', 'observe/transcripts/digest-group.ts'],
  clues: ['learn/clues.ts'],
  findings: ['team/incoming.ts'],
};

const hashOf = (contents) =>
  contents
    .reduce((hash, content) => hash.update(content), createHash('sha256'))
    .digest('hex')
    .slice(0, 12);

/** A part's hash is of its files with all that they call, libraries included, and without comments. */
export async function versionsOf(root) {
  const core = join(root, 'src/core');
  const sources = readdirSync(core, { recursive: true }).filter((file) => /\.(?:ts|json)$/.test(file));
  const parts = Object.entries(PARTS).map(async ([part, files]) => {
    const { outputFiles } = await build({
      stdin: { contents: files.map((file) => `export * from './${file}';`).join(''), resolveDir: core },
      absWorkingDir: root,
      bundle: true,
      minifyWhitespace: true,
      legalComments: 'none',
      platform: 'node',
      write: false,
    });
    return [part, hashOf([outputFiles[0].contents])];
  });
  return {
    core: hashOf(sources.sort().map((file) => readFileSync(join(core, file)))),
    ...Object.fromEntries(await Promise.all(parts)),
  };
}
