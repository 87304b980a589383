// The README as the editor's page of the extension can show it. That page loads nothing from the package, and keeps only
// links to the web or to its own anchors, and pictures on the web. So the pages that the README leads to follow it.
import { readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';

const README = 'README.md';
const WEB = /^(?:https?|mailto):/;

/**
 * `picturesUrl` is where the checkout's files are served on the web. Without it their pictures are left out, since the
 * editor would draw them as broken. Throws when a link or a picture leads nowhere.
 */
export function detailsPage(root, picturesUrl = undefined) {
  if (picturesUrl && !picturesUrl.startsWith('https://')) throw new Error('The editor loads pictures only over https.');
  const pages = new Map();
  const wanted = new Set([README]);
  for (const path of wanted) {
    const page = path.endsWith('.md') ? convertPage(root, path, picturesUrl) : quoteFile(root, path);
    pages.set(path, page);
    // By their last mention, which puts them in the order of the README's table of pages.
    const linked = page.links.map((link) => link.path);
    for (const next of linked.filter((each, index) => index === linked.lastIndexOf(each))) wanted.add(next);
  }
  for (const [from, { links }] of pages) {
    const dead = links.find(({ path, heading }) => heading && !pages.get(path).headings.includes(heading));
    if (dead) throw new Error(`${from} links to #${dead.heading}, which is no heading of ${dead.path}.`);
  }
  return [...pages].map(([path, { text }]) => `${anchor(path)}\n\n${text.trim()}\n`).join('\n---\n\n');
}

function convertPage(root, page, picturesUrl) {
  const source = readFileSync(join(root, page), 'utf8');
  const tree = fromMarkdown(source, { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] });
  const [links, headings, edits] = [[], [], []];
  for (const node of descendants(tree)) {
    const [start, end] = [node.position.start.offset, node.position.end.offset];
    if (node.type === 'heading' && node.children.length > 0) {
      headings.push(slugOf(node, headings));
      const at = node.children[0].position.start.offset;
      edits.push([at, at, anchor(page, headings.at(-1))]);
    } else if (node.type === 'image' && !WEB.test(node.url)) {
      const { path } = resolve(root, page, node.url);
      edits.push([start, end, picturesUrl ? picture(picturesUrl, path, node.alt) : '']);
    } else if (node.type === 'link' && !WEB.test(node.url)) {
      const link = resolve(root, page, node.url);
      links.push(link);
      edits.push([node.children.at(-1).position.end.offset, end, `](#${idOf(link.path, link.heading)})`]);
    } else if (node.type === 'definition' ? !WEB.test(node.url) : node.type === 'html' && namesFile(node.value)) {
      throw new Error(`${page}:${node.position.start.line} must name its file in an inline markdown link or picture.`);
    }
  }
  const text = edits
    .sort(([left], [right]) => right - left)
    .reduce((whole, [start, end, words]) => whole.slice(0, start) + words + whole.slice(end), source);
  return { text, links, headings };
}

function quoteFile(root, path) {
  const content = readFileSync(join(root, path), 'utf8').trimEnd();
  if (content.includes('\0')) throw new Error(`${path} is not text, so a link to it cannot be followed in the editor.`);
  const fence = (content.match(/`{3,}/g) ?? ['``']).sort().at(-1) + '`';
  const text = `# ${path}\n\n${fence}${posix.extname(path).slice(1)}\n${content}\n${fence}`;
  return { text, links: [], headings: [] };
}

function picture(base, path, description) {
  return `![${description.replace(/[[\]\\|]/g, '\\$&')}](<${base.replace(/\/$/, '')}/${encodeURI(path)}>)`;
}

function resolve(root, page, url) {
  const [file, heading] = url.split('#').map(decodeURIComponent);
  const path = file ? posix.join(posix.dirname(page), file) : page;
  if (!statSync(join(root, path), { throwIfNoEntry: false })?.isFile())
    throw new Error(`${page} links to ${url}, which is not a file.`);
  return { path, heading };
}

const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];
const namesFile = (html) => /\s(?:src|href)=(?!["']?(?:https?|mailto):)/.test(html);
const idOf = (path, heading) => `${path.toLowerCase().replace(/\W+/g, '-')}${heading ? `--${heading}` : ''}`;
const anchor = (path, heading) => `<a id="${idOf(path, heading)}"></a>`;

/** As GitHub names a heading, which is what the pages' links are written for. */
function slugOf(heading, taken) {
  const words = descendants(heading).map(({ value = '' }) => value);
  const plain = words
    .join('')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
  let slug = plain;
  for (let repeat = 1; taken.includes(slug); repeat += 1) slug = `${plain}-${repeat}`;
  return slug;
}
