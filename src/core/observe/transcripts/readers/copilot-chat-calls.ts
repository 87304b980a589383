// A chat request describes its calls twice, under different ids: as the parts that VS Code showed, with how they
// ended, and as the rounds that Copilot sent to the model, with their arguments. Either may be missing.
import * as z from 'zod';
import { MAX_NESTING, groupBy } from '../../../base';
import { copilotChatExitCode } from '../../../calls';
import type { RecordedCall, Outcome } from '../recorder';
import { Amount, fieldsOf, isFields, listOf, maybe, stringOf, textOf, type Fields } from './reader';
import { describeCall } from './tools';

/** What the agent said, and then did. */
export interface Round {
  text: string;
  calls: { id: string; call: RecordedCall; outcome: Outcome }[];
}

const TerminalState = maybe(z.object({ exitCode: Amount, duration: Amount }));

const DENIED = 0;
const SKIPPED = 5;
const TOOL_ERROR = /^(?:ERROR\b|String replacement failed|Applying patch failed|Invalid (?:input|patch))/;
const TOOL_REFUSED = /^The user (?:chose (?:not to run|to skip)|cancelled) the tool/;

export function roundsOf(response: unknown, metadata: Fields): Round[] {
  const parts = listOf(response).map(fieldsOf);
  const rounds = listOf(metadata.toolCallRounds).map(fieldsOf);
  const markdown = (some: Fields[]): string =>
    some.map((part) => (part.kind === undefined ? textOf(part.value) : '')).join('');
  const shown = parts.filter(
    ({ kind, toolId }) => kind === 'toolInvocationSerialized' && !textOf(toolId).endsWith('_internal'),
  );
  if (rounds.length === 0) {
    let start = 0;
    const calls = shown.map((part): Round => {
      const text = markdown(parts.slice(start, (start = parts.indexOf(part, start))));
      return {
        text,
        calls: [{ id: textOf(part.toolCallId), call: shownCall(part), outcome: outcomeOf(part, undefined) }],
      };
    });
    return [...calls, { text: markdown(parts.slice(start)), calls: [] }];
  }
  const unpaired = groupBy(shown, (part) => shownCall(part).action);
  const results = fieldsOf(metadata.toolCallResults);
  return rounds.map((round) => ({
    text: textOf(round.response),
    calls: listOf(round.toolCalls)
      .map(fieldsOf)
      .map((sent) => {
        const id = textOf(sent.id);
        const call = describeCall(textOf(sent.name), sent.arguments);
        const part = takePart(unpaired.get(call.action) ?? [], id, call);
        const result = isFields(results[id]) ? resultText(results[id], MAX_NESTING) : undefined;
        // Stored arguments are sometimes cut short, and then only the part names the file.
        const { cwd, paths } = part ? shownCall(part) : call;
        const known = { ...call, cwd: call.cwd ?? cwd, paths: call.paths?.some(Boolean) ? call.paths : paths };
        return { id, call: known, outcome: outcomeOf(part, result) };
      }),
  }));
}

function takePart(parts: Fields[], id: string, call: RecordedCall): Fields | undefined {
  const byId = parts.findIndex((part) => part.toolCallId === id.split('__vscode')[0]);
  const position =
    byId >= 0 ? byId : parts.findIndex((part) => call.action !== 'shell' || shownCall(part).input === call.input);
  return position < 0 ? undefined : parts.splice(position, 1)[0];
}

function shownCall({ toolId, toolSpecificData, invocationMessage }: Fields): RecordedCall {
  const { kind, commandLine, command, cwd, rawInput } = fieldsOf(toolSpecificData);
  const tool = textOf(toolId);
  if (kind === 'terminal')
    return {
      tool,
      action: 'shell',
      input: textOf(fieldsOf(commandLine).original ?? command),
      cwd: stringOf(fieldsOf(cwd).path),
    };
  const [uri] = Object.values(fieldsOf(fieldsOf(invocationMessage).uris));
  return describeCall(tool, rawInput ?? { path: fieldsOf(uri).path });
}

function outcomeOf(part: Fields | undefined, result: string | undefined): Outcome {
  const { isConfirmed, isComplete, toolSpecificData, resultDetails } = part ?? {};
  const confirmation = isConfirmed === false ? DENIED : fieldsOf(isConfirmed).type;
  if (confirmation === DENIED || confirmation === SKIPPED || TOOL_REFUSED.test(result ?? ''))
    return { status: 'rejected' };
  const { kind, terminalCommandState, terminalCommandOutput } = fieldsOf(toolSpecificData);
  const details = fieldsOf(resultDetails);
  const output = result || textOf(fieldsOf(terminalCommandOutput).text) || resultText(details.output, MAX_NESTING);
  const state = TerminalState.parse(terminalCommandState);
  const exitCode = state?.exitCode ?? copilotChatExitCode(output);
  if (exitCode !== undefined)
    return { status: exitCode === 0 ? 'ok' : 'failed', exitCode, output, durationMs: state?.duration };
  if (details.isError === true || (kind !== 'terminal' && TOOL_ERROR.test(output))) return { status: 'failed', output };
  return { status: result !== undefined || (isComplete === true && kind !== 'terminal') ? 'ok' : 'unknown', output };
}

/** A result is plain text, or the tree of elements that was rendered into the prompt. */
function resultText(node: unknown, levels: number): string {
  if (typeof node === 'string') return node;
  if (levels === 0) return '';
  if (Array.isArray(node)) return node.map((each) => resultText(each, levels - 1)).join('');
  if (!isFields(node)) return '';
  return resultText(node.text ?? node.content ?? node.value ?? node.node ?? node.children, levels - 1);
}
