import { MalformedFile, oneLine } from '../../base';
import type { FixRound } from '../../reflect';
import { maskSecrets, type Store } from '../../store';

/** Where a quality gate leaves its journals for the next reflection. */
export const JOURNALS = 'quality-gate';

export function journalsIn(store: Store, folder: string): string[] {
  return store.list(folder, '.md').filter((name) => name.startsWith(`${folder}/fix-journal-`));
}

/** Throws {@link MalformedFile} when it holds no round. The verifier's own headings stay part of their round. */
export function parseFixJournal(text: string, file: string): FixRound[] {
  const blocks = maskSecrets(text)
    .split(/^## Round \d+ Fix\b.*$/m)
    .slice(1);
  if (blocks.length === 0) throw new MalformedFile({ file, line: 1, message: 'it has no "## Round N Fix" heading' });
  return blocks.map((block) => {
    const field = (label: string): string =>
      oneLine(new RegExp(`\\*\\*${label}:\\*\\*(.*(?:\\r?\\n[ \\t]+\\S.*)*)`, 'i').exec(block)?.[1] ?? '');
    const verdicts = block.split('\n').flatMap((line) => {
      const [, , severity = '', finding = '', verdict = '', explanation = ''] = line
        .split(/(?<!\\)\|/)
        .map((cell) => cell.replaceAll('**', '').trim());
      return /^(?:un)?resolved$/i.test(verdict)
        ? { finding, fatal: /fatal/i.test(severity), resolved: /^r/i.test(verdict), explanation }
        : [];
    });
    const files = field('Files changed')
      .split(/[\s,`]+/)
      .filter((word) => /\w[./]\w/.test(word));
    return { approach: field('Approach taken'), files, verdicts };
  });
}
