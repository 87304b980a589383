import { randomUUID } from 'node:crypto';
import { findProposals } from '../../../src/core/app/proposals/find';
import { publish } from '../../../src/core/app/publish';
import { readProposals } from '../../../src/core/formats/queue/records';
import { saveMined } from '../../../src/core/learn/catalogue';
import { hook } from '../delivery/support';
import { lessonOf } from '../proposals/support';

export const DOUBT = 'Its fix worked only once.';

export function candidateOf(id, fields = {}) {
  return lessonOf(id, { confidence: 'candidate', doubt: DOUBT, ...fields });
}

/** Does what a scan does once mining has given these lessons. */
export async function mine(project, lessons) {
  saveMined(project.open(), lessons, []);
  await findProposals(project.open(), {});
  await publish(project.open());
}

/** Each proposal's lesson, its status or the reason that it was dropped, and its line. */
export function proposalsOf(project) {
  return readProposals(project.open())
    .map(({ lessonId, status, reason, rule }) => [lessonId, status === 'dropped' ? reason : status, rule.text])
    .sort();
}

export function toldAtStart(project) {
  return hook(project, randomUUID(), 'SessionStart', { source: 'startup' })?.additionalContext ?? '';
}
