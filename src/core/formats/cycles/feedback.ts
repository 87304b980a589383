import {
  appendToSection,
  contentOf,
  escapeBlocks,
  findSection,
  inlineText,
  joinSections,
  oneLine,
  splitSections,
  unescapeBlocks,
  unescapeText,
} from '../../base';
import type { Answer, Draft, Feedback, Session } from '../../reflect';
import type { OwnedFiles, Store } from '../../store';
import { logName } from './layout';

const ANSWERS = /^answers/i;
const FREE_FORM = /^free.?form/i;
const INFERRED = '_(inferred)_';
const BLANK = /^_\((?:skipped|none)\)_$/;

/** What people have said of an episode, without what Forge inferred. */
export function readSpokenFeedback(store: Store, episodeId: string): Feedback {
  const name = logName(episodeId, 'user-feedback.md');
  return spokenPart(parseFeedback(store.tolerate(name, () => store.readText(name)) ?? ''));
}

/** Adds what was entered in the form, and gives all that the file then holds. */
export function addFeedback(store: Store, files: OwnedFiles, episodeId: string, entered: Feedback): Feedback {
  const name = logName(episodeId, 'user-feedback.md');
  const merged = mergeFeedback(store.readText(name), episodeId, entered);
  files.noteAdded(name, mergeFeedback(undefined, episodeId, entered));
  store.writeIfChanged(name, merged);
  return parseFeedback(merged);
}

/** Skipped answers are left out. Text under no known heading counts as free-form, so none of it is lost. */
export function parseFeedback(text: string): Feedback {
  const answers: Answer[] = [];
  const freeForm: string[] = [];
  for (const section of splitSections(text)) {
    if (ANSWERS.test(section.heading ?? '')) {
      for (const block of splitSections(contentOf(section), 3)) {
        answers.push({ question: unescapeText(block.heading ?? ''), answer: unescapeBlocks(contentOf(block)) });
      }
    } else if (section.heading === undefined) freeForm.push(contentOf(section).replace(/^# .*/, '').trim());
    else
      freeForm.push(
        FREE_FORM.test(section.heading) ? unescapeBlocks(contentOf(section)) : section.lines.join('\n').trim(),
      );
  }
  const said = (words: string): boolean => words !== '' && !BLANK.test(words);
  return { answers: answers.filter(({ answer }) => said(answer)), freeForm: freeForm.filter(said).join('\n\n') };
}

/** What was entered in the form. In automatic mode each question that it leaves open gets its inferred answer. */
export function enteredFeedback({ questions }: Session, draft: Draft, automatic: boolean): Feedback {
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

function markInferred({ answer, citation }: { answer: string; citation: string }): string {
  return `${inlineText(answer)} — ${inlineText(citation)} ${INFERRED}`;
}

/** Whether a line is one that Forge puts in the file without anybody having said it. */
export function isScaffolding(line: string): boolean {
  const isHeading = /^(?:# Reflection feedback — \S+|## Answers to numbered questions|## Free-form feedback)$/.test(
    line,
  );
  return isHeading || BLANK.test(line) || isInferred(line);
}

function isInferred(answer: string): boolean {
  return answer.endsWith(INFERRED) && !answer.includes('\n');
}

/** The feedback without what Forge inferred. */
export function spokenPart({ answers, freeForm }: Feedback): Feedback {
  const lines = freeForm.split('\n').filter((line) => !isInferred(line));
  return { answers: answers.filter(({ answer }) => !isInferred(answer)), freeForm: lines.join('\n').trim() };
}

/**
 * Adds feedback to the file's text. What a person wrote stays, skipped and inferred answers give way, and adding the
 * same again changes nothing.
 */
export function mergeFeedback(existing: string | undefined, episodeId: string, added: Feedback): string {
  const sections = splitSections(existing ?? `# Reflection feedback — ${episodeId}\n`);
  const answers = findSection(sections, ANSWERS);
  const freeForm = findSection(sections, FREE_FORM);
  const provisional = (text: string): boolean => BLANK.test(text) || isInferred(text);
  if (answers) {
    const blocks = splitSections(answers.lines.join('\n'), 3);
    answers.lines = blocks
      .filter((block) => !block.heading || !provisional(contentOf(block)))
      .flatMap(({ lines }) => lines);
  }
  if (freeForm) freeForm.lines = freeForm.lines.filter((line) => !provisional(line));

  let text = joinSections(sections);
  const kept = parseFeedback(text);
  const blocks = added.answers
    .filter(
      ({ question, answer }) =>
        !kept.answers.some((old) => old.question === oneLine(question) && [old.answer, ''].includes(tidy(answer))),
    )
    .map(({ question, answer }) => `### ${inlineText(question)}\n\n${escapeBlocks(tidy(answer)) || '_(skipped)_'}`);
  const append = (heading: RegExp, title: string, paragraphs: string[]): void => {
    const occupied = contentOf(findSection(splitSections(text), heading)) !== '';
    if (paragraphs.length > 0)
      text = appendToSection(text, heading, title, [`${occupied ? '\n' : ''}${paragraphs.join('\n\n')}`]);
  };
  append(ANSWERS, 'Answers to numbered questions', blocks);
  const notes = tidy(added.freeForm);
  const isNew = notes === '' ? kept.freeForm === '' : !`\n${kept.freeForm}\n`.includes(`\n${notes}\n`);
  append(FREE_FORM, 'Free-form feedback', isNew ? [escapeBlocks(notes) || '_(none)_'] : []);
  return text;
}

function tidy(typed: string): string {
  return typed.replace(/\r\n?/g, '\n').trim();
}
