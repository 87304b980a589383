import type { Found, Lesson } from '../lesson';
import type { WorkflowFindings } from './findings';

export function mineWorkflows(findings: Found<WorkflowFindings>[]): Lesson[] {
  return findings.flatMap(() => []);
}
