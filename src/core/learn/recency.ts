// How much a sighting still counts. Age is taken from the project's newest activity, never from today.
const DAY_MS = 24 * 3_600_000;

/** What happened in a conversation fades within months, as tools and models change. */
export function conversationWeight(ageMs: number): number {
  return 0.2 + 0.8 * 0.5 ** (Math.max(0, ageMs) / (60 * DAY_MS));
}

/** A history can span decades, so this falls half of the way to a tenth in half a year, and then slowly enough to keep old commits in order. */
export function commitWeight(ageMs: number): number {
  return 0.1 + 0.9 / (1 + Math.max(0, ageMs) / (180 * DAY_MS));
}
