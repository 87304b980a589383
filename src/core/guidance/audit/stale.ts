import { distinct, inlineCode } from '../../base';
import type { Surveyed } from '../instructions/survey';
import { NOUNS } from '../stale/calls';
import { isIllustration } from '../stale/claims';
import type { Stale } from '../stale/losses';
import { findingAt, spotAt, type AuditFinding } from './finding';
import { isShunned } from './stances';

/** Only what a line relies on. An example or a prohibition does not, and `npx` fetches a tool that the project has dropped. */
export function staleFindings(byFile: [Surveyed, Stale[]][]): AuditFinding[] {
  return byFile.flatMap(([file, stale]) =>
    distinct(stale, ({ name, line }) => `${name} ${line}`)
      .filter(
        (mention) =>
          mention.kind !== 'tool' && !isIllustration(file, mention) && !isShunned(file, mention.line, mention.name),
      )
      .map((mention) =>
        findingAt(spotAt(file, mention.line), 'stale', describeStale(mention), {
          about: mention.name,
          evidence: mention.commit && [mention.commit],
        }),
      ),
  );
}

export function describeStale({ kind, name, successor, commit }: Stale): string {
  const subject = `The ${kind === 'path' ? kind : NOUNS[kind]} ${inlineCode(name)}`;
  if (!commit) return `${subject} does not exist.${successor ? ` The project has ${inlineCode(successor)}.` : ''}`;
  return successor ? `${subject} is now ${inlineCode(successor)}.` : `${subject} was removed.`;
}
