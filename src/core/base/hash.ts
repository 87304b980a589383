import { createHash } from 'node:crypto';

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Twelve hex digits that identify the given parts, for stable ids. */
export function shortHash(...parts: string[]): string {
  return sha256(parts.join('\0')).slice(0, 12);
}
