import { join } from 'node:path';
import { agentName, problemOf } from '../../../base';
import { readTarget, type Worktree } from '../../../guidance';
import type { Inputs } from '../../inputs';
import type { ProposalDraft } from '../../proposal';
import { originalOf } from '../../settings/own-entry';
import { JSON_MCP_ENTRY, TOML_MCP_ENTRY, hookEntry, type Entry } from './entries';
import { SKILL_ENTRY } from './skill';

/** One way to connect one agent. */
export interface Connection {
  agent: string;
  via: 'hooks' | 'mcp' | 'skill';
  /** The settings file or the skill, relative to the project. */
  file: string;
  entry: Entry;
  /** What the person has to do or know afterwards. */
  note?: string;
}

const CLAUDE_CHANGES = 'Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit';

const CLAUDE_HOOKS = hookEntry('claude-code', {
  SessionStart: undefined,
  SubagentStart: undefined,
  UserPromptSubmit: undefined,
  PreToolUse: CLAUDE_CHANGES,
  PostToolUse: `${CLAUDE_CHANGES}|Read`,
  PostToolUseFailure: undefined,
  SessionEnd: undefined,
});

const CODEX_HOOKS = hookEntry('codex', {
  SessionStart: undefined,
  SubagentStart: undefined,
  UserPromptSubmit: undefined,
  PreToolUse: 'Bash|apply_patch',
  PostToolUse: 'Bash|apply_patch',
  SessionEnd: undefined,
});

export const CONNECTIONS: Connection[] = [
  {
    agent: 'claude-code',
    via: 'hooks',
    file: '.claude/settings.local.json',
    entry: CLAUDE_HOOKS,
  },
  {
    agent: 'codex',
    via: 'hooks',
    file: '.codex/hooks.json',
    entry: CODEX_HOOKS,
    note: 'Codex skips new hooks until you trust them: run `/hooks` in Codex afterwards.',
  },
  { agent: 'claude-code', via: 'mcp', file: '.mcp.json', entry: JSON_MCP_ENTRY },
  { agent: 'codex', via: 'mcp', file: '.codex/config.toml', entry: TOML_MCP_ENTRY },
  { agent: 'cursor', via: 'mcp', file: '.cursor/mcp.json', entry: JSON_MCP_ENTRY },
  { agent: 'gemini', via: 'mcp', file: '.gemini/settings.json', entry: JSON_MCP_ENTRY },
  { agent: 'claude-code', via: 'skill', file: '.claude/skills/forge/SKILL.md', entry: SKILL_ENTRY },
  { agent: 'codex', via: 'skill', file: '.agents/skills/forge/SKILL.md', entry: SKILL_ENTRY },
];

export const BENEFITS: Record<Connection['via'], string> = {
  hooks: 'Briefs the agent at the start, and gives it the known fix straight after a known failure.',
  mcp: 'Lets the agent ask for a briefing, search the lessons, answer a dossier, and propose things for your review.',
  skill:
    'Lets you say "forge this" or "self improve" in your own chat, or ask there for a retrospective or a briefing.',
};

const WAYS: Record<Connection['via'], string> = { hooks: 'hooks', mcp: 'MCP server', skill: 'forge skill' };

/** Such as "Claude Code (hooks)". */
export function labelOf({ agent, via }: Connection): string {
  return `${agentName(agent)} (${WAYS[via]})`;
}

/** A settings file that cannot be read is reported, and counts as not connected. */
export function hasEntry(tree: Worktree, { file, entry }: Connection): boolean {
  try {
    const text = readTarget(tree.root, file);
    return text?.includes('forge-reflect') === true && entry.isIn(text, join(tree.root, file));
  } catch (error) {
    tree.report(problemOf(join(tree.root, file), error));
    return false;
  }
}

/** The change that connects or disconnects an agent. Undefined when its settings are already as wanted. */
export function draftEntryChange(
  inputs: Inputs,
  { connection, connect, launcher }: { connection: Connection; connect: boolean; launcher: string },
): ProposalDraft | undefined {
  const { agent, via, file, entry, note } = connection;
  const before = readTarget(inputs.tree.root, file);
  if (!connect && !before?.includes('forge-reflect')) return undefined;
  const where = join(inputs.tree.root, file);
  const after = connect
    ? entry.add(before, where, { launcher, root: inputs.tree.root })
    : entry.remove(before, where, via === 'skill' ? null : originalOf(inputs, file));
  if (after === before) return undefined;
  const [local, removal] =
    via === 'skill'
      ? ['It works best with the MCP server, and can be committed.', 'Removes the skill.']
      : [
          `The entry names a path on this machine, so keep \`${file}\` out of git.`,
          `Removes Forge's entry from \`${file}\`, and leaves the rest as it is.`,
        ];
  return {
    category: 'connection',
    source: 'connection',
    author: 'person',
    topic: `connection:${agent}:${via}`,
    title: `${connect ? 'Connect' : 'Disconnect'} ${labelOf(connection)}`,
    rationale: connect ? [BENEFITS[via], note, local].filter(Boolean).join(' ') : removal,
    changes: [{ path: file, before, after }],
    evidence: [],
    frictions: [],
  };
}
