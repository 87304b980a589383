import { fieldsOf, stringOrEmpty } from '../../base';
import { geminiShellOutcome, withoutUntrustedTags } from '../../calls';
import type { HookClient } from '../client';
import { hookLine, patience, powerShellLine } from '../command-line';
import { nestedReply } from './claude-code';

const SHELL = 'run_shell_command';
const CHANGES = `${SHELL}|replace|write_file`;

export const gemini: HookClient = {
  agent: 'gemini',
  recognises: ({ hook_event_name, transcript_path }) =>
    /^(?:Before|After)(?:Agent|Tool)$/.test(stringOrEmpty(hook_event_name)) ||
    /[\\/]chats[\\/]session-/.test(stringOrEmpty(transcript_path)),
  events: {
    SessionStart: 'start',
    BeforeAgent: 'prompt',
    BeforeTool: 'attempt',
    AfterTool: 'result',
    SessionEnd: 'end',
  },
  // A run without a terminal puts the advice of its start before the prompt.
  promptOf: (fields) => stringOrEmpty(fields.prompt).replace(/<hook_context>[^]*?<\/hook_context>/g, ''),
  resultOf(fields) {
    const { llmContent, error } = fieldsOf(fields.tool_response);
    const message = stringOrEmpty(fieldsOf(error).message);
    if (message) return { status: 'failed', error: message };
    if (fields.tool_name !== SHELL) return { status: 'ok' };
    const { output, ...outcome } = geminiShellOutcome(withoutUntrustedTags(stringOrEmpty(llmContent)));
    return { ...outcome, printed: output };
  },
  deafAt: ['attempt'],
  // It has an undocumented way to ask, which ends a run that has no terminal.
  canAsk: false,
  reply: (answer, event) =>
    answer.action === 'tell' ? nestedReply(answer, event) : { decision: answer.action, reason: answer.text },
  settings: {
    file: '.gemini/settings.json',
    layout: 'grouped',
    events: {
      SessionStart: undefined,
      BeforeAgent: undefined,
      BeforeTool: `^(${CHANGES})$`,
      AfterTool: `^(${CHANGES}|read_file)$`,
      SessionEnd: undefined,
    },
    hook: (launcher) => ({
      type: 'command',
      name: 'forge-reflect',
      // Gemini shows the person whatever a hook's shell complains of.
      command: (launcher.isWindows ? powerShellLine : hookLine)(launcher, 'gemini'),
      timeout: patience(launcher) * 1000,
    }),
    note: 'Gemini CLI reads this file only when it starts in this very folder, and when you have trusted the folder there.',
  },
};
