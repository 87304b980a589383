import { mineCorrections } from './corrections/mine';
import { partOf, type Findings } from './findings';
import type { Checkout } from './landmines/checkout';
import { mineLandmines } from './landmines/mine';
import type { Lesson, Suppressed } from './lesson';
import { doubtRestated } from './workflows/doubts';
import { mineWorkflows } from './workflows/mine';

/** The lessons of a set of conversations, given oldest first. */
export function mineConversations(
  findings: readonly Findings[],
  checkout?: Checkout,
): { lessons: Lesson[]; suppressed: Suppressed[] } {
  const { lessons, suppressed } = mineLandmines(partOf(findings, 'failures'), checkout);
  return {
    lessons: [
      ...lessons,
      ...mineCorrections(partOf(findings, 'corrections')),
      ...doubtRestated(mineWorkflows(partOf(findings, 'workflows')), checkout?.instructions ?? ''),
    ],
    suppressed,
  };
}
