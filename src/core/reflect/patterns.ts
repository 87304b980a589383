import type { DeviationType } from './vocabulary';

/** What mutation analysis demands, so that it is not suggested when it would refuse or find nothing. */
const MUTATION_RETROSPECTIVES = 10;
const MUTATION_ALIKE = 3;

/** What `patterns.md` says. Text fields are plain text in which only code spans are markdown. */
export interface Patterns {
  /** How many retrospectives stand behind it: the M of a warning's N/M. */
  total: number;
  /** The days of the first and the last, and the weeks that they cover. */
  span?: { from: string; to: string; weeks: number };
  /** Commonest first. */
  deviations: { type: DeviationType; count: number; trend: string }[];
  warnings: PatternWarning[];
  positive: Counted[];
  lowConfidence: Counted[];
  skillWorthy: SkillWorthy[];
}

export interface PatternWarning {
  title: string;
  count: number;
  /** The M of its N/M, for a warning that Forge did not compute. */
  total?: number;
  lastSeen: string;
  action: string;
  /** Words of the episodes behind it, for matching it to a task. */
  tags: string[];
  /** Present when it repeats a lesson, which a briefing need not say twice. */
  lessonId?: string;
}

export interface Counted {
  text: string;
  count: number;
}

export interface SkillWorthy {
  name: string;
  count: number;
  lastSeen: string;
  description: string;
  status: 'none' | 'proposed' | 'accepted' | 'rejected';
  /** The proposal's markdown file, while it is `proposed`. */
  path?: string;
}

export function spanBetween(from: string, to: string): Patterns['span'] {
  return { from, to, weeks: Math.floor((Date.parse(to) - Date.parse(from)) / (7 * 86_400_000)) + 1 || 1 };
}

/** Whether there are ten retrospectives, three of them with the same deviation. */
export function warrantsMutation({ total, deviations }: Patterns): boolean {
  const recurs = deviations.some(({ type, count }) => type !== 'none' && count >= MUTATION_ALIKE);
  return total >= MUTATION_RETROSPECTIVES && recurs;
}
