import { compareText, distinct } from '../../base';
import type { Lesson } from '../../learn';
import type { Survey, Surveyed } from '../instructions/survey';
import { findStaleMentions } from '../stale/find';
import type { Stale } from '../stale/losses';
import { AUDIT_CODES, type AuditFinding } from './finding';
import { findMisleading } from './misleads';

/** What is untrue in the guidance. A stale name that agents trip on is a misleading line, and is told only as that. */
export interface Faults {
  misleading: AuditFinding[];
  stale: [Surveyed, Stale[]][];
}

export async function findFaults(survey: Survey, lessons: readonly Lesson[]): Promise<Faults> {
  const misleading = findMisleading(survey, lessons);
  const isTold = ({ file, line, name }: Stale): boolean =>
    misleading.some((each) => each.file === file.path && each.line === line + 1 && each.message.includes(name));
  const stale = (await findStaleMentions(survey)).flatMap(([file, all]): Faults['stale'] => {
    const left = all.filter((mention) => !isTold(mention));
    return left.length > 0 ? [[file, left]] : [];
  });
  return { misleading, stale };
}

/** The weightiest first. Of two findings about one pair of lines, the earlier stays. */
export function inOrder(findings: readonly AuditFinding[]): AuditFinding[] {
  const keyOf = ({ id, code, file, line, other }: AuditFinding): string =>
    other ? [code, ...[`${file}:${line}`, `${other.file}:${other.line}`].sort()].join() : `${id} ${line}`;
  return distinct(findings, keyOf).sort(
    (left, right) =>
      AUDIT_CODES.indexOf(left.code) - AUDIT_CODES.indexOf(right.code) ||
      (right.conversations ?? 0) - (left.conversations ?? 0) ||
      compareText(left.file, right.file) ||
      left.line - right.line,
  );
}
