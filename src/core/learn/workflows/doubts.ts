import { inlineCode, namesHome } from '../../base';
import { purposeOf } from '../../calls';
import { lackedBy, type Checkout } from '../checkout';
import type { Lesson } from '../lesson';
import { countConversations } from '../recurrence';
import { isDeed, type Pattern } from './patterns';
import { isHandover } from './steps';
import type { WordedCommand } from './wording';

/** A step calls for the others when they went with it in this share of the conversations that did it at all. */
const TOGETHER = 0.6;
/** Parameters whose names say nothing of what to put there. `{name}` says enough after a step with a known purpose. */
const OPAQUE = /\{(?!(?:package|files|version|branch|message|test|name)\})[\w-]+\}/;
const ONE_MACHINE = /(?:^|[\s="':])(?:~|\/(?:opt|usr|private)|[A-Za-z]:)[/\\]/;

/** Why a procedure may not be worth telling. `spread` gives the number of conversations that did a step. */
export function doubtAbout(
  { runs, keys }: Pattern,
  steps: readonly WordedCommand[],
  spread: (key: string) => number,
): string | undefined {
  const isUsual = (key: string): boolean => countConversations(runs) >= spread(key) * TOGETHER;
  const deeds = steps.filter(({ key }) => isDeed(key) && purposeOf(key) !== 'install dependencies');
  if (steps.some(({ command }) => namesHome(command) || ONE_MACHINE.test(command)))
    return 'Its commands name the paths of one machine.';
  if (
    steps.some(
      ({ key, command }) =>
        !isHandover(key) && (OPAQUE.test(command) || (command.includes('{name}') && !purposeOf(key))),
    )
  )
    return 'What matters in its commands was different each time.';
  if (deeds.length === 0)
    return keys.includes('git commit') && isUsual('git commit')
      ? undefined
      : 'These are routine steps, and no gate that most commits passed.';
  const belong = deeds.length > 1 && deeds.some(({ key }) => purposeOf(key) !== undefined && isUsual(key));
  return belong ? undefined : 'Its steps may only happen to follow each other.';
}

/** Challenges the workflows that run what is gone, and doubts those that the instructions which agents load mostly give. */
export function heldAgainst(lessons: readonly Lesson[], checkout: Checkout): Lesson[] {
  const isWritten = (step: string): boolean =>
    checkout.instructions.includes(step.replace(/^\(cd \S+ && |\)$| ["{-].*/g, ''));
  return lessons.map((lesson) => {
    const commands = (lesson.steps ?? []).filter((step) => !/^(?:git|gh|Edit) /.test(step));
    const missing = commands.map((step) => lackedBy(step, checkout)).find(Boolean);
    if (missing)
      return { ...lesson, status: 'challenged', statusReason: `The checkout does not have ${inlineCode(missing)}.` };
    return lesson.confidence === 'sure' && commands.filter(isWritten).length * 2 > commands.length
      ? { ...lesson, confidence: 'candidate', doubt: 'The instruction files already give these commands.' }
      : lesson;
  });
}
