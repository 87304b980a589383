import type { HookClient } from '../client';
import { hookLine } from '../command-line';
import { textOf } from '../fields';
import { CLAUDE_EVENTS, claudeResult, nestedReply } from './claude-code';

export const codex: HookClient = {
  agent: 'codex',
  recognises: (fields) => 'turn_id' in fields || /rollout-[^\\/]*$/.test(textOf(fields.transcript_path)),
  events: CLAUDE_EVENTS,
  resultOf: claudeResult,
  canAsk: false,
  reply: nestedReply,
  settings: {
    file: '.codex/hooks.json',
    layout: 'grouped',
    events: {
      SessionStart: undefined,
      SubagentStart: undefined,
      UserPromptSubmit: undefined,
      PreToolUse: 'Bash|apply_patch',
      PostToolUse: 'Bash|apply_patch',
      SessionEnd: undefined,
    },
    // Codex allows no more than three seconds at a conversation's end.
    hook: (launcher) => ({ type: 'command', command: hookLine(launcher, 'codex'), timeout: 3 }),
    note: 'Codex runs them only once you have trusted the project, and then these hooks in its `/hooks`. Worktrees use this checkout’s hooks.',
    ofMainCheckout: true,
  },
};
