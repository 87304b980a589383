import { NO_CHECKOUT, type Checkout } from './checkout';
import { mineCorrections } from './corrections/mine';
import { failuresIn, partOf, type Clues } from './clues';
import { mineJobs } from './jobs/mine';
import { mineLandmines } from './landmines/mine';
import type { Lesson, Suppressed } from './lesson';
import { heldAgainst } from './workflows/doubts';
import { mineWorkflows } from './workflows/mine';

/** The lessons of a set of conversations, given oldest first. */
export function mineConversations(
  clues: readonly Clues[],
  checkout: Checkout = NO_CHECKOUT,
): { lessons: Lesson[]; suppressed: Suppressed[] } {
  const { lessons, suppressed } = mineLandmines(failuresIn(clues), checkout);
  return {
    lessons: [
      ...lessons,
      ...mineCorrections(partOf(clues, 'corrections')),
      ...heldAgainst(mineWorkflows(partOf(clues, 'workflows')), checkout),
      ...mineJobs(partOf(clues, 'requests'), checkout),
    ],
    suppressed,
  };
}
