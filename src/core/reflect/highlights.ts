import { distinct, splitSpans } from '../base';
import { parseCommand, subjectOf } from '../calls';
import type { Account, CitedText, EpisodeFriction } from './account/account';
import { describeRoadblock } from './account/describe';
import { knownMistakeIn, matters } from './account/reading';

/** What went wrong and made a difference, worst first. One slip that was put right at once does not. */
export function setbacksOf(account: Account): CitedText[] {
  const { verdict, roadblocks, divergences } = account;
  const telling = roadblocks.filter((each) => matters(each) || each === knownMistakeIn(account));
  const all = [
    ...(verdict && !verdict.passed ? [verdict] : []),
    ...distinct(telling, troubleOf).map((each) => ({ text: describeRoadblock(each), ref: each.ref })),
    ...divergences,
  ];
  return distinct(all, ({ text }) => text).map(({ text, ref }) => ({ text, ref }));
}

/** Several runs of failures of one command are one trouble. */
function troubleOf({ kind, text }: EpisodeFriction): string {
  const [command] = kind === 'wedge' && text.startsWith('`') ? parseCommand(splitSpans(text)[0]?.text ?? '') : [];
  return command ? subjectOf(command) : text;
}

/** The three things that a person should have in mind: what went wrong, and then what came of the work. */
export function highlightsOf(account: Account, wentWrong: readonly string[] | undefined): CitedText[] {
  const { shipped, verdict } = account;
  const setbacks = wentWrong?.map((text) => ({ text })) ?? setbacksOf(account);
  return [...setbacks, shipped, ...(verdict?.passed ? [verdict] : [])].slice(0, 3);
}
