// What a model's answer changes in a reflection.
import { oneLine } from '../base';
import type { Refinement } from './dossier';
import { isAnswered, optionLabel } from './questions';
import type { Question, Session } from './session';

const UNREAD =
  'A model worded this, and nobody has read it yet. Agents get none of its words until you have, in the form or under "Forge: Show Answers".';

/**
 * The later of two refinements counts. One that `isUnread` by any person goes into the retrospective, which no agent
 * is given, and into no dead end, theme or pattern.
 */
export function withRefinements(session: Session, all: readonly (Refinement & { isUnread: boolean })[]): Session {
  if (all.length === 0) return session;
  const latest = <Part extends keyof Refinement>(part: Part): Refinement[Part] =>
    all.findLast((each) => each[part])?.[part];
  const isUnread = all.some((each) => each.isUnread);
  const judged = latest('judgement');
  const { outcome, deviationType, deviation, lesson = session.suggested.lesson } = judged ?? session.suggested;
  const note = isUnread ? UNREAD : `Refined by a model${judged ? `, which cites: “${oneLine(judged.quote)}”` : '.'}`;
  return {
    ...session,
    suggested: { outcome, deviationType, deviation: deviation || session.suggested.deviation, lesson },
    story: {
      ...latest('summary'),
      wentWrong: latest('wentWrong'),
      worked: latest('worked'),
      hasLesson: judged?.lesson !== undefined,
      isUnread,
    },
    questions: session.questions
      .map((stock) => sharpened(stock, all.findLast(({ question }) => question?.id === stock.id)?.question))
      .filter((question) => !isAnswered(question, { answers: session.answered, freeForm: '' })),
    account: {
      ...session.account,
      diagnostics: session.account.diagnostics.map((diagnostic) => {
        const { title, deadEnds, path } =
          all.findLast((each) => !each.isUnread && each.deadEnd?.id === diagnostic.ref)?.deadEnd ?? diagnostic;
        return { ...diagnostic, title, deadEnds, path };
      }),
    },
    analyst: { refined: !isUnread, note },
  };
}

function sharpened(stock: Question, asked: Refinement['question']): Question {
  if (!asked) return stock;
  const { question = stock.question, choices, answer, quote } = asked;
  const inferred = answer ? { answer: optionLabel(answer), citation: `a model cites “${oneLine(quote)}”` } : undefined;
  if (!choices) return { ...stock, question, inferred: inferred ?? stock.inferred };
  const options = choices.map((choice) => ({ label: optionLabel(choice), description: '' }));
  return { id: stock.id, header: 'This work', question, options, inferred };
}
