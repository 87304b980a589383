import { duration, oneLine } from '../base';
import { setbacksOf } from './highlights';
import type { Draft, Judgement, Session } from './session';
import { DEVIATION_MEANINGS, type DeviationType, type Outcome } from './vocabulary';

/** Text fields are plain text in which only code spans are markdown. */
export interface Retrospective {
  /** Its file in the store. */
  name: string;
  /** Absent in one that another tool wrote. */
  episodeId?: string;
  /** When the work ended. */
  timestamp: string;
  task: string;
  skillsUsed: string[];
  duration: string;
  deviationType: DeviationType;
  lowConfidence: string[];
  outcome: Outcome;
  /** No person confirmed it. */
  inferred: boolean;
  /** The recurring lessons that the episode met. */
  lessonIds: string[];
  /** The name of the reusable pattern that it showed. */
  pattern?: string;
  patternSummary?: string;
  planned: string;
  actual: string;
  deviation: string;
  worked: string[];
  wentWrong: string[];
  /** Empty when there was nothing to learn. */
  lesson: string;
  /** What a person wants the next agent to know. */
  notes?: string;
  /** It holds a model's words that no person has read, so none of them may go into `patterns.md`. */
  isUnread?: boolean;
  tags: string[];
}

export function composeJudgement(suggested: Judgement, { outcome, deviationType, lesson }: Draft): Judgement {
  const overruled = deviationType !== undefined && deviationType !== suggested.deviationType;
  return {
    outcome: outcome ?? suggested.outcome,
    deviationType: deviationType ?? suggested.deviationType,
    deviation: overruled ? `${DEVIATION_MEANINGS[deviationType]}, in the user's view.` : suggested.deviation,
    lesson: oneLine(lesson ?? suggested.lesson),
  };
}

export function composeRetrospective(
  name: string,
  { account, story = {} }: Pick<Session, 'account' | 'story'>,
  judgement: Judgement,
  { inferred, notes, worthy }: { inferred: boolean; notes: string[]; worthy?: { name: string; summary: string } },
): Retrospective {
  return {
    ...judgement,
    name,
    episodeId: account.episodeId,
    timestamp: account.endedAt,
    task: story.title ?? account.title,
    skillsUsed: account.skills,
    duration: account.cost.activeMs > 0 ? duration(account.cost.activeMs) : 'unknown',
    lowConfidence: account.lowConfidence,
    inferred,
    isUnread: story.isUnread,
    lessonIds: account.lessonIds,
    pattern: worthy?.name,
    patternSummary: worthy?.summary,
    planned: story.planned ?? account.intent.text,
    actual: story.actual ?? account.shipped.text,
    worked: story.worked ?? account.worked.map(({ text }) => text),
    wentWrong: story.wentWrong ?? setbacksOf(account).map(({ text }) => text),
    notes: notes.join(' ') || undefined,
    tags: account.tags,
  };
}
