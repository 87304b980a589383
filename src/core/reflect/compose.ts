import { duration, oneLine, slug } from '../base';
import type { Store } from '../store';
import type { Account } from './account/account';
import { markInferred, type Feedback } from './feedback';
import { describeRoadblock } from './retro';
import { RETROSPECTIVES, type Retrospective } from './retrospectives';
import type { Draft, Judgement, Session } from './session';
import type { Candidate } from './skill-worthy';
import { DEVIATION_MEANINGS } from './vocabulary';

/** What was entered in the form. In automatic mode each question that it leaves open gets its inferred answer. */
export function composeFeedback({ questions }: Session, draft: Draft, automatic: boolean): Feedback {
  const entered = (id: string): string =>
    [draft.answers?.[id]?.choice, draft.answers?.[id]?.text?.trim()].filter(Boolean).join('\n\n');
  const answerTo = (id: string): string => {
    const inferred = automatic ? questions.find((question) => question.id === id)?.inferred : undefined;
    return entered(id) || (inferred ? markInferred(inferred) : '');
  };
  // A question can go while its answer is still a draft, when the episode or other feedback changes.
  const orphaned = Object.keys(draft.answers ?? {}).filter(
    (id) => id !== 'notes' && !questions.some((question) => question.id === id),
  );
  return {
    answers: [
      ...questions.filter(({ id }) => id !== 'notes').map(({ id, question }) => ({ question, answer: answerTo(id) })),
      ...orphaned.filter(entered).map((id) => ({ question: `An earlier question (${id})`, answer: entered(id) })),
    ],
    freeForm: answerTo('notes'),
  };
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
  review: Account,
  judgement: Judgement,
  inferred: boolean,
  worthy: Candidate | undefined,
): Retrospective {
  const { verdict } = review;
  return {
    ...judgement,
    name,
    episodeId: review.episodeId,
    timestamp: review.endedAt,
    task: review.title,
    skillsUsed: review.skills,
    duration: duration(review.cost.activeMs),
    lowConfidence: review.lowConfidence,
    inferred,
    lessonIds: review.lessonIds,
    pattern: worthy?.name,
    patternSummary: worthy?.summary,
    planned: review.intent.text,
    actual: review.shipped.text,
    worked: review.worked.map(({ text }) => text),
    wentWrong: [
      ...(verdict && !verdict.passed ? [verdict.text] : []),
      ...review.roadblocks.slice(0, 4).map(describeRoadblock),
      ...[...review.divergences, ...review.repeats].map(({ text }) => text),
    ],
    tags: review.tags,
  };
}

/** The name that an episode's retrospective already has among its `owned` files, or else a free one. */
export function retrospectiveName(store: Store, { endedAt, title }: Account, owned: readonly string[]): string {
  const earlier = owned.find((name) => name.startsWith(`${RETROSPECTIVES}/`) && store.exists(name));
  const stem = `${RETROSPECTIVES}/${endedAt.slice(0, 19).replace('T', '-').replaceAll(':', '')}-${slug(title, 40) || 'episode'}`;
  let name = `${stem}.md`;
  for (let copy = 2; store.exists(name); copy += 1) name = `${stem}-${copy}.md`;
  return earlier ?? name;
}
