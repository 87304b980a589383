import { isRisky } from '../calls/risk';
import type { Lesson } from '../lessons/lesson';
import type { Proposal } from '../proposals/proposal';
import { splitSpans, unescapeText } from '../text/markdown';
import { topicOf, type Topic } from './relevance';

/** What an agent may be told of a lesson. */
export interface Wording {
  title: string;
  action: string;
  /** The action does not state the fix, because no person has approved it. */
  withheld: boolean;
}

export const WITHHELD = 'A fix is known, but it deletes something or skips a check: ask the person you work with.';

/** A line that a person approved is used as they left it. Without one, a risky fix is held back. */
export function wordingOf(lesson: Lesson, approvedLines: ReadonlyMap<string, string> = new Map()): Wording {
  const approved = [lesson.id, ...lesson.aliases].map((id) => approvedLines.get(id)).find(Boolean);
  const withheld = approved === undefined && hasRiskyFix(lesson);
  return { title: lesson.title, action: withheld ? WITHHELD : (approved ?? lesson.rule), withheld };
}

/** The line that each lesson's latest applied rule added, by lesson id. */
export function approvedLinesOf(proposals: readonly Proposal[]): Map<string, string> {
  const lines = new Map<string, string>();
  const applied = proposals.filter(({ status, category }) => status === 'applied' && category === 'rule');
  for (const { lessonId, rule } of applied.toSorted((left, right) => timeOf(left) - timeOf(right))) {
    if (!lessonId) continue;
    if (rule?.text) lines.set(lessonId, unescapeText(rule.text));
    else lines.delete(lessonId);
  }
  return lines;
}

export function lessonTopic(lesson: Lesson): Topic {
  // A task names what a dependency is wanted for, as the commit that added it did, and seldom the dependency.
  const purposes = lesson.evidence.flatMap(({ label, excerpt }) => (label === 'Added' ? excerpt.split('\n', 1) : []));
  const names = [lesson.title, lesson.failing ?? '', ...(lesson.trigger?.subjects ?? []), ...purposes];
  const details = [lesson.rule, lesson.error ?? '', lesson.module ?? '', ...(lesson.phrases ?? [])];
  return { ...topicOf(names, details, lesson.paths), narrow: lesson.source === 'git' || undefined };
}

/** Whether a sentence quotes a risky command. Its prose is not read, since "kill" and "truncate" are also plain words. */
export function quotesRiskyCommand(text: string): boolean {
  return splitSpans(text).some((span) => (span.code || /(?:^|\s)--?[a-z]/i.test(span.text)) && isRisky(span.text));
}

function hasRiskyFix(lesson: Lesson): boolean {
  if (lesson.riskyFix) return true;
  // A person wrote these words or has read them. A mined landmine was judged by its miner, which knows the fix from the mistake.
  if (lesson.recordedBy === 'person' || lesson.seen || lesson.kind === 'correction' || lesson.trigger) return false;
  if (lesson.source === 'git') return false;
  return quotesRiskyCommand(lesson.rule) || (lesson.steps ?? []).some(isRisky);
}

function timeOf({ decidedAt, createdAt }: Proposal): number {
  return Date.parse(decidedAt ?? createdAt);
}
