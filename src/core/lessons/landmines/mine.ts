import type { Found, Lesson, Suppressed } from '../lesson';
import type { FailureFindings } from './findings';

export function mineLandmines(findings: Found<FailureFindings>[]): { lessons: Lesson[]; suppressed: Suppressed[] } {
  return { lessons: findings.flatMap(() => []), suppressed: [] };
}
