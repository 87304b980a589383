import { inlineText } from '../../base';
import type { Question, Session } from '../../reflect';
import type { OwnedFiles } from '../../store';
import { logName } from './layout';

/** Writes `user-questions.md` and `user-questions.json`. */
export function writeQuestions(files: OwnedFiles, session: Session, automatic: boolean): void {
  const { episodeId } = session.account;
  files.write(logName(episodeId, 'user-questions.md'), renderQuestions(session, automatic));
  files.write(logName(episodeId, 'user-questions.json'), questionsJson(session.questions, automatic));
}

function renderQuestions({ questions, answered }: Session, automatic: boolean): string {
  if (questions.length === 0)
    return `_(no open questions — ${answered.length > 0 ? 'prior feedback covers this cycle' : 'nothing was delivered or went wrong'})_\n`;
  const blocks = questions.map(({ header, question, options, inferred }, index) =>
    [
      `## ${index + 1}. ${header}`,
      inlineText(question),
      options
        .map(({ label, description }) => `- ${[label, description].filter(Boolean).map(inlineText).join(' — ')}`)
        .join('\n'),
      automatic && inferred
        ? `**Inferred answer:** ${inlineText(inferred.answer)} — ${inlineText(inferred.citation)}`
        : '',
    ].filter(Boolean),
  );
  return `${blocks.flat().join('\n\n')}\n`;
}

function questionsJson(questions: readonly Question[], automatic: boolean): string {
  const entries = questions.map(({ question, header, options, inferred }) => ({
    question,
    header: header.slice(0, 12),
    options: options.map(({ label, description }) => ({ label, description })),
    ...(automatic && inferred && { answer: `${inferred.answer} — ${inferred.citation}`, inferred: true }),
  }));
  return `${JSON.stringify(entries, null, 2)}\n`;
}
