// Hooks load this, so nothing that it imports may load zod.
import { join } from 'node:path';
import { readLossily } from '../../base';

const CLAUDE_FILES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];

/**
 * The text of the instruction files that an agent loads by itself. They are read at each start, since a worktree
 * or another branch may lack a rule that was approved elsewhere.
 */
export function loadedInstructions(root: string, agent: string): string {
  const read = (name: string): string => {
    try {
      return readLossily(join(root, name)) ?? '';
    } catch {
      // The agent cannot have read it either.
      return '';
    }
  };
  if (agent === 'codex') return read('AGENTS.override.md') || read('AGENTS.md');
  const own = CLAUDE_FILES.map(read).join('');
  // Claude Code falls back on AGENTS.md only when it has no file of its own.
  return own === '' || /@(?:\.{1,2}\/)?AGENTS\.md/.test(own) ? own + read('AGENTS.md') : own;
}
