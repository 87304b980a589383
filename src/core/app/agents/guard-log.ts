import * as z from 'zod';
import type { Lesson } from '../../learn';
import type { Store } from '../../store';

const LOG = 'lessons/guards.jsonl';

const Switch = z.object({ lessonId: z.string(), on: z.boolean(), at: z.string() });

type Identity = Pick<Lesson, 'id' | 'aliases'>;

/** Whether a connected agent must ask before it makes this mistake. */
export function isGuarded({ store }: { store: Store }, lesson: Identity): boolean {
  return guardedIds(store, [lesson]).has(lesson.id);
}

/** The last switch counts, under whichever id the lesson had then. */
export function guardedIds(store: Store, lessons: readonly Identity[]): Set<string> {
  const switches = store.readLines(LOG, Switch);
  const isOn = ({ id, aliases }: Identity): boolean =>
    switches.findLast(({ lessonId }) => lessonId === id || aliases.includes(lessonId))?.on === true;
  return new Set(lessons.filter(isOn).map((lesson) => lesson.id));
}

export function logGuard(store: Store, change: z.infer<typeof Switch>): void {
  store.appendLines(LOG, [change]);
}
