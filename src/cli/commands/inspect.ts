import {
  clip,
  correctionIds,
  count,
  describeFailedCalls,
  describeProblem,
  failedCallsOf,
  inspectTranscripts,
  localTime,
  oneLine,
  type FailedCalls,
  type Inspection,
} from '../../core/app';
import type { CliCommand } from '../command';

interface Report {
  file: string;
  agent: string;
  toolCalls: number;
  /** Calls that the agent reported as failed. */
  failures: number;
  /** Calls that Forge counts as failed: also those that a pipe hid, and no search that merely found nothing. */
  countedFailures: number;
  skippedLines: number;
  prompts: { timestamp: string; text: string; correction: boolean }[];
}

export const inspectCommand: CliCommand = {
  usage: 'inspect <path...>',
  description: 'show what Forge reads in transcripts, or in those below a folder, without storing anything',
  async run({ args, work }) {
    const reports: Report[] = [];
    const texts: string[] = [];
    let refused = 0;
    for await (const found of inspectTranscripts(args, work)) {
      if ('reason' in found) {
        console.error(oneLine(`Skipped ${found.file}: ${found.reason}`));
        refused++;
        continue;
      }
      const failed = found.conversation ? failedCallsOf(found.conversation) : { calls: [], causes: 0 };
      const report = reportOf(found, failed);
      reports.push(report);
      texts.push(describe(report, failed));
      const { firstSkipped, skippedLines } = found.facts;
      if (firstSkipped) {
        const message = `${firstSkipped.reason} (${count(skippedLines, 'line')} skipped in all)`;
        console.error(oneLine(`Skipped ${describeProblem({ file: found.file, line: firstSkipped.line, message })}`));
      }
    }
    return {
      jsonLines: reports,
      text: texts.join('\n\n') || 'No transcripts were found.',
      failed: refused > 0 && reports.length === 0,
    };
  },
};

function reportOf({ file, facts, conversation }: Inspection, failed: FailedCalls): Report {
  const corrections = conversation && correctionIds(conversation);
  return {
    file,
    agent: facts.agent,
    toolCalls: conversation?.toolCalls ?? 0,
    failures: conversation?.failures ?? 0,
    countedFailures: failed.calls.length,
    skippedLines: facts.skippedLines,
    prompts: (conversation?.events ?? [])
      .filter((event) => event.type === 'prompt')
      .map(({ id, at, text }) => ({ timestamp: at, text, correction: corrections?.has(id) ?? false })),
  };
}

function describe({ file, agent, toolCalls, skippedLines, prompts }: Report, failed: FailedCalls): string {
  const skipped = skippedLines > 0 ? `, ${count(skippedLines, 'line')} skipped` : '';
  return [
    file,
    `  ${agent}: ${count(prompts.length, 'prompt')}, ${count(toolCalls, 'tool call')}, ${describeFailedCalls(failed)}${skipped}`,
    ...prompts.map(
      ({ timestamp, text, correction }) =>
        `  ${localTime(timestamp)}  ${correction ? '[correction] ' : ''}${clip(oneLine(text), 100)}`,
    ),
  ].join('\n');
}
