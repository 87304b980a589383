import type { Nodes, RootContent } from 'mdast';
import { oneLine } from '../text/format';
import { inlineCode } from './inline';
import type { Outline } from './outline';

/** Blocks of markdown as one line in which only code spans are markup. Punctuation takes the place of their layout. */
export function asOneLine(outline: Outline, blocks: readonly RootContent[] = outline.blocks): string {
  const inOrder = (nodes: readonly Nodes[]): string[] => nodes.map(say).map(oneLine).filter(Boolean);
  const say = (node: Nodes): string => {
    const inner = (): string => ('children' in node ? node.children.map(say).join('') : '');
    switch (node.type) {
      case 'text':
        return node.value;
      case 'inlineCode':
        return inlineCode(node.value);
      case 'code':
        return node.value.replace(/\\\n/g, ' ').split('\n').filter(oneLine).map(inlineCode).join(', ');
      case 'html':
        return node.value.replace(/<!--[^]*?-->/g, '');
      case 'break':
        return ' ';
      case 'heading':
        return closed(inner(), ':');
      case 'link':
        return node.url.endsWith(inner()) ? inner() : `${inner()} (${node.url})`;
      case 'strong':
        // As in `__init__.py`.
        return outline.sourceOf(node).startsWith('_') ? outline.sourceOf(node) : inner();
      case 'list':
        return series(inOrder(node.children));
      case 'table':
        return series(inOrder(node.children.slice(1)));
      case 'tableRow':
        return inOrder(node.children).join(', ').replace(', ', ': ');
      case 'listItem':
      case 'blockquote':
        return inOrder(node.children).join(' ');
      default:
        return inner();
    }
  };
  return inOrder(blocks).join(' ');
}

function series(items: string[]): string {
  return items.map((item, index) => closed(item, index < items.length - 1 ? ';' : '.')).join(' ');
}

function closed(text: string, mark: string): string {
  return /[.:;!?。：！？]$/.test(text) ? text : text + mark;
}
