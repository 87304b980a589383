// Claude Code's hooks, whose names and shapes the other agents borrow.
import { fieldsOf, stringOrEmpty, type Fields } from '../../base';
import type { HookAnswer, HookClient, HookKind, Result } from '../client';
import { hookLine, patience } from '../command-line';

const CHANGES = 'Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit';

export const CLAUDE_EVENTS: Record<string, HookKind> = {
  SessionStart: 'start',
  SubagentStart: 'start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'attempt',
  PostToolUse: 'result',
  PostToolUseFailure: 'result',
  SessionEnd: 'end',
};

export const claudeCode: HookClient = {
  agent: 'claude-code',
  // A payload that nobody recognises is taken for Claude Code's too.
  recognises: (fields) =>
    !('cursor_version' in fields) && /[\\/]\.claude[\\/]projects[\\/]/.test(stringOrEmpty(fields.transcript_path)),
  events: CLAUDE_EVENTS,
  resultOf: claudeResult,
  canAsk: true,
  reply: nestedReply,
  settings: {
    file: '.claude/settings.local.json',
    layout: 'grouped',
    events: {
      SessionStart: undefined,
      SubagentStart: undefined,
      UserPromptSubmit: undefined,
      PreToolUse: CHANGES,
      PostToolUse: `${CHANGES}|Read`,
      PostToolUseFailure: undefined,
      SessionEnd: undefined,
    },
    hook: (launcher) => ({ type: 'command', command: hookLine(launcher, 'claude-code'), timeout: patience(launcher) }),
  },
};

export function claudeResult(fields: Fields): Result {
  if (fields.is_interrupt === true) return { status: 'cancelled' };
  const isText = typeof fields.tool_response === 'string';
  const { stdout, stderr, output } = isText
    ? ({ output: fields.tool_response } as Fields)
    : fieldsOf(fields.tool_response);
  const printed = [stdout, stderr, output].map(stringOrEmpty).filter(Boolean).join('\n');
  const error = stringOrEmpty(fields.error);
  const code = /^(?:Exit code:?|Process exited with code) (\d+)/m.exec((error || printed).slice(0, 300))?.[1];
  const exitCode = code === undefined ? undefined : Number(code);
  if (fields.hook_event_name === 'PostToolUseFailure' || exitCode)
    return { status: 'failed', exitCode, printed, error };
  // Codex sends a command's output without its exit code.
  return { status: isText && code === undefined ? 'unknown' : 'ok', printed, error };
}

export function flatReply({ action, text }: HookAnswer): object {
  return action === 'tell'
    ? { additionalContext: text }
    : { permissionDecision: action, permissionDecisionReason: text };
}

export function nestedReply(answer: HookAnswer, hookEventName: string): object {
  return { hookSpecificOutput: { hookEventName, ...flatReply(answer) } };
}
