// Cursor sends these names and payloads also when it runs the entry that was written for Claude Code.
import { isAbsolute } from 'node:path';
import { fieldsOf, pathWithin, stringOrEmpty, type Fields } from '../../base';
import type { HookClient } from '../client';
import { hookLine, patience } from '../command-line';

export const cursor: HookClient = {
  agent: 'cursor',
  recognises: (fields) => 'cursor_version' in fields,
  events: {
    sessionStart: 'start',
    preToolUse: 'attempt',
    postToolUse: 'result',
    postToolUseFailure: 'result',
    // A chat in the editor may stay open for days, so each turn's end starts the scan.
    stop: 'end',
    sessionEnd: 'end',
  },
  speakerOf: (fields) => ({
    conversationId: stringOrEmpty(fields.conversation_id ?? fields.session_id),
    cwd: folderOf(fields),
  }),
  resultOf(fields) {
    const durationMs = typeof fields.duration === 'number' ? Math.round(fields.duration) : undefined;
    if (fields.is_interrupt === true) return { status: 'cancelled', durationMs };
    if (fields.hook_event_name === 'postToolUseFailure') {
      const status = fields.failure_type === 'permission_denied' ? 'denied' : 'failed';
      return { status, error: stringOrEmpty(fields.error_message), durationMs };
    }
    // Earlier versions give the bare output, which may itself be JSON.
    const { exitCode, output, stdout, stderr } = fieldsOf(fields.tool_output);
    if (typeof exitCode !== 'number') return { status: 'ok', printed: stringOrEmpty(fields.tool_output), durationMs };
    const printed = [output ?? stdout, stderr].map(stringOrEmpty).filter(Boolean).join('\n');
    return { status: exitCode === 0 ? 'ok' : 'failed', exitCode, printed, durationMs };
  },
  deafAt: ['attempt'],
  canAsk: false,
  reply: ({ action, text }) =>
    action === 'tell' ? { additional_context: text } : { permission: action, agent_message: text, user_message: text },
  // Some versions take an empty reply for a malformed one, and stop the call.
  silence: {},
  isRecorded: true,
  settings: {
    file: '.cursor/hooks.json',
    layout: 'flat',
    events: {
      sessionStart: undefined,
      preToolUse: 'Shell|Write|Delete',
      postToolUse: 'Shell|Write|Delete|Read',
      postToolUseFailure: undefined,
      stop: undefined,
      sessionEnd: undefined,
    },
    hook: (launcher) => ({ command: hookLine(launcher, 'cursor'), timeout: patience(launcher) }),
    note: 'Cursor’s transcripts hold no results, so after your first scan Forge also keeps a masked record of how its calls ended.',
  },
};

/** `cwd` is mostly empty. Of a workspace's several folders, the one with the call's file is meant. */
function folderOf(fields: Fields): string {
  const given = fieldsOf(fields.tool_input);
  // On Windows a folder comes as the path of its address, such as `/c:/work`.
  const native = (path: unknown): string => stringOrEmpty(path).replace(/^\/(?=[a-z]:)/i, '');
  const roots = Array.isArray(fields.workspace_roots) ? fields.workspace_roots.map(native) : [];
  const subject = native(given.file_path ?? given.path ?? given.working_directory ?? given.cwd) || native(fields.cwd);
  const around = isAbsolute(subject) ? roots.find((root) => pathWithin(root, subject) !== undefined) : undefined;
  return around ?? roots[0] ?? native(fields.cwd);
}
