import {
  ForgeError,
  confirmLine,
  confirmUnread,
  describeConfirmed,
  describeDoubt,
  describeError,
  describeStayingRule,
  hasCode,
  lessonByTypedId,
  lineToConfirm,
  oneLine,
  requireLesson,
  takeBackConfirmation,
  type Confirmed,
  type Context,
  type Lesson,
} from '../../core/app';
import type { CliCommand, CliResult } from '../command';
import { evidenceLines } from '../terminal/evidence';
import { openTerminal, requireTerminal, type Terminal } from '../terminal/terminal';
import { styled, visible, type Line } from '../terminal/text';
import { lessonFacts, lessonJson } from './lessons';
import { proposalJson } from './proposals';

const EXCERPTS_SHOWN = 3;

export const confirmCommand: CliCommand<{ rule?: string; takeBack?: boolean }> = {
  usage: 'confirm <id>',
  description: 'make a lesson sure, so that agents are told it and its rule is proposed',
  addOptions: (command) =>
    command
      .option('--rule <line>', 'confirm it in these words; needs a terminal')
      .option('--take-back', 'leave a confirmed lesson to its evidence again'),
  async run(call) {
    const { rule, takeBack } = call.options;
    if (takeBack && rule !== undefined) throw new ForgeError('wrong_call', 'Give either --rule or --take-back.');
    if (rule?.trim() === '')
      throw new ForgeError('wrong_call', '--rule needs a line that says what an agent should do.');
    const lesson = lessonByTypedId(call.project, call.args[0] ?? '');
    if (takeBack) return takeItBack(call, lesson);
    const terminal =
      rule === undefined ? openTerminal(call.options) : requireTerminal(call.options, 'Rewording a lesson');
    const result = terminal ? await confirmAsRead(call, terminal, lesson, rule) : await confirmUnread(call, lesson.id);
    return result ? report(result) : { text: 'Nothing was confirmed.' };
  },
};

/** Shows the lesson and its line, and confirms only what the person then agrees to. */
async function confirmAsRead(
  context: Context,
  terminal: Terminal,
  lesson: Lesson,
  given: string | undefined,
): Promise<Confirmed | undefined> {
  const { line: start, needsLine } = lineToConfirm(context, lesson.id);
  terminal.show(lessonLines(lesson));
  if (needsLine && given === undefined) terminal.print('', 'Forge has seen no cure for this.');
  const askLine = async (initial: string): Promise<string> =>
    oneLine((await terminal.ask('What should an agent do? ', initial)) ?? '');
  let line = given === undefined ? (needsLine ? await askLine(start) : start) : oneLine(given);
  while (line !== '') {
    terminal.print('', 'Agents will be told this line:', styled('green', `  ${line}`), '');
    const choice = await terminal.choose('Confirm it?', ['yes', 'edit', 'no']);
    if (choice === 'edit') line = await askLine(line);
    else if (choice !== 'yes') return undefined;
    else {
      try {
        const typed = needsLine || line !== lesson.rule ? line : undefined;
        return await confirmLine(context, { id: lesson.id, typed, shown: lesson });
      } catch (error) {
        // The line is offered again, so that a busy store or a full disk does not cost it.
        if (!hasCode(error, 'store_busy', 'write_failed')) throw error;
        terminal.print(styled('red', describeError(error)));
      }
    }
  }
  return undefined;
}

/** All of a lesson's own words, any of which an agent may get with its line. */
function lessonLines(lesson: Lesson): Line[] {
  const fields = {
    'Not sure': describeDoubt(lesson),
    Failing: lesson.failing,
    Error: lesson.error,
    Fix: lesson.fix,
    Worked: lesson.working,
    Steps: lesson.steps?.join('; '),
    'Ruled out': lesson.deadEnds?.join('; '),
    Files: lesson.paths.join(', '),
  };
  return [
    styled('bold', lesson.title),
    styled('dim', lessonFacts(lesson)),
    ...Object.entries(fields).flatMap(([name, text]) => (text ? `${name}: ${text}` : [])),
    ...evidenceLines(lesson.evidence, EXCERPTS_SHOWN),
    ...(lesson.riskyFix ? ['', styled('yellow', 'Warning: its fix deletes something or skips a check.')] : []),
  ];
}

function report(result: Confirmed): CliResult {
  const { lesson, proposal, heldBack } = result;
  const next = proposal?.status === 'pending' ? ` Run "review ${proposal.id}".` : '';
  return {
    json: { ...lessonJson(lesson), heldBack: heldBack ?? null, proposal: proposal ? proposalJson(proposal) : null },
    text: visible(describeConfirmed(result) + next),
  };
}

async function takeItBack(context: Context, { id, confirmed }: Lesson): Promise<CliResult> {
  const rule = await takeBackConfirmation(context, id);
  // A line that mining has lost is no lesson without its confirmation.
  const lesson = confirmed?.mined === undefined ? undefined : requireLesson(context.project, id);
  const stays = rule ? ` ${describeStayingRule(rule)} Run "review --undo ${rule.id}".` : '';
  return {
    json: { ...(lesson ? lessonJson(lesson) : { id }), appliedRule: rule ?? null },
    text: visible(`${id} is left to its evidence again.${stays}`),
  };
}
