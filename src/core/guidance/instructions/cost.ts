// What agents load at the start of every conversation: their instruction files, their unscoped rules, and each skill's name and description.
import { estimateTokens, splitFrontMatter, sum } from '../../base';
import type { Agent } from '../../observe';
import type { InstructionFiles } from './files';
import type { Guidance } from './guidance';

export const DEFAULT_BUDGET = 4000;

/** The agents that read each folder. Any other folder may be read by any of them. */
const READERS: Record<string, RegExp> = {
  '.claude': /claude|copilot|cursor/,
  '.agents': /^(?!claude)/,
  '.github': /copilot/,
  '.cursor': /cursor/,
  '.codex': /codex|cursor/,
  '.gemini': /gemini/,
};

/** For the agent that loads the most. */
export function standingTokens(files: InstructionFiles, guidance: readonly Guidance[]): number {
  const loadedBy = (agent: Agent): number =>
    sum(files.loadedBy(agent).map((path) => estimateTokens(files.text(path) ?? ''))) +
    sum(guidance.map(({ path, text }) => (isFor(agent, path) ? estimateTokens(standingPart(path, text)) : 0)));
  return Math.max(...files.agents.map(loadedBy));
}

/** What one file would add with that text. */
export function standingTokensOf(files: InstructionFiles, path: string, text: string): number {
  return estimateTokens(files.readersOf(path).length > 0 ? text : standingPart(path, text));
}

function isFor(agent: Agent, path: string): boolean {
  if (agent === 'cursor' && path.startsWith('.claude/rules/')) return false;
  return READERS[path.replace(/\/.*/, '')]?.test(agent) ?? true;
}

function standingPart(path: string, text: string): string {
  const { header } = splitFrontMatter(text);
  if (/\/SKILL\.md$|^\.claude\/agents\//.test(path)) {
    return header.match(/^(?:name|description|when_to_use):.*(?:\n[ \t]+.*)*/gm)?.join('\n') ?? '';
  }
  const isUnscoped = path.startsWith('.claude/rules/')
    ? !/^paths:/m.test(header)
    : /^(?:alwaysApply: *true|applyTo: *["']?\*\*["']?) *$/m.test(header);
  return isUnscoped ? text : '';
}
