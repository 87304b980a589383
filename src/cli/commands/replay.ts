import { clip, count, describeReplay, plainText, replay, type Replay } from '../../core/app';
import type { CliCommand } from '../command';

/** How many lessons a person is shown. JSON is never cut. */
const SHOWN = 15;

export const replayCommand: CliCommand = {
  usage: 'replay',
  description: 'count the repeated mistakes that the hooks would have warned of, knowing only what came before',
  async run(context) {
    const result = await replay(context);
    return { json: result, text: toText(result) };
  },
};

function toText(result: Replay): string {
  const { conversations, lessons, advice } = result;
  if (conversations === 0) return 'There is no conversation to replay. Run "scan" first.';
  if (lessons.length === 0) return describeReplay(result);
  const row = (cells: (string | number)[], title: string): string =>
    `${cells.map((cell) => String(cell).padStart(9)).join('')}  ${title}`;
  return [
    describeReplay(result),
    `Advice cost about ${count(advice.tokensPerConversation, 'token')} a conversation, and ${advice.largestTokens} at most at once.`,
    '',
    row(['Repeats', 'Warned', 'After'], 'Lesson'),
    ...lessons
      .slice(0, SHOWN)
      .map((each) => row([each.repeats, each.warned, each.fixedAfter], clip(plainText(each.title), 90))),
    ...(lessons.length > SHOWN ? [`…and ${lessons.length - SHOWN} more. Add --json to see them.`] : []),
  ].join('\n');
}
