import { distinct } from '../base';
import type { Account, CitedText } from './account/account';
import { describeRoadblock } from './account/describe';
import { knownMistakeIn, matters } from './account/reading';

/** What went wrong and made a difference, worst first. One slip that was put right at once does not. */
export function setbacksOf(account: Account): CitedText[] {
  const { verdict, roadblocks, divergences } = account;
  const all = [
    ...(verdict && !verdict.passed ? [verdict] : []),
    ...roadblocks
      .filter((each) => matters(each) || each === knownMistakeIn(account))
      .map((each) => ({ text: describeRoadblock(each), ref: each.ref })),
    ...divergences,
  ];
  return distinct(all, ({ text }) => text).map(({ text, ref }) => ({ text, ref }));
}

/** The three things that a person should have in mind: what went wrong, and then what came of the work. */
export function highlightsOf(account: Account, wentWrong: readonly string[] | undefined): CitedText[] {
  const { shipped, verdict } = account;
  const setbacks = wentWrong?.map((text) => ({ text })) ?? setbacksOf(account);
  return [...setbacks, shipped, ...(verdict?.passed ? [verdict] : [])].slice(0, 3);
}
