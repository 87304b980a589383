import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

const NAMED = /\b(import|export)\s+(?:type\s+)?\{([^}]*)\}\s*from\s*'([^']+)';/g;

const itemsOf = (list) => list.split(',').map((item) => item.trim().split(/\s+/));

/**
 * When esbuild splits code, a program that imports one name from an `index.ts` loads every file behind it that any
 * program uses. The MCP server would then hold the writer. So each importer sees an index of only the names it asks for.
 */
export const narrowIndexes = {
  name: 'narrow-indexes',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ path, importer, resolveDir, pluginData }) => {
      const index = join(resolveDir, path, 'index.ts');
      if (relative('src', importer).startsWith('..') || !existsSync(index)) return undefined;
      const source = pluginData ?? readFileSync(importer, 'utf8');
      const statements = [...source.matchAll(NAMED)].filter(([, , , from]) => from === path);
      // Any other way of importing it, such as `* as`, needs all of it.
      if (statements.length !== source.split(`'${path}'`).length - 1) return undefined;
      const names = statements.flatMap(([, , list]) => itemsOf(list).map(([name]) => name));
      return { path: index, suffix: `?${names.join()}`, sideEffects: false };
    });
    bundler.onLoad({ filter: /index\.ts$/ }, ({ path, suffix }) => {
      if (!suffix) return undefined;
      const names = suffix.slice(1).split(',');
      const contents = readFileSync(path, 'utf8').replace(NAMED, (statement, keyword, list, from) => {
        if (keyword === 'import' || statement.startsWith('export type')) return statement;
        const kept = itemsOf(list).filter((words) => words.at(-1) && names.includes(words.at(-1)));
        return kept.length > 0 ? `export { ${kept.map((words) => words.join(' ')).join(', ')} } from '${from}';` : '';
      });
      return { contents, loader: 'ts', pluginData: contents };
    });
  },
};
