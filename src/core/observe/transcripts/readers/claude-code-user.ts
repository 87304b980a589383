// Claude Code writes tool results, its own notices and what people type all as `user` records. This tells them apart.
import * as z from 'zod';
import { typedPart } from '../authorship';
import type { PromptEvent } from '../conversation';
import type { Outcome, Recorder } from '../recorder';
import { Flag, fieldsOf, listOf, stringOf, tagged, textOf, withoutTags, type Fields } from './reader';

const ToolResult = z.compile(z.object({ tool_use_id: z.string(), is_error: Flag, content: z.unknown().optional() }));

const QUESTION_TOOL = 'AskUserQuestion';
const ADDED_BY_CLIENT = [
  'system-reminder',
  'ide_opened_file',
  'ide_selection',
  'ide_diagnostics',
  'local-command-caveat',
];
const NOTICE =
  /^(?:<(?:task-notification|local-command-\w+|bash-std\w+|bash-notification|system-reminder|[\w-]+-hook|agent-notification|tick)\b|This session is being continued from a previous conversation|Caveat: The messages below|\w+ hook feedback:|Unknown (?:slash command|skill): )/;
const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]/;
const REJECTION = /^(?:Error: )?(?:The user doesn't want to (?:proceed|take this action)|User rejected )/;
const CANCELLATION =
  /^(?:Sibling tool call errored|Cancelled: parallel tool call|Interrupted by user|Streaming fallback)/;
const DENIAL =
  /^(?:Permission (?:for this|to use)|This (?:Bash )?command (?:requires|contains multiple)|Claude requested permissions|Blocked: |(?:\w+:\w+ )?[Hh]ook (?:error|blocked)|Hook \S+ denied|\w+ operation blocked by hook)/;

/**
 * Records the text of a user message as what it is. Gives the name of the slash command, if it is one.
 * `unclaimed` is given while nothing shows that a person is there: the text is then a task, and its id is noted there.
 */
export function readUserText(
  recorder: Recorder,
  content: string,
  { byMachine, via, unclaimed }: { byMachine: boolean; via: PromptEvent['via']; unclaimed?: string[] },
): string | undefined {
  let text = withoutTags(content, ADDED_BY_CLIENT);
  if (INTERRUPTION.test(text)) {
    if (!byMachine) recorder.interruption();
    text = text.replace(INTERRUPTION, '').trim();
  }
  if (NOTICE.test(text)) return undefined;
  if (byMachine || typedPart(text) === '') {
    recorder.say('task', text);
    const feedback = /\nUser feedback on this plan: ([^]+)$/.exec(text)?.[1];
    if (feedback) recorder.prompt(feedback, 'answer');
    return undefined;
  }
  const command = text.startsWith('<command-') ? tagged(text, 'command-name')?.replace(/^\//, '') : undefined;
  if (command) recorder.prompt(`/${command} ${tagged(text, 'command-args') ?? ''}`, 'command');
  else if (text.startsWith('<bash-input>')) recorder.prompt(`!${tagged(text, 'bash-input') ?? ''}`, 'command');
  else if (unclaimed) unclaimed.push(recorder.say('task', typedPart(text)) ?? '');
  else recorder.prompt(tagged(text, 'user-memory-input') ?? text, via);
  return command;
}

/** A message's text, without the blocks that the client put beside it. Their tags are not always closed. */
export function typedText(content: string | unknown[]): string {
  if (typeof content === 'string' || content.length === 1) return textOf(content);
  return textOf(content.filter((block) => !NOTICE.test(withoutTags(textOf(block), ADDED_BY_CLIENT))));
}

/** How a call ended. Records anything that the person typed into its result. `copy` is the record's `toolUseResult`. */
export function readResult(recorder: Recorder, block: Fields, copy: unknown): [callId: string, outcome: Outcome] {
  const { tool_use_id: callId, is_error: isError, content } = ToolResult.parse(block);
  const text = textOf(content);
  if (!isError) {
    const stopped = INTERRUPTION.test(text);
    if (stopped) recorder.interruption();
    else if ((recorder.find(callId)?.tool ?? QUESTION_TOOL) === QUESTION_TOOL)
      recorder.prompt(typedAnswers(text, copy), 'answer');
    return [callId, { status: stopped ? 'cancelled' : 'ok', output: text }];
  }
  const message = withoutTags(text.replace(/<\/?tool_use_error>/g, ''), ['system-reminder']);
  const outcome = failureOf(message, stringOf(copy) ?? '');
  if (INTERRUPTION.test(message)) recorder.interruption();
  if (outcome.status !== 'rejected' && outcome.status !== 'denied') return [callId, outcome];
  const said = /(?:the user said|reason for the rejection):\s*([^]*?)(?:\n\nNote: The user's next message[^]*)?$/.exec(
    message,
  )?.[1];
  if (said) recorder.prompt(said, 'rejection');
  return [callId, outcome];
}

function failureOf(message: string, copy: string): Outcome {
  if (REJECTION.test(message) || REJECTION.test(copy)) return { status: 'rejected' };
  if (INTERRUPTION.test(message) || CANCELLATION.test(message)) return { status: 'cancelled' };
  if (DENIAL.test(message)) return { status: 'denied', output: message };
  const exit = /^(?:Error: )?Exit code (-?\d{1,10})\s?/.exec(message);
  if (!exit) return { status: 'failed', output: message };
  const output = message.slice(exit[0].length);
  return { status: INTERRUPTION.test(output) ? 'cancelled' : 'failed', exitCode: Number(exit[1]), output };
}

/** An option that was only picked is the agent's wording, and is left out. */
function typedAnswers(text: string, copy: unknown): string {
  const { questions, answers, annotations } = fieldsOf(copy);
  const given = Object.values(fieldsOf(answers)).map(textOf);
  if (given.length === 0 && /^(?:User has answered your questions|Your questions have been answered)/.test(text)) {
    given.push(
      ...[...text.matchAll(/"="([^]*?)"(?=, "|\. You can| user notes:| selected |$)/g)].map((match) => match[1] ?? ''),
    );
  }
  const notes = Object.values(fieldsOf(annotations)).map((each) => stringOf(fieldsOf(each).notes) ?? '');
  const options = listOf(questions).flatMap((each) =>
    listOf(fieldsOf(each).options).map((option) => textOf(fieldsOf(option).label)),
  );
  const typed = given.filter(
    (answer) => !options.includes(answer) && !answer.split(', ').every((part) => options.includes(part)),
  );
  return [...new Set([...typed, ...notes].map((each) => each.trim()))].join('\n');
}
