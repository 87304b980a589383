/** Where a piece of evidence points. */
export type Ref =
  | { kind: 'commit'; hash: string }
  | { kind: 'conversation'; conversationId: string; eventId?: string }
  | { kind: 'store'; name: string; line?: number }
  | { kind: 'file'; path: string; line?: number };

export function eventRef(conversationId: string, eventId: string): string {
  return `${conversationId}#${eventId}`;
}

/** A `#` after a store name only tells apart several pieces of evidence in that file. */
export function parseRef(ref: string): Ref {
  if (/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(ref)) return { kind: 'commit', hash: ref };
  const [, kind, path = '', digits] =
    /^(store|file):(.*?)(?::(\d+))?$/s.exec(ref.replace(/^(store:[^#]*)#.*/s, '$1')) ?? [];
  const line = digits ? Number(digits) : undefined;
  if (kind) return kind === 'store' ? { kind, name: path, line } : { kind: 'file', path, line };
  const [conversationId = '', eventId] = ref.split('#');
  return { kind: 'conversation', conversationId, eventId: eventId || undefined };
}

/** What tells one conversation's evidence from another's. Any other evidence stands for itself. */
export function conversationOf({ ref }: { ref: string }): string {
  const place = parseRef(ref);
  return place.kind === 'conversation' ? place.conversationId : ref;
}
