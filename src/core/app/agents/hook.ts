// Hooks load this, so nothing that it imports may load zod. They take no lock, and never publish.
import { resolve } from 'node:path';
import { ForgeError, type Environment } from '../../base';
import {
  ToldOnDisk,
  advise,
  guardAgainst,
  logCall,
  logDeliveries,
  readAdvice,
  storeStanding,
  toldInMemory,
  type Advice,
  type Advised,
  type HookLogPlace,
  type Moment,
} from '../../brief';
import type { Call } from '../../calls';
import { loadedInstructions } from '../../guidance';
import { findReadded, readRevertIndex } from '../../learn';
import { forgeHome, locate, recordedStorePath } from '../../store';

export interface HookPlace extends HookLogPlace {
  root: string;
}

export interface HookCaller {
  at: string;
  agent: string;
  /** Empty when the caller names none, as a script may. */
  conversationId: string;
  /** The subagent that made the call, which has a context window of its own. */
  subagent: string;
}

/** What happened, whichever agent reports it. */
export type HookEvent =
  /** `emptied` is true when the context was cleared or compacted, and what the agent was told went with it. */
  | { type: 'start'; emptied: boolean }
  | { type: 'prompt'; text: string }
  /** `added` is the text that the call adds to each file. */
  | { type: 'attempt' | 'result'; call: Call; added: ReadonlyMap<string, string> };

/** Advice to pass on, or a guard's reason to ask the person or to refuse the call. */
export interface HookAnswer {
  action: 'tell' | 'ask' | 'deny';
  text: string;
}

/** The project that a folder belongs to, with its store unless one is given. */
export function locateHook(folder: string, store: string | undefined, env: Environment): HookPlace {
  const location = locate(folder);
  const storeRoot = store ? resolve(store) : recordedStorePath(location, env);
  return { root: location.root, projectKey: location.key, homeRoot: forgeHome(env), storeRoot };
}

/** Notes the call for `status`. Throws when the store is a newer Forge's. */
export function admitHook(place: HookPlace, call: { at: string; agent: string; event: string }): void {
  logCall(place, call);
  if (storeStanding(place.storeRoot) !== 'newer') return;
  throw new ForgeError(
    'read_only_store',
    `The store at ${place.storeRoot} was written by a newer Forge. Update Forge.`,
  );
}

/** Undefined for silence. Throws when there is no advice to read, whatever the event. */
export function answerHook(place: HookPlace, caller: HookCaller, event: HookEvent | undefined): HookAnswer | undefined {
  const { at, agent, conversationId, subagent } = caller;
  const index = readAdvice(place.storeRoot);
  if (!event) return undefined;
  const moment = momentOf(event, agent, place, index);
  const context = subagent ? `${conversationId} ${subagent}` : conversationId;
  const onDisk = conversationId ? new ToldOnDisk(place.storeRoot, context) : undefined;
  const told = onDisk ?? toldInMemory();
  if (event.type === 'start' && event.emptied) onDisk?.forget();

  const deliver = (action: HookAnswer['action'], { text, given }: Advised, more = ''): HookAnswer => {
    const deliveries = given.map(({ advice, occasion }) => ({
      lessonId: advice.id,
      agent,
      conversationId,
      at,
      occasion,
    }));
    if (conversationId) logDeliveries(place.storeRoot, deliveries);
    return { action, text: text + more };
  };
  const guard = guardAgainst(index, agent, moment);
  if (guard && agent !== 'codex') return deliver('ask', guard);
  // Codex has no way for a hook to ask. The call is refused once, so that the agent asks, and may then be made.
  if (guard && told.claim(`guard ${guard.given[0]?.advice.id}`))
    return deliver('deny', guard, '\n\nAsk the person you work with before you make this call again.');
  const advised = advise(index, agent, moment, told);
  return advised.text ? deliver('tell', advised) : undefined;
}

function momentOf(event: HookEvent, agent: string, { root, storeRoot }: HookPlace, index: Advice[]): Moment {
  if (event.type === 'start') return { type: 'start', instructions: loadedInstructions(root, agent) };
  if (event.type === 'prompt') return event;
  const { type, call, added } = event;
  const additions = call.status === 'failed' ? [] : [...added].filter(([, text]) => text !== '');
  if (additions.length === 0 || !index.some((advice) => advice.narrow)) return { type, call, readded: [] };
  const reverts = readRevertIndex(storeRoot);
  const readded = additions.flatMap(([path, text]) => findReadded(reverts, path, text).map(({ lessonId }) => lessonId));
  return { type, call, readded };
}
