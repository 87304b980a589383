import {
  clip,
  correctionIds,
  count,
  describeProblem,
  inspectTranscripts,
  localTime,
  oneLine,
  type Inspection,
} from '../../core/app';
import type { CliCommand } from '../command';

interface Report {
  file: string;
  agent: string;
  toolCalls: number;
  failures: number;
  skippedLines: number;
  prompts: { timestamp: string; text: string; correction: boolean }[];
}

export const inspectCommand: CliCommand = {
  usage: 'inspect <path...>',
  description: 'show what Forge reads in transcripts, or in those below a folder, without storing anything',
  async run({ args, work }) {
    const reports: Report[] = [];
    let refused = 0;
    for await (const found of inspectTranscripts(args, work)) {
      if ('reason' in found) {
        console.error(oneLine(`Skipped ${found.file}: ${found.reason}`));
        refused++;
        continue;
      }
      reports.push(reportOf(found));
      const { firstSkipped, skippedLines } = found.facts;
      if (firstSkipped) {
        const message = `${firstSkipped.reason} (${count(skippedLines, 'line')} skipped in all)`;
        console.error(oneLine(`Skipped ${describeProblem({ file: found.file, line: firstSkipped.line, message })}`));
      }
    }
    return {
      jsonLines: reports,
      text: reports.map(describe).join('\n\n') || 'No transcripts were found.',
      failed: refused > 0 && reports.length === 0,
    };
  },
};

function reportOf({ file, facts, conversation }: Inspection): Report {
  const corrections = conversation && correctionIds(conversation);
  return {
    file,
    agent: facts.agent,
    toolCalls: conversation?.toolCalls ?? 0,
    failures: conversation?.failures ?? 0,
    skippedLines: facts.skippedLines,
    prompts: (conversation?.events ?? [])
      .filter((event) => event.type === 'prompt')
      .map(({ id, at, text }) => ({ timestamp: at, text, correction: corrections?.has(id) ?? false })),
  };
}

function describe({ file, agent, toolCalls, failures, skippedLines, prompts }: Report): string {
  const skipped = skippedLines > 0 ? `, ${count(skippedLines, 'line')} skipped` : '';
  return [
    file,
    `  ${agent}: ${count(prompts.length, 'prompt')}, ${count(toolCalls, 'tool call')}, ${failures} failed${skipped}`,
    ...prompts.map(
      ({ timestamp, text, correction }) =>
        `  ${localTime(timestamp)}  ${correction ? '[correction] ' : ''}${clip(oneLine(text), 100)}`,
    ),
  ].join('\n');
}
