import type { ComponentChildren, VNode } from 'preact';
import type { FileView, Hunk } from '../../src/core/app';

/** Characters that an agent reads and a person would not see. */
const INVISIBLE = /((?![\t\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;
const STATES = { new: 'new file', changed: '', deleted: 'deleted, and kept in the archive' };
const KINDS: Record<string, string> = { '+': 'added', '-': 'removed' };

/** The diffs of a change's files. Deleted files start folded when they come with others. */
export function Diffs({ files }: { files: FileView[] }): VNode {
  return (
    <>
      {files.map((file, index) => {
        const lines = file.hunks.flatMap((hunk) => hunk.lines);
        const counted = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
        const facts = [
          STATES[file.state],
          file.executable && 'executable',
          file.linkedTo && `a link to ${file.linkedTo}`,
        ];
        return (
          <details class="diff" key={file.path} open={index === 0 || file.state !== 'deleted'}>
            <summary>
              <strong>{file.path}</strong>
              <span>{facts.filter(Boolean).join(' · ')}</span>
              <span class="counts">
                {counted('+') > 0 && <span class="plus">+{counted('+')}</span>}
                {counted('-') > 0 && <span class="minus">−{counted('-')}</span>}
              </span>
            </summary>
            {file.hunks.length === 0 && <p class="muted">This file has no text to show.</p>}
            <table aria-label={`Changes to ${file.path}`}>
              {file.hunks.map((hunk) => (
                <tbody>{rowsOf(hunk)}</tbody>
              ))}
            </table>
          </details>
        );
      })}
    </>
  );
}

function rowsOf(hunk: Hunk): VNode[] {
  const lines = hunk.lines.filter((line) => !line.startsWith('\\'));
  let [oldLine, newLine] = [hunk.oldStart, hunk.newStart];
  // Without the remark, a line that only gains or loses the final newline would seem to be replaced by itself.
  const isOpen = hunk.lines.flatMap((line, index) =>
    line.startsWith('\\') ? [] : [hunk.lines[index + 1]?.startsWith('\\')],
  );
  return lines.map((line, index) => {
    const sign = line.charAt(0);
    return (
      <tr class={KINDS[sign]}>
        <td class="number">{sign === '+' ? '' : oldLine++}</td>
        <td class="number">{sign === '-' ? '' : newLine++}</td>
        <td class="sign">{sign === '-' ? '−' : sign}</td>
        <td class="text">
          {marked(line.slice(1), partnerOf(lines, index))}
          {isOpen[index] && <span class="muted"> (no final newline)</span>}
        </td>
      </tr>
    );
  });
}

/** The other half of a single line that was replaced by a single line. */
function partnerOf(lines: string[], index: number): string | undefined {
  const first = lines[index]?.startsWith('+') ? index - 1 : index;
  const signs = [-1, 0, 1, 2].map((offset) => lines[first + offset]?.charAt(0) ?? ' ').join('');
  return /^[^-]-\+[^+]$/.test(signs) ? lines[first === index ? index + 1 : first]?.slice(1) : undefined;
}

/** Highlights the words in which a line differs from its partner. */
function marked(text: string, partner: string | undefined): ComponentChildren {
  if (partner === undefined) return visible(text);
  const [own = [], other = []] = [text, partner].map((each) => each.match(/\w+|\W/gu) ?? []);
  const most = Math.min(own.length, other.length);
  let [head, tail] = [0, 0];
  while (head < most && own[head] === other[head]) head += 1;
  while (head + tail < most && own.at(-1 - tail) === other.at(-1 - tail)) tail += 1;
  const part = (from: number, to: number): ComponentChildren => visible(own.slice(from, to).join(''));
  const end = own.length - tail;
  return [part(0, head), <mark>{part(head, end)}</mark>, part(end, own.length)];
}

function visible(text: string): ComponentChildren {
  return text.split(INVISIBLE).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span class="invisible" title="A character that is normally invisible">
        U+{part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}
      </span>
    ),
  );
}
