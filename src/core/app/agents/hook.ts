// Hooks load this, so nothing that it imports may load zod. They take no lock, and never publish.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ForgeError, describeError, type Environment } from '../../base';
import {
  INDEX_FILE,
  ToldOnDisk,
  advise,
  guardAgainst,
  hookHomeFolder,
  logCall,
  logDeliveries,
  logHookError,
  pruneTold,
  readAdvice,
  storeStanding,
  toldInMemory,
  type Advice,
  type Advised,
  type HookLogPlace,
  type Moment,
  type Told,
} from '../../brief';
import { loadedInstructions } from '../../guidance';
import { callOf, identityOf, type HookAnswer, type HookInput } from '../../hooks';
import { findReadded, readRevertIndex } from '../../learn';
import { recordCall } from '../../observe';
import { forgeHome, locate, recordedStorePath } from '../../store';
import { checkoutAdvice } from './checkout-advice';

export interface HookPlace extends HookLogPlace {
  root: string;
}

export interface HookCall {
  at: string;
  /** Tells apart the entries through which one agent may call. */
  entry: string;
  input: HookInput;
}

/** The project that a folder belongs to, with its store unless one is given. */
export function locateHook(folder: string, store: string | undefined, env: Environment): HookPlace {
  const location = locate(folder);
  const storeRoot = store ? resolve(store) : recordedStorePath(location, env);
  return { root: location.root, projectKey: location.key, homeRoot: forgeHome(env), storeRoot };
}

/** Notes the call for `status`. Throws when the store is a newer Forge's. */
export function admitHook(place: HookPlace, { at, input: { agent, event } }: HookCall): void {
  logCall(place, { at, agent, event });
  if (storeStanding(place.storeRoot) !== 'newer') return;
  throw new ForgeError(
    'read_only_store',
    `The store at ${place.storeRoot} was written by a newer Forge. Update Forge.`,
  );
}

/** Undefined for silence. Throws when there is no advice to read, whatever the event. */
export function answerHook(place: HookPlace, { at, entry, input }: HookCall): HookAnswer | undefined {
  const { client, agent, conversationId, subagent, emptied } = input;
  const index = adviceAt(place, at);
  const moment = momentOf(input, place, index);
  if (!moment) return undefined;
  if (!conversationId) return decide(index, input, moment, toldInMemory())?.answer;
  if (client.isRecorded && moment.type === 'result')
    recordCall(place.storeRoot, { conversationId, id: input.callId, endedAt: at }, moment.call);

  const context = subagent ? `${conversationId} ${subagent}` : conversationId;
  // Shared lessons need no store, and a hook makes none.
  const isPublished = existsSync(join(place.storeRoot, INDEX_FILE));
  const memory = isPublished ? place.storeRoot : hookHomeFolder(place);
  if (!isPublished && moment.type === 'start') pruneTold(memory, new Date(at));
  const told = new ToldOnDisk(memory, context, { event: () => identityOf(input), entry });
  if (moment.type === 'start' && emptied) told.forget();
  const decided = decide(index, input, moment, told);
  if (!decided || !told.isAnswering()) return undefined;
  const { answer, given } = decided;
  const deliveries = given.map(({ advice, occasion }) => ({
    lessonId: advice.id,
    agent,
    conversationId,
    at,
    occasion,
  }));
  if (isPublished) logDeliveries(place.storeRoot, deliveries);
  return answer;
}

/** Trouble with the team's files does not cost the person's own advice. */
function adviceAt(place: HookPlace, at: string): Advice[] {
  let advice: Advice[] | undefined;
  try {
    advice = checkoutAdvice(place);
  } catch (error) {
    logHookError(place, at, describeError(error));
  }
  return advice ?? readAdvice(place.storeRoot);
}

function decide(
  index: Advice[],
  { client, agent }: HookInput,
  moment: Moment,
  told: Told,
): { answer: HookAnswer; given: Advised['given'] } | undefined {
  const guard = guardAgainst(index, agent, moment);
  if (guard && client.canAsk) return { answer: { action: 'ask', text: guard.text }, given: guard.given };
  // The call is refused once, so that the agent asks, and may then be made.
  if (guard && told.claim(`guard ${guard.given[0]?.advice.id}`)) {
    const text = `${guard.text}\n\nAsk the person you work with before you make this call again.`;
    return { answer: { action: 'deny', text }, given: guard.given };
  }
  if (client.deafAt?.includes(moment.type)) return undefined;
  const { text, given } = advise(index, agent, moment, told);
  return text ? { answer: { action: 'tell', text }, given } : undefined;
}

function momentOf(input: HookInput, { root, storeRoot }: HookPlace, index: Advice[]): Moment | undefined {
  const type = input.kind;
  if (type === 'start') return { type, instructions: loadedInstructions(root, input.agent) };
  if (type === 'prompt') return { type, text: input.prompt };
  if (type !== 'attempt' && type !== 'result') return undefined;
  const { call, added } = callOf(input, root);
  const additions = call.status === 'failed' ? [] : [...added].filter(([, text]) => text !== '');
  if (additions.length === 0 || !index.some((advice) => advice.narrow)) return { type, call, readded: [] };
  const reverts = readRevertIndex(storeRoot);
  const readded = additions.flatMap(([path, text]) => findReadded(reverts, path, text).map(({ lessonId }) => lessonId));
  return { type, call, readded };
}
