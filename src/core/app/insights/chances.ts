import { buildId, shortHash } from '../../base';
import { isOpportunity, type Lesson } from '../../learn';
import { loadConversation, type ConversationSummary } from '../../observe';
import type { Project } from '../../store';
import type { HadChance } from '../../verify';

/** Finding a chance means reading every call, so the answer for each lesson and conversation is cached. */
export function chancesOf(project: Project, lessons: Lesson[], conversations: ConversationSummary[]): HadChance {
  const { store } = project;
  const keyOf = ({ id, revision }: ConversationSummary): string => `${id} ${revision}`;
  const tables = lessons.flatMap(({ id, trigger }) => {
    const cache = { name: `chances/${id}`, key: shortHash(buildId(), JSON.stringify(trigger) ?? '') };
    return trigger
      ? {
          id,
          trigger,
          ...cache,
          known: store.readCache<Record<string, boolean>>(cache.name, cache.key) ?? {},
        }
      : [];
  });
  const grown = new Set<(typeof tables)[number]>();
  for (const conversation of conversations) {
    const missing = tables.filter(({ known }) => !(keyOf(conversation) in known));
    const events = missing.length > 0 ? (loadConversation(project, conversation.id)?.events ?? []) : [];
    for (const table of missing) {
      table.known[keyOf(conversation)] = events.some(
        (event) => event.type === 'call' && isOpportunity(table.trigger, event),
      );
      grown.add(table);
    }
  }
  for (const { name, key, known } of grown) {
    store.writeCache(name, key, Object.fromEntries(conversations.map((each) => [keyOf(each), known[keyOf(each)]])));
  }
  // A correction has no trigger: any conversation could call for it.
  return (lesson, conversation) => tables.find(({ id }) => id === lesson.id)?.known[keyOf(conversation)] ?? true;
}
