import { count } from '../base';
import type { Briefing, Warning } from './briefing';
import { BRIEFING_CHARACTERS, LONGEST_ADVICE, forAgent, quotedForAgent, titleForAgent } from './quote';
import type { SearchResult } from './search';

const SHORTEST_ACTION = 120;
const MOST_FOUND = 5;
const UNCONFIRMED = 'a candidate that nobody has confirmed, so check it before you rely on it';

/** A briefing as it is pasted or sent to an agent: under 30 lines, and shortened until it is about 400 tokens. */
export function briefingMarkdown(briefing: Briefing): string {
  const bare = { ...briefing, positive: [], lowConfidence: [] };
  let markdown = render(briefing, LONGEST_ADVICE, LONGEST_ADVICE);
  // Titles give way before actions do, since a command that is cut short is of no use.
  if (markdown.length > BRIEFING_CHARACTERS) markdown = render(briefing, 70, LONGEST_ADVICE);
  for (let room = LONGEST_ADVICE; markdown.length > BRIEFING_CHARACTERS && room >= SHORTEST_ACTION; room -= 20) {
    markdown = render(bare, 70, room);
  }
  return markdown;
}

function render(briefing: Briefing, titleRoom: number, actionRoom: number): string {
  const { data, quality, warnings, caution, positive, lowConfidence, waiting } = briefing;
  const entry = (marker: string, warning: Warning): string =>
    `${marker} **${titleForAgent(warning, titleRoom)}** (${forAgent(warning.support, 50)})\n   Action: ${quotedForAgent(warning.action, actionRoom)}`;
  const list = (heading: string, lines: string[]): string[] =>
    lines.length === 0
      ? []
      : [[`**${heading}:**`, ...lines.map((line) => `- ${quotedForAgent(line, 140)}`)].join('\n')];
  const found =
    warnings.length > 0
      ? ['**Relevant warnings for this task:**', ...warnings.map((each, index) => entry(`${index + 1}.`, each))]
      : ['**Relevant warnings for this task:** none.'];
  return [
    '## Forge Feed-Forward Advisory',
    `**Data quality:** ${quality}`,
    ...(data === 'none' ? [] : [found.join('\n')]),
    ...(caution ? [`**General caution:**\n${entry('-', caution)}`] : []),
    ...list('Positive patterns to apply', positive),
    ...list('Confidence areas to watch', lowConfidence),
    ...(waiting > 0
      ? [`**Reminder:** ${count(waiting, 'proposal awaits', 'proposals await')} a person's review.`]
      : []),
  ].join('\n\n');
}

/** What a search found, as it is sent to an agent. */
export function searchMarkdown(results: readonly SearchResult[]): string {
  const lines = results
    .filter((result) => result.advisable || result.onRequest)
    .slice(0, MOST_FOUND)
    .map((result) => {
      const support = result.onRequest ? `${result.support}; ${UNCONFIRMED}` : result.support;
      return `\n\n> **${titleForAgent(result)}** (${support})\n> ${quotedForAgent(result.action)}`;
    });
  if (lines.length === 0) return 'Forge knows nothing about that.';
  return lines.reduce(
    (text, line) => (text.length + line.length > BRIEFING_CHARACTERS ? text : text + line),
    "Quoted from this project's history, best match first:",
  );
}
