import { inlineCode, inlineText, plainText, quotation } from '../base';
import { describeSupport, isAdvisable, isOnlyShared, isSure, triggerHints, type Lesson } from '../learn';
import type { Advice } from './advice';
import { SHORTEST_COMMAND } from './guards';
import { LONGEST_ADVICE, LONGEST_TITLE, forAgent } from './quote';
import { lessonTopics } from './topics';
import { wordingOf, type Verdicts, type Wording } from './wording';

/** A change to more files than this says little about any one of them, and would swell the index. */
const MOST_PATHS = 20;

/** The start briefing is chosen among this many of the best lessons. */
const GENERAL_CANDIDATES = 40;

/** The advice for ranked lessons. */
export function buildAdvice(
  lessons: readonly Lesson[],
  verdicts?: Verdicts,
  guards?: ReadonlyMap<string, Advice['guard']>,
): Advice[] {
  const worded = lessons
    // A guard is the person's own wish, also when Forge has come to doubt the lesson or they did not want the rule.
    .filter((lesson) => isAdvisable(guards?.has(lesson.id) ? { ...lesson, confidence: 'sure' } : lesson))
    .map((lesson) => ({ lesson, wording: wordingOf(lesson, verdicts) }))
    .filter(({ lesson, wording }) => !wording.untold || (wording.untold === 'rejected' && guards?.has(lesson.id)));
  const told = worded.flatMap(({ lesson, wording }) => (wording.untold || !isSure(lesson) ? [] : lesson));
  const workflow = told.find((lesson) => lesson.kind === 'workflow' && lesson.source !== 'manual');
  const general = new Set(
    told.filter((lesson) => lesson === workflow || isGeneral(lesson)).slice(0, GENERAL_CANDIDATES),
  );
  const topicFor = lessonTopics(lessons);
  return worded.map(({ lesson, wording }) => {
    const { action, withheld, untold } = wording;
    const [sentence, topic] = [sentenceOf(lesson, wording), topicFor(lesson)];
    const { files: [file] = [], commands = [], attempts = [], errors = [] } = lesson.shared ?? {};
    const usual = ` (${describeSupport(lesson)})`;
    const isCut = sentence.length + usual.length > LONGEST_ADVICE;
    const support = file && isCut ? ` (the rest is in ${forAgent(inlineCode(file), LONGEST_TITLE)})` : usual;
    return {
      id: lesson.id,
      aliases: lesson.aliases.length > 0 ? lesson.aliases : undefined,
      text: forAgent(sentence, LONGEST_ADVICE - support.length) + support,
      ...topic,
      paths: file ? topic.paths : lesson.paths.slice(0, MOST_PATHS),
      narrow: lesson.source === 'git' || undefined,
      general: general.has(lesson) || undefined,
      rule: general.has(lesson) && !withheld && action !== '' ? inlineText(action) : undefined,
      agents: lesson.scope === 'sandbox' ? lesson.agents : undefined,
      trigger: lesson.trigger,
      hints: lesson.trigger && triggerHints(lesson.trigger),
      stated: statedOf(lesson),
      shared: lesson.shared && { commands, attempts, errors },
      guard: guards?.get(lesson.id),
      onlyGuards: untold !== undefined || !isSure(lesson) || undefined,
    };
  });
}

function sentenceOf({ source, shared }: Lesson, { title, action, withheld, foreign }: Wording): string {
  // A mined rule names its mistake. One that somebody stated may lean on its title, as a withheld fix must.
  const needsTitle = withheld || (source === 'manual' && !shared && !action.includes(title));
  const opening = title.replace(/[.:]$/, '');
  if (foreign.action) return quotation(needsTitle ? `${opening}. ${action}` : action, LONGEST_ADVICE);
  return needsTitle ? `${foreign.title ? quotation(opening, LONGEST_TITLE) : opening}. ${action}` : action;
}

/**
 * A revert or a note about certain files waits for those files, a shared lesson for whatever it names, and any
 * workflow but the best for the prompt that asks for it.
 */
function isGeneral({ kind, source, scope, paths, sightings, shared, team, trigger }: Lesson): boolean {
  // What only colleagues' machines did is told if this one does it too.
  if (team && scope === 'machine' && sightings.length === 0) return false;
  if (isOnlyShared({ shared, source }) && (trigger || shared?.errors.length)) return false;
  return source === 'transcript' ? kind !== 'workflow' : source === 'manual' && paths.length === 0;
}

function statedOf({ source, failing, error, shared }: Lesson): Advice['stated'] {
  if (source !== 'manual' || shared) return undefined;
  // A word or two would be found in unrelated calls.
  const literal = (text: string | null, shortest: number): string | undefined =>
    text !== null && text.length >= shortest ? plainText(text) : undefined;
  return { failing: literal(failing, SHORTEST_COMMAND), error: literal(error, 12) };
}
