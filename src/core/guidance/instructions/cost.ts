// What agents load at the start of every conversation: their instruction files, their unscoped rules, and each skill's name and description.
import { estimateTokens, splitFrontMatter, sum } from '../../base';
import type { Agent } from '../../observe';
import type { InstructionFiles } from './files';
import type { Guidance } from './guidance';
import { readByCodex } from './loaded';

export const DEFAULT_BUDGET = 4000;

/** The agents that read each folder. A plugin's skills are for those who install it. */
const READERS: Record<string, RegExp> = {
  '.claude': /claude|copilot|cursor/,
  '.agents': /^(?!claude)/,
  '.github': /copilot/,
  '.cursor': /cursor/,
  '.codex': /codex|cursor/,
  '.gemini': /gemini/,
};

/** The agent that loads the most, with the tokens of each file that it loads, the largest first. */
export function heaviestLoad(
  files: InstructionFiles,
  guidance: readonly Guidance[],
): { agent: Agent; tokens: number; parts: [path: string, tokens: number][] } {
  const readBy = (agent: Agent, text: string): string =>
    agent === 'codex' ? readByCodex(text, files.settings.codexBytes) : text;
  const loads = files.agents.map((agent) => {
    const parts = [
      ...files
        .loadedBy(agent)
        .map((path): [string, number] => [path, estimateTokens(readBy(agent, files.text(path) ?? ''))]),
      ...guidance
        .filter(({ path }) => isFor(agent, path))
        .map(({ path, text }): [string, number] => [path, estimateTokens(standingPart(path, text))]),
    ].sort(([, left], [, right]) => right - left);
    return { agent, parts, tokens: sum(parts.map(([, tokens]) => tokens)) };
  });
  return loads.reduce((most, load) => (load.tokens > most.tokens ? load : most));
}

/** What one file would add with that text. */
export function standingTokensOf(files: InstructionFiles, path: string, text: string): number {
  return estimateTokens(files.readersOf(path).length > 0 ? text : standingPart(path, text));
}

function isFor(agent: Agent, path: string): boolean {
  if (path.startsWith('.claude/agents/')) return agent === 'claude-code';
  if (agent === 'cursor' && path.startsWith('.claude/rules/')) return false;
  return READERS[path.replace(/\/.*/, '')]?.test(agent) ?? false;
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
