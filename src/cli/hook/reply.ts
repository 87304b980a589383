import {
  ToldOnDisk,
  advise,
  findReadded,
  guardAgainst,
  loadedInstructions,
  logDeliveries,
  readAdvice,
  readRevertIndex,
  toldInMemory,
  type Advice,
  type Advised,
  type Moment,
} from '../../core/app';
import { callOf, textOf, type HookCall, type HookInput } from './input';

interface Roots {
  root: string;
  storeRoot: string;
}

/** The JSON that the agent is sent, or undefined for silence. */
export function replyTo(input: HookInput, roots: Roots, at: string): object | undefined {
  const { event, agent, conversationId, subagent, fields } = input;
  const index = readAdvice(roots.storeRoot);
  const moment = momentOf(input, roots, index);
  if (!moment) return undefined;
  const context = subagent ? `${conversationId} ${subagent}` : conversationId;
  const onDisk = conversationId ? new ToldOnDisk(roots.storeRoot, context) : undefined;
  const told = onDisk ?? toldInMemory();
  // Clearing or compacting drops what the agent was told along with the rest of its context.
  if (moment.type === 'start' && /^(?:clear|compact)$/.test(textOf(fields.source))) onDisk?.forget();
  const reply = ({ given }: Advised, output: object): object => {
    const deliveries = given.map(({ advice, occasion }) => ({
      lessonId: advice.id,
      agent,
      conversationId,
      at,
      occasion,
    }));
    if (conversationId) logDeliveries(roots.storeRoot, deliveries);
    return { hookSpecificOutput: { hookEventName: event, ...output } };
  };

  const guard = guardAgainst(index, agent, moment);
  if (guard && agent !== 'codex')
    return reply(guard, { permissionDecision: 'ask', permissionDecisionReason: guard.text });
  // Codex has no way for a hook to ask. The call is refused once, so that the agent asks, and may then be made.
  if (guard && told.claim(`guard ${guard.given[0]?.advice.id}`)) {
    const reason = `${guard.text}\n\nAsk the person you work with before you make this call again.`;
    return reply(guard, { permissionDecision: 'deny', permissionDecisionReason: reason });
  }
  const advised = advise(index, agent, moment, told);
  return advised.text ? reply(advised, { additionalContext: advised.text }) : undefined;
}

function momentOf(input: HookInput, { root, storeRoot }: Roots, index: Advice[]): Moment | undefined {
  switch (input.event) {
    case 'SessionStart':
    case 'SubagentStart':
      return { type: 'start', instructions: loadedInstructions(root, input.agent) };
    case 'UserPromptSubmit':
      return { type: 'prompt', text: textOf(input.fields.prompt) };
    case 'PreToolUse':
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const { call, added } = callOf(input, root);
      const readded = call.status === 'failed' ? [] : readdedBy(added, storeRoot, index);
      return { type: input.event === 'PreToolUse' ? 'attempt' : 'result', call, readded };
    }
    default:
      return undefined;
  }
}

function readdedBy(added: HookCall['added'], storeRoot: string, index: Advice[]): string[] {
  const additions = [...added].filter(([, text]) => text !== '');
  if (additions.length === 0 || !index.some((advice) => advice.narrow)) return [];
  const reverts = readRevertIndex(storeRoot);
  return additions.flatMap(([path, text]) => findReadded(reverts, path, text).map((found) => found.lessonId));
}
