import { join } from 'node:path';
import * as z from 'zod';
import { copilotRunningShell, copilotShellOutcome } from '../../../calls';
import type { Outcome, Recorder } from '../recorder';
import {
  AnyFields,
  Flag,
  RequiredText,
  Text,
  fieldsOf,
  isFields,
  stringOf,
  textOf,
  type Fields,
  type ReaderSession,
  type TranscriptReader,
} from './reader';
import { describeCall } from './tools';

const Envelope = z.object({ type: z.string(), id: Text, timestamp: Text, agentId: Text, data: AnyFields.default({}) });
const Start = z.object({ toolCallId: z.string(), toolName: z.string(), arguments: z.unknown().optional() });
const Completion = z.object({ toolCallId: z.string(), success: Flag });
const Tokens = z.object({ inputTokens: z.number(), outputTokens: z.number(), cacheReadTokens: z.number().default(0) });

const State = z.object({
  /** The call that started each shell that is still running, by the shell's id. */
  running: z.record(z.string(), z.string()).default({}),
  /** The shell that each unanswered poll asks about, by the poll's call id. */
  polls: z.record(z.string(), z.string()).default({}),
});

const UNUSED = /^(?:session|system|hook|permission|subagent)\.|^assistant\.(?:turn|reasoning|intent|usage)/;
const POLL = /^(?:read|write|stop)_(?:bash|powershell)$/;
/** What hooks add to a result. Its own event keeps that, as advice. */
const GUIDANCE = /\n\nTool "[^"\n]+" \w+\. Additional guidance from \w+ hooks:\n[^]*/;

export const copilotCli: TranscriptReader = {
  agent: 'copilot-cli',
  homes: ({ env, userHome }) => [
    {
      folder: join(env.COPILOT_HOME || join(userHome, '.copilot'), 'session-state'),
      pattern: /^(?:[^/]+\/events|[^/]+)\.jsonl$/,
    },
  ],
  recognises: ({ type, data }) => /^(?:session|user|assistant|tool)\.\w+$/.test(stringOf(type) ?? '') && isFields(data),
  open: (recorder, _file, state) => new CopilotCliSession(recorder, State.parse(state ?? {})),
};

class CopilotCliSession implements ReaderSession {
  constructor(
    private readonly recorder: Recorder,
    readonly state: z.infer<typeof State>,
  ) {}

  shorten(line: Buffer): null | undefined {
    return /^\{"type":"(?:hook\.start|system\.message|assistant\.(?:turn|reasoning))/.test(
      line.toString('latin1', 0, 40),
    )
      ? null
      : undefined;
  }

  read(record: Fields): void {
    if (typeof record.type !== 'string') return this.recorder.passOver(record);
    const { type, id, timestamp, agentId, data } = Envelope.parse(record);
    const { recorder } = this;
    const context = fieldsOf(type === 'session.context_changed' ? data : data.context);
    const subagent = agentId ?? stringOf(data.parentToolCallId);
    recorder.enter({ id, at: timestamp, cwd: stringOf(context.cwd), subagent });
    recorder.branch(stringOf(context.branch));
    switch (type) {
      case 'session.start':
        return recorder.session(stringOf(data.sessionId));
      case 'session.title_changed':
        return recorder.title(stringOf(data.title));
      case 'session.shutdown':
        return this.countTokens(fieldsOf(data.modelMetrics));
      case 'user.message':
        return this.readPrompt(RequiredText.parse(data.content), stringOf(data.source), subagent);
      case 'assistant.message':
        recorder.model(stringOf(data.model));
        return void recorder.say('reply', textOf(data.content));
      case 'tool.execution_start':
        return this.start(Start.parse(data));
      case 'permission.completed':
        return this.readPermission(stringOf(data.toolCallId) ?? '', fieldsOf(data.result));
      case 'tool.execution_complete':
        return this.complete(data);
      case 'hook.end':
        return void recorder.say('advice', textOf(fieldsOf(data.output).additionalContext));
      case 'skill.invoked':
        // When the agent chose the skill, its call has already been recorded as loading it.
        if (recorder.events.at(-1)?.type === 'prompt') recorder.skillLoaded(stringOf(data.name) ?? '', 'person');
        return;
      case 'abort':
        return recorder.interruption();
      default:
        if (!UNUSED.test(type)) recorder.passOver(record);
    }
  }

  private readPrompt(text: string, source: string | undefined, subagent: string | undefined): void {
    if (subagent) this.recorder.say('task', text);
    else if ((source ?? 'user') === 'user' && !/^<(?:skill-context|system_notification)\b/.test(text))
      this.recorder.prompt(text);
  }

  private start({ toolCallId, toolName, arguments: input }: z.infer<typeof Start>): void {
    if (POLL.test(toolName)) this.state.polls[toolCallId] = textOf(fieldsOf(input).shellId);
    else if (toolName !== 'report_intent') this.recorder.call(toolCallId, describeCall(toolName, input));
  }

  private readPermission(callId: string, { kind, feedback }: Fields): void {
    if (!stringOf(kind)?.startsWith('denied')) return;
    const byPerson = kind === 'denied-interactively-by-user';
    this.recorder.settle(callId, { status: byPerson ? 'rejected' : 'denied' });
    if (byPerson) this.recorder.prompt(textOf(feedback), 'rejection');
  }

  private complete(data: Fields): void {
    const { toolCallId, success } = Completion.parse(data);
    const { running, polls } = this.state;
    const text = textOf(fieldsOf(data.result).content).replace(GUIDANCE, '');
    const shell = stringOf(polls[toolCallId]);
    if (shell !== undefined) {
      delete polls[toolCallId];
      const starter = stringOf(running[shell]);
      if (!starter || success === false) return;
      const outcome = copilotShellOutcome(text);
      if (outcome.status !== 'unknown') delete running[shell];
      return this.recorder.settle(starter, outcome);
    }
    const call = this.recorder.find(toolCallId);
    if (!call || call.status === 'rejected') return;
    if (success === false) {
      const { message = data.error, code } = fieldsOf(data.error);
      const status = code === 'rejected' || code === 'denied' ? code : call.status === 'denied' ? 'denied' : 'failed';
      return this.recorder.settle(toolCallId, { status, output: textOf(message) });
    }
    const outcome: Outcome = call.action === 'shell' ? copilotShellOutcome(text) : { status: 'ok', output: text };
    if (outcome.status === 'unknown') running[copilotRunningShell(text)] = toolCallId;
    this.recorder.settle(toolCallId, outcome);
    if (call.tool === 'ask_user') this.recorder.prompt(text.replace(/^User (?:responded|selected): /, ''), 'answer');
  }

  private countTokens(metrics: Fields): void {
    for (const [model, used] of Object.entries(metrics)) {
      const tokens = Tokens.safeParse(fieldsOf(used).usage).data;
      if (!tokens) continue;
      const { inputTokens, cacheReadTokens, outputTokens } = tokens;
      this.recorder.model(model);
      this.recorder.use(Math.max(0, inputTokens - cacheReadTokens), cacheReadTokens, outputTokens);
    }
  }
}
