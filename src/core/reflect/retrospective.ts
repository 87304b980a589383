import { duration, oneLine } from '../base';
import type { Account } from './account/account';
import { describeRoadblock } from './account/describe';
import type { Draft, Judgement } from './session';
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
  account: Account,
  judgement: Judgement,
  inferred: boolean,
  worthy: { name: string; summary: string } | undefined,
): Retrospective {
  const { verdict } = account;
  return {
    ...judgement,
    name,
    episodeId: account.episodeId,
    timestamp: account.endedAt,
    task: account.title,
    skillsUsed: account.skills,
    duration: duration(account.cost.activeMs),
    lowConfidence: account.lowConfidence,
    inferred,
    lessonIds: account.lessonIds,
    pattern: worthy?.name,
    patternSummary: worthy?.summary,
    planned: account.intent.text,
    actual: account.shipped.text,
    worked: account.worked.map(({ text }) => text),
    wentWrong: [
      ...(verdict && !verdict.passed ? [verdict.text] : []),
      ...account.roadblocks.slice(0, 4).map(describeRoadblock),
      ...[...account.divergences, ...account.repeats].map(({ text }) => text),
    ],
    tags: account.tags,
  };
}
