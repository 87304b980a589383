// The README as the editor's page of the extension can show it. That page loads no file of the package: it keeps only
// links to the web and to its own anchors. So the pages that the README leads to follow it, and pictures are embedded.
import { readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';

const README = 'README.md';
const WEB = /^(?:https?|mailto):/;
const PICTURES = { '.png': 'image/png', '.jpg': 'image/jpeg', '.jpeg': 'image/jpeg', '.gif': 'image/gif' };

/** Throws when a link or a picture leads nowhere. */
export function detailsPage(root) {
  const pages = new Map();
  const wanted = new Set([README]);
  for (const path of wanted) {
    const page = path.endsWith('.md') ? convertPage(root, path) : quoteFile(root, path);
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

function convertPage(root, page) {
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
      edits.push([start, end, picture(root, resolve(root, page, node.url).path, node.alt)]);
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
  if (posix.extname(path) in PICTURES) return { text: picture(root, path, path), links: [], headings: [] };
  const content = readFileSync(join(root, path), 'utf8').trimEnd();
  const fence = (content.match(/`{3,}/g) ?? ['``']).sort().at(-1) + '`';
  const text = `# ${path}\n\n${fence}${posix.extname(path).slice(1)}\n${content}\n${fence}`;
  return { text, links: [], headings: [] };
}

/** From VS Code 1.103 on, an `img` keeps only a web address. A video's poster may still be embedded, and looks the same. */
function picture(root, path, description) {
  const type = PICTURES[posix.extname(path)];
  if (!type) throw new Error(`${path} is not one of ${Object.keys(PICTURES).join(', ')}.`);
  const title = description.replace(/[&"<>|\n]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const data = readFileSync(join(root, path), 'base64');
  return `<video role="img" title="${title}" width="100%" poster="data:${type};base64,${data}"></video>`;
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
