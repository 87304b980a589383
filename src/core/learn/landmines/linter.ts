// What is particular to a lesson about a linter, which holds all its rules.
import { groupBy } from '../../base';
import { LINTERS, baseOf, purposeOf } from '../../calls';
import { ownCommand, type Holdings } from './checkout';
import { changesOf } from './cure';
import { conversationsIn, typicalOf, type Change, type Occurrence } from './failure';

/** The findings of the rules that agents break in `needed` conversations and then mend, unlike findings that were there before. */
export function habitsIn(group: readonly Occurrence[], needed: number): Occurrence[] {
  const isHabit = (rule: Occurrence[]): boolean => {
    const mended = conversationsIn(rule.filter((each) => changesOf(each).some((change) => mends(each, change))));
    const met = conversationsIn(rule);
    return (
      met >= needed &&
      mended > Math.max(1, conversationsIn(rule.filter((each) => each.excused))) &&
      mended * 5 >= met * 2
    );
  };
  return [...groupBy(group, ({ key }) => key).values()].filter(isHabit).flat();
}

/** To change the linter's settings mends nothing. */
function mends({ paths, noun }: Occurrence, { kind, value }: Change): boolean {
  if (kind !== 'edit')
    return kind === 'reword' ? noun === 'commit' : kind === 'step' && /fix|write|format|fmt/.test(value);
  return !/lint|prettier|config/i.test(baseOf(value)) && paths.every((path) => baseOf(path) === baseOf(value));
}

/** The project's own script for the linter. One that also repairs comes first. */
export function linterCommand(group: readonly Occurrence[], history: Holdings): string | undefined {
  const { noun = '', subject } = typicalOf(group);
  const runs = (name: string, body: string): boolean =>
    purposeOf(name) === 'lint' && LINTERS[noun]?.test(name + body) === true;
  const repairs = (name: string, body: string): boolean => runs(name, body) && /fix/.test(name);
  return (
    ownCommand('', history, repairs, /--(?:fix|write)/) ??
    ownCommand(purposeOf(subject) === 'lint' ? subject : '', history, runs, LINTERS[noun])
  );
}
