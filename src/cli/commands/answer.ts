import {
  MAX_REPLY_CHARACTERS,
  answerDossier,
  count,
  dropAnswer,
  listAnswers,
  localDay,
  reportTaken,
} from '../../core/app';
import { readInput, type CliCommand } from '../command';

export const answerCommand: CliCommand = {
  usage: 'answer <file>',
  description: "check a model's reply to a dossier (- reads standard input) and keep what holds; approves nothing",
  async run({ project, work, args: [given = ''] }) {
    const taken = await answerDossier(
      { project, work },
      readInput(given, MAX_REPLY_CHARACTERS * 4),
      'the command line',
    );
    return { json: taken, text: reportTaken(taken), failed: taken.accepted === 0 && taken.refused.length > 0 };
  },
};

export const answersCommand: CliCommand<{ drop?: string }> = {
  usage: 'answers',
  description: "list the models' answers that Forge keeps, newest first",
  addOptions: (command) => command.option('--drop <id>', 'drop an answer, or one item of it'),
  async run({ project, work, options: { drop } }) {
    if (drop !== undefined) {
      const dropped = await dropAnswer({ project, work }, drop);
      return { json: { dropped }, text: `Dropped ${count(dropped, 'item')}.` };
    }
    const answers = listAnswers({ project });
    const blocks = answers.map(({ id, kind, by, at, items }) => [
      `${id}  ${kind}, from ${by} on ${localDay(at)}`,
      ...items.map((item) => `  ${item.id}  ${item.change}${item.isUnread ? ', unread' : ''}: ${item.text}`),
    ]);
    return { json: answers, text: blocks.map((lines) => lines.join('\n')).join('\n\n') || 'No answers yet.' };
  },
};
