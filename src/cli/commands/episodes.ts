import { clip, count, listEpisodes, localDay, oneLine } from '../../core/app';
import type { CliCommand } from '../command';

/** How many a person is shown unless they ask for all. JSON is never cut. */
const SHOWN = 30;

export const episodesCommand: CliCommand<{ all?: boolean }> = {
  usage: 'episodes',
  description: 'list the units of work, newest first, and whether each has been reflected on',
  addOptions: (command) => command.option('--all', `show more than the newest ${SHOWN}`),
  run({ project, options }) {
    const json = listEpisodes({ project }).map(
      ({ id, title, endedAt, reflected, waiting, kind, significant, parts }) => {
        return { id, title, endedAt, reflected, waiting, kind, significant, parts };
      },
    );
    const shown = options.all ? json : json.slice(0, SHOWN);
    const width = shown.reduce((widest, { id }) => Math.max(widest, id.length), 0);
    const lines = shown.map((each) => {
      const standing = each.waiting ? 'waiting' : each.reflected ? 'reflected' : '';
      const whole = each.parts ? ` [${count(each.parts.length, 'episode')}, merged]` : '';
      return `${each.id.padEnd(width)}  ${localDay(each.endedAt)}  ${standing.padEnd(9)}  ${clip(oneLine(each.title), 70)}${whole}`;
    });
    const rest = json.length > shown.length ? [`…and ${json.length - shown.length} more. Add --all to see them.`] : [];
    return { json, text: [...lines, ...rest].join('\n') || 'No episodes yet. Run "scan" first.' };
  },
};
