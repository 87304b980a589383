const NAMES: Record<string, string> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  copilot: 'Copilot',
  'copilot-chat': 'Copilot Chat',
  'copilot-cli': 'Copilot CLI',
  gemini: 'Gemini CLI',
  cursor: 'Cursor',
  opencode: 'OpenCode',
  pi: 'Pi',
};

/** An agent's product name, from its id. */
export function agentName(agent: string): string {
  return NAMES[agent] ?? agent;
}
