import type { Found, Lesson } from '../lesson';
import type { CorrectionFindings } from './findings';

export function mineCorrections(findings: Found<CorrectionFindings>[]): Lesson[] {
  return findings.flatMap(() => []);
}
