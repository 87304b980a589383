import { unescapeText } from '../base';
import { holdsRiskyCommand, isRisky } from '../calls';
import { holdsSecret, type Lesson } from '../learn';
import type { Proposal } from '../proposals';

/** What an agent may be told of a lesson. */
export interface Wording {
  title: string;
  action: string;
  /** The action does not state the fix, because no person has approved it. */
  withheld: boolean;
  /** The parts that are neither Forge's words nor the person's, and so go in a quotation. */
  foreign: { title: boolean; action: boolean };
  /** Why no agent is told it, when it is otherwise fit to be advised. */
  untold?: 'rejected' | 'secret' | 'risky';
}

/** What the person decided about a lesson's rule: the line that they approved, or null when they rejected it. */
export type Verdicts = ReadonlyMap<string, string | null>;

export const WITHHELD = 'A fix is known, but it deletes something or skips a check: ask the person you work with.';

/** A line that a person approved is used as they left it. Without one, a risky fix is held back. */
export function wordingOf(lesson: Lesson, verdicts: Verdicts = new Map()): Wording {
  // A shared lesson was reviewed as a file, also if the person did not want it among the rules.
  const approved = lesson.shared ? lesson.rule : approvedLine(lesson, verdicts);
  const withheld = approved === undefined && hasRiskyFix(lesson);
  const isBorrowed = isFromElsewhere(lesson) || lesson.recordedBy === 'reflection';
  const foreign = { title: isBorrowed || lesson.source === 'git', action: isBorrowed && !withheld && !approved };
  const action = withheld ? WITHHELD : (approved ?? lesson.rule);
  const hasUnfitTitle = holdsSecret(lesson.title) || (foreign.title && holdsRiskyCommand(lesson.title));
  const wording = { title: hasUnfitTitle && approved ? approved : lesson.title, action, withheld, foreign };
  const isRejected = [lesson.id, ...lesson.aliases, lesson.replacedBy ?? ''].some((id) => verdicts.get(id) === null);
  if (approved === undefined && isRejected) return { ...wording, untold: 'rejected' };
  if (holdsSecret(action) || holdsSecret(wording.title)) return { ...wording, untold: 'secret' };
  return hasUnfitTitle && !approved ? { ...wording, untold: 'risky' } : wording;
}

export function approvedLine({ id, aliases }: Lesson, verdicts: Verdicts): string | undefined {
  return [id, ...aliases].map((each) => verdicts.get(each)).find(Boolean) ?? undefined;
}

/** By lesson id. A line that stands approved counts, whatever other wordings were rejected. */
export function verdictsOf(proposals: readonly Proposal[]): Verdicts {
  const rules = proposals.filter(({ category }) => category === 'rule');
  const lines = new Map<string, string | null>();
  const applied = rules.filter(({ status }) => status === 'applied');
  for (const { lessonId, rule } of applied.toSorted((left, right) => timeOf(left) - timeOf(right))) {
    if (!lessonId) continue;
    if (rule?.text) lines.set(lessonId, unescapeText(rule.text));
    else lines.delete(lessonId);
  }
  // A workflow is proposed as a skill, and rejected as one.
  const skills = proposals.filter(({ category }) => category === 'new-skill');
  const kept = new Set(skills.filter(({ status }) => status === 'applied').map(({ lessonId }) => lessonId));
  for (const { lessonId, rule, status, reason } of [...rules, ...skills.filter((each) => !kept.has(each.lessonId))]) {
    const isRejected = status === 'rejected' || (status === 'dropped' && reason === 'previously_rejected');
    // To reject retiring or rewording a rule is to keep it.
    if (lessonId && isRejected && rule?.replaces === undefined && !lines.has(lessonId)) lines.set(lessonId, null);
  }
  return lines;
}

/** Its words came with an import, or may hold a colleague's command or error that no person here has read. */
function isFromElsewhere({ imported, team, confirmed, shared }: Lesson): boolean {
  return imported === true || (team !== undefined && team.met.length > 0 && !confirmed && !shared);
}

function hasRiskyFix(lesson: Lesson): boolean {
  if (lesson.confirmed?.reworded && !lesson.imported) return false;
  if (isFromElsewhere(lesson) && holdsRiskyCommand(lesson.rule)) return true;
  if (lesson.riskyFix) return true;
  // A person wrote these words or has read them. A mined landmine was judged by its miner, which knows the fix from the mistake.
  if (
    (lesson.recordedBy === 'person' && !lesson.confirmed) ||
    lesson.seen ||
    lesson.kind === 'correction' ||
    lesson.trigger
  )
    return false;
  return holdsRiskyCommand(lesson.rule) || (lesson.steps ?? []).some(isRisky);
}

function timeOf({ decidedAt, createdAt }: Proposal): number {
  return Date.parse(decidedAt ?? createdAt);
}
