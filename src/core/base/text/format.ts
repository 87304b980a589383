/** A longer run is a path, a hash or a script without spaces, and leaving all of it out would lose too much. */
const LONGEST_WORD = 30;
/** Where a shortened text may end, best first: before a space, or else between the parts of a path or a sentence. */
const BREAKS = [/\s\S*$/, /[^\p{L}\p{M}\p{N}\p{Cs}][\p{L}\p{M}\p{N}\p{Cs}]*$/u];

/** Shortens what someone reads to at most `limit` characters, after a whole word, and marks the cut. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const from = Math.max(Math.ceil(limit / 3), limit - 1 - LONGEST_WORD);
  const end = BREAKS.map((pattern) => text.slice(from, limit).search(pattern)).find((index) => index >= 0);
  if (end === undefined) return truncate(text, limit);
  return `${text
    .slice(0, from + end)
    .trimEnd()
    .replace(/[,;:]$/, '')}…`;
}

/** Like {@link clip}, but wherever the limit falls. Ids and keys are made from its results, so they must never change. */
export function truncate(text: string, limit: number): string {
  if (text.length <= limit) return text;
  // Cutting between the halves of a surrogate pair would leave text that is not valid UTF-8.
  return `${text
    .slice(0, limit - 1)
    .replace(/[\ud800-\udbff]$/, '')
    .trimEnd()}…`;
}

/** Folds all white space and control characters, so the text cannot start a new line, list item or heading. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/** `count(1, 'commit')` is "1 commit"; `count(1200, 'commit')` is "1,200 commits". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  const digits = String(amount).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
  return `${digits} ${amount === 1 ? singular : plural}`;
}

/** A span of time in its largest sensible unit, such as "40 s", "12 min" or "1.5 h". */
export function duration(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  if (seconds < 90) return `${Math.round(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Number((seconds / 3600).toFixed(1))} h`;
}

/** The `YYYY-MM-DD` part of an ISO timestamp: the day in UTC, for ids, counts and files, which no time zone may change. */
export function day(timestamp: string): string {
  return timestamp.slice(0, 10);
}

/** The day on the reader's own calendar, as `YYYY-MM-DD`. */
export function localDay(timestamp: string): string {
  return localTime(timestamp).slice(0, 10);
}

/** Such as "2026-03-01 21:05" on the reader's own clock. A day that came without a time stays that day. */
export function localTime(timestamp: string): string {
  const date = new Date(timestamp);
  if (!/T(?!00:00:00(?:\.000)?Z)/.test(timestamp) || Number.isNaN(date.getTime())) return day(timestamp);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

/** Lower-case ASCII words joined by hyphens, for file and skill names. Empty when the text has no such letters. */
export function slug(text: string, limit = 48): string {
  const joined = (
    text
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  ).join('-');
  if (joined.length <= limit) return joined;
  const lastBreak = joined.lastIndexOf('-', limit);
  return joined.slice(0, lastBreak > 0 ? lastBreak : limit);
}

/** The usual estimate of four characters a token. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / 4);
}

/** Orders by code unit, which unlike `localeCompare` gives the same result on every machine. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

/** Text as a regular expression that matches only that text. */
export function escapePattern(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}
