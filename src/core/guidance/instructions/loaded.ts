// Hooks load this, so nothing that it imports may load zod or the markdown parser.
import { join } from 'node:path';
import { readLossily, remember } from '../../base';
import type { Agent } from '../../observe';

export const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const COPILOT_FILES = ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md'];

/** The files that each agent looks for at a project's root, and whether it follows their `@` imports. */
export const LOADING: Record<Agent, { imports?: true; files(has: (path: string) => boolean): string[] }> = {
  'claude-code': { imports: true, files: (has) => [...CLAUDE_FILES, ...(CLAUDE_FILES.some(has) ? [] : ['AGENTS.md'])] },
  codex: { files: (has) => [has('AGENTS.override.md') ? 'AGENTS.override.md' : 'AGENTS.md'] },
  'copilot-chat': { files: () => COPILOT_FILES },
  'copilot-cli': { files: () => COPILOT_FILES },
  gemini: { imports: true, files: () => ['GEMINI.md'] },
  cursor: { files: () => ['AGENTS.md', '.cursorrules'] },
  opencode: { files: (has) => [['AGENTS.md', 'CLAUDE.md'].find(has) ?? 'AGENTS.md'] },
  pi: { files: (has) => [['AGENTS.override.md', 'AGENTS.md', 'CLAUDE.md'].find(has) ?? 'AGENTS.md'] },
};

/** Codex cuts its instructions off here, unless it is set otherwise. */
export const CODEX_BYTES = 32_768;

export function readByCodex(text: string, bytes: number): string {
  return Buffer.from(text).subarray(0, bytes).toString();
}

/** The limit that a `config.toml` sets. The key stands above every table, which spares hooks the parser. */
export function codexLimitIn(config: string): number | undefined {
  const digits = /^\s*project_doc_max_bytes\s*=\s*([\d_]+)/m.exec(config.replace(/^\s*\[[^]*/m, ''))?.[1];
  return digits === undefined ? undefined : Number(digits.replaceAll('_', ''));
}

/**
 * The text of the instruction files that an agent loads by itself. They are read at each start, since a worktree
 * or another branch may lack a rule that was approved elsewhere.
 */
export function loadedInstructions(root: string, agent: string): string {
  const read = remember((name) => {
    try {
      return readLossily(join(root, name)) ?? '';
    } catch {
      // The agent cannot have read it either.
      return '';
    }
  });
  const { files, imports } = LOADING[Object.hasOwn(LOADING, agent) ? (agent as Agent) : 'claude-code'];
  const names = files((name) => read(name) !== '');
  const text = names.map(read).join('');
  if (agent === 'codex') return readByCodex(text, codexLimitIn(read('.codex/config.toml')) ?? CODEX_BYTES);
  // Following every import would need the parser, and this is the one that hides a rule.
  const isImported = imports && !names.includes('AGENTS.md') && /@(?:\.{1,2}\/)?AGENTS\.md/.test(text);
  return isImported ? text + read('AGENTS.md') : text;
}
