import { NO_CHECKOUT, type Checkout } from './checkout';
import { mineCorrections } from './corrections/mine';
import { partOf, type Findings } from './findings';
import { mineLandmines } from './landmines/mine';
import type { Lesson, Suppressed } from './lesson';
import { heldAgainst } from './workflows/doubts';
import { mineWorkflows } from './workflows/mine';

/** The lessons of a set of conversations, given oldest first. */
export function mineConversations(
  findings: readonly Findings[],
  checkout: Checkout = NO_CHECKOUT,
): { lessons: Lesson[]; suppressed: Suppressed[] } {
  const { lessons, suppressed } = mineLandmines(partOf(findings, 'failures'), checkout);
  return {
    lessons: [
      ...lessons,
      ...mineCorrections(partOf(findings, 'corrections')),
      ...heldAgainst(mineWorkflows(partOf(findings, 'workflows')), checkout),
    ],
    suppressed,
  };
}
