// The licences of all that went into the bundles, which their terms ask us to ship with each copy.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Holds `NAME@VERSION.txt` for code that came without its licence. A scope's slash is written as a plus. */
const KEPT = 'scripts/licences';
/** Code that a package took from another project, and says so only in prose. */
const ADAPTED = { zod: ['valibot'] };

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const PATH_COMMENT = /^\s*\/\/ ?(?:#region )?(\S*node_modules\/\S+)$/gm;

/** `inputs` are the bundled files, as esbuild names them from `root`. Throws when a licence's text is missing. */
export function noticesFor(root, inputs) {
  const texts = new Map();
  const missing = new Set();
  const add = (heading, id, files) => {
    const kept = `${KEPT}/${id.replace('/', '+')}.txt`;
    const licence = files.some((file) => !/notice[^/]*$/i.test(file) && read(root, file)) ? [] : [kept];
    if (licence.some((file) => !read(root, file))) missing.add(`${heading}: save its licence as ${kept}`);
    texts.set(heading, [...licence, ...files].map((file) => read(root, file)).join('\n\n'));
  };
  for (const [folder, files] of byPackage(inputs)) {
    const { name, version, license } = JSON.parse(read(root, `${folder}/package.json`));
    add(`${name} ${version}${license ? ` (${license})` : ''}`, `${name}@${version}`, licenceFiles(root, folder));
    for (const id of [...files.flatMap((file) => vendoredIn(root, file)), ...(ADAPTED[name] ?? [])]) {
      add(`${id.replace(/(?!^)@/, ' ')}, within ${name}`, id, []);
    }
  }
  if (missing.size > 0) throw new Error(`Bundled code has no licence text.\n${[...missing].join('\n')}`);
  const others = [...texts].map(([heading, text]) => `${heading}\n\n${text}\n`).sort();
  const own = `Forge\n\n${read(root, 'LICENSE')}\n\nForge's programs hold code from the projects below.\n`;
  return [own, ...others].join(`\n${'-'.repeat(80)}\n\n`);
}

function read(root, path) {
  return existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8').trim() : '';
}

/** By folder, so that each nested version counts as a package of its own. */
function byPackage(inputs) {
  const packages = new Map();
  for (const file of new Set(inputs)) {
    const folder = PACKAGE_FOLDER.exec(file)?.[0];
    if (folder) packages.set(folder, [...(packages.get(folder) ?? []), file]);
  }
  return packages;
}

function licenceFiles(root, folder) {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(?:licen[cs]e|copying|notice|third.?party)/i.test(entry.name))
    .map(({ name }) => `${folder}/${name}`)
    .sort();
}

/** The packages that another bundler put into a file, by the paths that it left in comments or in the source map. */
function vendoredIn(root, file) {
  const commented = [...read(root, file).matchAll(PATH_COMMENT)].map(([, path]) => path);
  const mapped = JSON.parse(read(root, `${file}.map`) || '{}').sources ?? [];
  const ids = [...commented, ...mapped].flatMap((path) => {
    const name = PACKAGE_FOLDER.exec(path)?.[0].replace(/^.*node_modules\//, '');
    const version = /\.pnpm\/@?[^@/]+@([^_/]+)/.exec(path)?.[1];
    return name ? [version ? `${name}@${version}` : name] : [];
  });
  return [...new Set(ids)];
}
