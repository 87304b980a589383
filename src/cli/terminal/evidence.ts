import { localDay, type Evidence } from '../../core/app';
import { quotedLines, styled, type Line } from './text';

/** The first `most` excerpts, each under its date and source. */
export function evidenceLines(evidence: readonly Evidence[], most: number): Line[] {
  const shown = evidence.slice(0, most);
  if (shown.length === 0) return [];
  return [
    '',
    styled('bold', shown.length < evidence.length ? `Evidence (${shown.length} of ${evidence.length})` : 'Evidence'),
    ...shown.flatMap(({ label, timestamp, ref, excerpt }) => [
      styled('dim', `  ${[label, localDay(timestamp), ref].filter(Boolean).join(' · ')}`),
      ...quotedLines(excerpt),
    ]),
  ];
}
