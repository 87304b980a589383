import { stringOrEmpty } from '../../base';
import type { HookClient } from '../client';
import { hookLine } from '../command-line';
import { CLAUDE_EVENTS, claudeResult, nestedReply } from './claude-code';

export const codex: HookClient = {
  agent: 'codex',
  recognises: (fields) => 'turn_id' in fields || /rollout-[^\\/]*$/.test(stringOrEmpty(fields.transcript_path)),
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
    note: 'Codex runs hooks only once you have trusted the project, and has you approve new ones: run `/hooks` there afterwards. A worktree uses the main checkout’s hooks, if it has a `.codex` folder too.',
    ofMainCheckout: true,
  },
};
