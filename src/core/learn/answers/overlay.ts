// Puts the lessons of answers in the place of those that were mined.
import type { Project, Store } from '../../store';
import { applyDecisions, seenIds } from '../decisions';
import { Lesson } from '../lesson';

const ANSWERED = 'lessons/answered.jsonl';

/** Who reads the lessons. Until a person has seen a model's words, agents keep to what was there before. */
export type Reader = 'person' | 'agent';

export function withAnswers(project: Project, mined: Lesson[], reader: Reader): Lesson[] {
  const { store } = project;
  const stored = store.readOnce(ANSWERED, () => store.readLines(ANSWERED, Lesson));
  if (stored.length === 0) return mined;
  const seen = seenIds(project);
  return stored.reduce((lessons, { answered: item, ...words }) => {
    const ids = [words.id, ...words.aliases];
    const answered = item && { ...item, seen: item.seen || seen.has(item.itemId) };
    const isReplaced = ({ id, aliases }: Lesson): boolean => ids.includes(id) || aliases.includes(words.id);
    if (reader === 'person' || answered?.seen)
      return [...lessons.filter((each) => !isReplaced(each)), { ...words, answered }];
    // Silence needs nobody's reading, and what a person decided on a merged lesson holds for each of its parts.
    const [{ status } = words] = applyDecisions(project, [words]);
    const closed = status === 'dismissed' || status === 'resolved' ? { status } : {};
    return lessons.map((each) => (isReplaced(each) ? { ...each, ...closed, replacedBy: words.id } : each));
  }, mined);
}

/** The caller holds the scan lock. */
export function saveAnswered(store: Store, lessons: readonly Lesson[]): void {
  if (lessons.length > 0) store.writeLines(ANSWERED, lessons);
  else store.removeOwn(ANSWERED);
}
