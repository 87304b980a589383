import { join } from 'node:path';
import { agentName, problemOf } from '../../../base';
import { readTarget, type Worktree } from '../../../guidance';
import { HOOK_CLIENTS, type HookSettings, type Launcher } from '../../../hooks';
import type { Inputs } from '../../inputs';
import type { ProposalDraft } from '../../proposal';
import { originalOf } from '../../settings/own-entry';
import { JSON_MCP_ENTRY, TOML_MCP_ENTRY, hookEntry, type Entry } from './entries';
import { SKILL_ENTRY } from './skill';

/** One way to connect one agent. */
export interface Connection extends Pick<HookSettings, 'note' | 'ofMainCheckout'> {
  agent: string;
  via: 'hooks' | 'mcp' | 'skill';
  /** The settings file or the skill, relative to the project. */
  file: string;
  entry: Entry;
}

export const CONNECTIONS: Connection[] = [
  ...HOOK_CLIENTS.flatMap(({ agent, settings }): Connection[] => {
    if (!settings) return [];
    const { file, note, ofMainCheckout } = settings;
    return [{ agent: settings.agent ?? agent, via: 'hooks', file, entry: hookEntry(settings), note, ofMainCheckout }];
  }),
  {
    agent: 'claude-code',
    via: 'mcp',
    file: '.mcp.json',
    entry: JSON_MCP_ENTRY,
    note: 'Copilot CLI reads this file too.',
  },
  {
    agent: 'codex',
    via: 'mcp',
    file: '.codex/config.toml',
    entry: TOML_MCP_ENTRY,
    note: 'Codex reads this file only once you have trusted the project.',
  },
  { agent: 'cursor', via: 'mcp', file: '.cursor/mcp.json', entry: JSON_MCP_ENTRY },
  {
    agent: 'gemini',
    via: 'mcp',
    file: '.gemini/settings.json',
    entry: JSON_MCP_ENTRY,
    note: 'Gemini CLI reads this file only when it starts in this very folder.',
  },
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

export type Standing = 'absent' | 'connected' | 'outdated';

/** A settings file that cannot be read is reported, and counts as not connected. */
export function standingOf(tree: Pick<Worktree, 'root' | 'report'>, { file, entry }: Connection): Standing {
  try {
    const text = readTarget(tree.root, file);
    if (!text?.includes('forge-reflect') || !entry.isIn(text, join(tree.root, file))) return 'absent';
    return entry.isOutdated?.(text, join(tree.root, file)) ? 'outdated' : 'connected';
  } catch (error) {
    tree.report(problemOf(join(tree.root, file), error));
    return 'absent';
  }
}

/** The change that connects or disconnects an agent. Undefined when its settings are already as wanted. */
export function draftEntryChange(
  inputs: Inputs,
  { connection, connect, launcher }: { connection: Connection; connect: boolean; launcher: Launcher },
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
