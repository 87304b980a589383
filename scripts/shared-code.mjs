import { writeFileSync } from 'node:fs';
import { build, transform } from 'esbuild';
import { narrowIndexes } from './narrow-indexes.mjs';

/**
 * Builds programs that keep their common code in `shared-HASH.js` files, each loading only those that it uses.
 * esbuild splits only ES modules, which Node 20 cannot `require`, so each file is then turned into CommonJS.
 */
export async function buildSharing(options) {
  const result = await build({
    ...options,
    plugins: [narrowIndexes, ...options.plugins],
    format: 'esm',
    splitting: true,
    chunkNames: 'shared-[hash]',
    write: false,
  });
  const { platform, target, minify } = options;
  for (const { path, text } of result.outputFiles) {
    const { code } = await transform(text, { platform, target, minify, format: 'cjs', banner: '"use strict";' });
    writeFileSync(path, code);
  }
  return result;
}
