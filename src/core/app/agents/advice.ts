import { INDEX_FILE, buildAdvice, indexText, pruneTold, verdictsOf, type Verdicts } from '../../brief';
import { readProposals } from '../../formats';
import { readLessons, readRevertIndex, type Lesson } from '../../learn';
import type { Project } from '../../store';
import { rotateDeliveries } from './deliveries';
import { guardedIds } from './guard-log';

/** Replaces the small index that hooks read, and bounds what they write. The caller holds the store's write lock. */
export function publishAdvice(project: Project, lessons: readonly Lesson[], verdicts: Verdicts): void {
  const { store } = project;
  store.writeIfChanged(INDEX_FILE, indexOf(project, lessons, verdicts));
  pruneTold(store.root, project.now());
  rotateDeliveries(store);
}

/** The index with the lessons that this checkout shares. It needs no store, and writes nothing. */
export function checkoutIndex(project: Project): string {
  return indexOf(project, readLessons(project, 'agent'), verdictsOf(readProposals(project)));
}

function indexOf(project: Project, lessons: readonly Lesson[], verdicts: Verdicts): string {
  const guarded = [...guardedIds(project.store, lessons)];
  const reverts = guarded.length > 0 ? revertsWithLines(project) : new Set();
  const guards = new Map(guarded.map((id) => [id, reverts.has(id) ? 'lines' : 'call'] as const));
  return indexText(buildAdvice(lessons, verdicts, guards));
}

/** The reverts whose lines are known. A guard on one asks about those lines, rather than about any edit of its files. */
export function revertsWithLines({ store }: Project): Set<string> {
  return new Set([...readRevertIndex(store.root).values()].flat().map((each) => each.lessonId));
}
