import { INDEX_FILE, buildAdvice, indexText, pruneTold, type Verdicts } from '../../brief';
import { readRevertIndex, type Lesson } from '../../learn';
import type { Project } from '../../store';
import { rotateDeliveries } from './deliveries';
import { guardedIds } from './guard-log';

/** Replaces the small index that hooks read, and bounds what they write. The caller holds the store's write lock. */
export function publishAdvice(project: Project, lessons: readonly Lesson[], verdicts: Verdicts): void {
  const { store } = project;
  const guarded = [...guardedIds(store, lessons)];
  const reverts = guarded.length > 0 ? revertsWithLines(project) : new Set();
  const guards = new Map(guarded.map((id) => [id, reverts.has(id) ? 'lines' : 'call'] as const));
  store.writeIfChanged(INDEX_FILE, indexText(buildAdvice(lessons, verdicts, guards)));
  pruneTold(store.root, project.now());
  rotateDeliveries(store);
}

/** The reverts whose lines are known. A guard on one asks about those lines, rather than about any edit of its files. */
export function revertsWithLines({ store }: Project): Set<string> {
  return new Set([...readRevertIndex(store.root).values()].flat().map((each) => each.lessonId));
}
