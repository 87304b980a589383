// One file of hooks serves Copilot's command line and VS Code's own agent, whose payloads differ.
// In VS Code, the harness named Copilot is the command line.
import { fieldsOf, stringOrEmpty } from '../../base';
import { actionOf, copilotChatExitCode, copilotShellOutcome } from '../../calls';
import type { HookClient } from '../client';
import { hookLine, patience } from '../command-line';
import { CLAUDE_EVENTS, flatReply, nestedReply } from './claude-code';

export const copilotChat: HookClient = {
  agent: 'copilot-chat',
  recognises: (fields) =>
    'hookEventName' in fields ||
    ('timestamp' in fields && ('tool_use_id' in fields || /copilot-chat/i.test(stringOrEmpty(fields.transcript_path)))),
  // It has no event for a conversation's end, so each turn's end starts the scan.
  events: { ...CLAUDE_EVENTS, Stop: 'end' },
  eventOf: (fields) => stringOrEmpty(fields.hookEventName),
  speakerOf: (fields) => ({ conversationId: stringOrEmpty(fields.session_id ?? fields.sessionId) }),
  resultOf(fields) {
    const printed = stringOrEmpty(fields.tool_response);
    const exitCode = copilotChatExitCode(printed);
    return exitCode ? { status: 'failed', exitCode, printed } : { status: 'unknown', printed };
  },
  deafAt: ['prompt'],
  canAsk: true,
  reply: nestedReply,
};

export const copilotCli: HookClient = {
  agent: 'copilot-cli',
  recognises: (fields) => 'timestamp' in fields,
  events: CLAUDE_EVENTS,
  eventOf: (fields) => ('agentName' in fields ? 'SubagentStart' : ''),
  // A subagent's calls come under a session id of its own.
  speakerOf: (fields) => ({
    conversationId: stringOrEmpty(fields.parent_agent_id ?? fields.session_id ?? fields.sessionId),
    subagent: stringOrEmpty(fields.agent_id ?? fields.agentName),
  }),
  // A subagent's prompt is its brief, behind the advice that it got at its start.
  promptOf: (fields) => ('agent_id' in fields ? '' : stringOrEmpty(fields.prompt)),
  resultOf(fields) {
    if (fields.hook_event_name === 'PostToolUseFailure')
      return { status: 'failed', error: stringOrEmpty(fields.error) };
    if (actionOf(stringOrEmpty(fields.tool_name)) !== 'shell') return { status: 'ok' };
    const { output, ...outcome } = copilotShellOutcome(stringOrEmpty(fieldsOf(fields.tool_result).text_result_for_llm));
    return { ...outcome, printed: output };
  },
  canAsk: true,
  // It reads the flat form. The nested one is for VS Code's agent, whose start looks the same until it has a transcript.
  reply: (answer, event) => ({ ...flatReply(answer), ...nestedReply(answer, event) }),
  settings: {
    agent: 'copilot',
    file: '.github/hooks/forge-reflect.json',
    layout: 'flat',
    // The spelling of an event chooses its payload, and VS Code's agent knows only this one.
    events: Object.fromEntries([...Object.keys(CLAUDE_EVENTS), 'Stop'].map((event) => [event, undefined])),
    hook: (launcher) => ({
      type: 'command',
      [launcher.isWindows ? 'powershell' : 'bash']: hookLine(launcher, 'copilot'),
      timeoutSec: patience(launcher),
    }),
    note: 'It serves Copilot CLI, in a folder that you have trusted there, and the agent in VS Code’s chat.',
  },
};
