import { MalformedFile, clip, jaccard, oneLine, terms, unique } from '../../base';
import { maskSecrets, type Store } from '../../store';
import type { Diagnostic } from '../account/account';

/** One attempt to fix what a quality gate found. */
export interface Round {
  approach: string;
  files: string[];
  verdicts: { finding: string; fatal: boolean; resolved: boolean; explanation: string }[];
}

const SAME_FINDING = 0.5;
const SAME_APPROACH = 0.7;

/** Where a quality gate leaves its journals for the next reflection. */
export const JOURNALS = 'quality-gate';

export function journalsIn(store: Store, folder: string): string[] {
  return store.list(folder, '.md').filter((name) => name.startsWith(`${folder}/fix-journal-`));
}

/** Throws {@link MalformedFile} when it holds no round. The verifier's own headings stay part of their round. */
export function parseFixJournal(text: string, file: string): Round[] {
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

/** The approaches that left a finding unresolved, or let it come back, where a different one later worked. */
export function deadEndsOf(rounds: readonly Round[], ref: string): Diagnostic[] {
  const attempts = rounds.flatMap((round) =>
    round.verdicts.map((verdict) => ({ ...verdict, round, stems: terms(verdict.finding) })),
  );
  return attempts.flatMap((last, index): Diagnostic[] => {
    const same = (other: typeof last): boolean =>
      other.round !== last.round && jaccard(other.stems, last.stems) >= SAME_FINDING;
    if (!last.resolved || attempts.slice(index + 1).some(same)) return [];
    const tried = attempts.slice(0, index).filter(same);
    const failed = tried.filter(
      ({ round, explanation }) =>
        round.approach !== '' &&
        !/\bpartial/i.test(explanation) &&
        jaccard(terms(round.approach), terms(last.round.approach)) < SAME_APPROACH,
    );
    if (failed.length === 0) return [];
    const bare = (sentence: string): string => clip(sentence.replace(/\.$/, ''), 160);
    return [
      {
        title: bare(last.finding),
        fix: bare(last.round.approach),
        deadEnds: failed.map(
          ({ round, resolved, explanation }) =>
            `${bare(round.approach)} — ruled out because ${(!resolved && bare(explanation)) || 'the finding came back'}`,
        ),
        path: [...tried, last].map(({ round }) => bare(round.approach)).join(', then '),
        paths: unique([...last.round.files, ...failed.flatMap(({ round }) => round.files)]),
        severity: [...tried, last].some(({ fatal }) => fatal) ? 'high' : 'medium',
        ref,
      },
    ];
  });
}
