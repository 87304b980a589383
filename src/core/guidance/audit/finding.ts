import { shortHash, truncate } from '../../base';
import type { Evidence, Trigger } from '../../learn';
import { maskSecrets } from '../../store';
import { linesOf } from '../files/text';
import type { Guidance } from '../instructions/guidance';

/** In the order of their weight. */
export const AUDIT_CODES = [
  'misleads',
  'contradiction',
  'not_loaded',
  'ignored',
  'stale',
  'duplicate',
  'over_budget',
] as const;
export type AuditCode = (typeof AUDIT_CODES)[number];

/** A line of a guidance file. */
export interface Spot {
  file: string;
  /** One-based. */
  line: number;
  /** The line, masked and clipped. */
  text: string;
}

/** The edit that would settle a finding. Findings that one edit settles share it. */
export interface Repair {
  topic: string;
  title: string;
  rationale: string;
  changes: { path: string; before: string | null; after: string }[];
}

/** What a guard on a line would stop. */
export interface LineGuard {
  rule: string;
  attempts: Trigger['attempts'];
  paths: string[];
}

export interface AuditFinding extends Spot {
  /** It stays the same while the line does, wherever that moves. */
  id: string;
  code: AuditCode;
  /** Plain text, in which only code spans are markdown. */
  message: string;
  /** The line that it repeats or contradicts. */
  other?: Spot;
  conversations?: number;
  evidence?: Evidence[];
  lessonId?: string;
  /** The tokens that its repair takes out of every conversation. */
  saves?: number;
  repair?: Repair;
  guard?: LineGuard;
}

const LONGEST_SPOT = 300;

/** `index` is zero-based. */
export function spotAt({ path, text }: Guidance, index: number): Spot {
  return { file: path, line: index + 1, text: truncate(maskSecrets(linesOf(text)[index] ?? ''), LONGEST_SPOT) };
}

export function findingAt(
  spot: Spot,
  code: AuditCode,
  message: string,
  more: Partial<AuditFinding> & { about?: string } = {},
): AuditFinding {
  const { about = '', ...rest } = more;
  return {
    id: `f-${shortHash(code, spot.file, spot.text, about)}`,
    code,
    ...spot,
    message: maskSecrets(message),
    ...rest,
  };
}

/** Such as "line 12", or "line 12 of `AGENTS.md`" from another file. */
export function describeSpot(spot: Spot, from?: string): string {
  return `line ${spot.line}${spot.file === from ? '' : ` of \`${spot.file}\``}`;
}
