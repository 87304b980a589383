/** Where a piece of evidence points. */
export type Ref =
  | { kind: 'commit'; hash: string }
  | { kind: 'conversation'; conversationId: string; eventId?: string }
  | { kind: 'store'; name: string }
  | { kind: 'file'; path: string; line?: number };

export function eventRef(conversationId: string, eventId: string): string {
  return `${conversationId}#${eventId}`;
}

export function parseRef(ref: string): Ref {
  if (/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(ref)) return { kind: 'commit', hash: ref };
  if (ref.startsWith('store:')) return { kind: 'store', name: ref.slice('store:'.length) };
  const file = /^file:(.*?)(?::(\d+))?$/s.exec(ref);
  if (file) return { kind: 'file', path: file[1] ?? '', line: file[2] ? Number(file[2]) : undefined };
  const [conversationId = '', eventId] = ref.split('#');
  return { kind: 'conversation', conversationId, eventId: eventId || undefined };
}
