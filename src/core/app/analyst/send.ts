// Puts the budget, the timeout and the log around a request to the analyst.
import { completeInTime, readReply, type Analyst, type Reply } from '../../analyst';
import { MalformedFile, clip, count, describeCause, describeError, estimateTokens, hasCode, oneLine } from '../../base';
import { maskSecrets } from '../../store';
import type { Context } from '../context';
import { reserveTokens } from './budget';
import { describeTaken, prepare, take, type Prepared, type Taken } from './exchange';
import type { DossierRequest, Kind } from './kind';
import { logExchange } from './log';

/** The `note` tells the user why the rule-based result stands. */
export type Consulted<T = Taken> = { ok: true; value: T } | { ok: false; note: string };

/** Set aside for the answer until its real size is known, as a share of the dossier's. */
const REPLY_SHARE = 0.25;

/** Has the analyst answer a dossier. Undefined when it is off, or there is nothing to ask. */
export async function consult<Key>(
  context: Context,
  kind: Kind<Key>,
  request?: DossierRequest,
): Promise<Consulted | undefined> {
  return context.analyst && sendDossier(context, kind, await prepare(context, kind, request));
}

export async function sendDossier<Key>(
  context: Context,
  kind: Kind<Key>,
  dossier: Prepared,
): Promise<Consulted | undefined> {
  const [{ analyst }, { asked }] = [context, dossier];
  if (!analyst || !asked) return undefined;
  return send(context, analyst, { purpose: kind.name, dossier }, async (reply) => {
    const value = await take(context, kind, asked, reply, analyst.model.name);
    return { value, outcome: describeTaken(value) };
  });
}

/** Throws only when cancelled. */
export async function send<T>(
  { project, work }: Context,
  analyst: Analyst,
  { purpose, dossier }: { purpose: string; dossier: Prepared },
  use: (reply: Reply) => Promise<{ value: T; outcome: string }>,
): Promise<Consulted<T>> {
  const { model, dailyTokens, timeoutSeconds } = analyst;
  const { signal } = work;
  signal?.throwIfAborted();
  if (analyst.outage) return fallBack(analyst.outage);
  let [tokens, reply]: [number, string | undefined] = [0, undefined];
  let settle, conclude;
  try {
    settle = await reserveTokens(project, Math.ceil(dossier.tokens * (1 + REPLY_SHARE)), dailyTokens);
    if (!settle) return fallBack(`too little is left of today's budget of ${count(dailyTokens, 'token')}`);
    // Logged first, so that nothing is sent which the user cannot see afterwards.
    conclude = await logExchange(project, {
      purpose,
      provider: model.name,
      prompt: dossier.text,
      dossier: dossier.asked,
    });
    work.progress?.(`Waiting for ${model.name}`);
    tokens = dossier.tokens;
    const completion = await completeInTime(model, dossier.text, { timeoutSeconds, signal });
    [tokens, reply] = [completion.tokens ?? tokens + estimateTokens(completion.text), completion.text];
    const { value, outcome } = await use(readReply(reply, 'the reply'));
    await conclude({ tokens, reply, outcome });
    return { ok: true, value };
  } catch (error) {
    if (hasCode(error, 'not_started')) tokens = 0;
    const isUnreadable = reply !== undefined && error instanceof MalformedFile;
    const cause = causeOf(
      isUnreadable ? `its reply could not be read, since ${describeCause(error)}` : describeError(error),
    );
    await conclude?.({ tokens, reply, outcome: signal?.aborted ? 'cancelled' : `not used: ${cause}` });
    signal?.throwIfAborted();
    if (reply === undefined) analyst.outage = cause;
    return fallBack(cause);
  } finally {
    await settle?.(tokens);
  }
}

function causeOf(message: string): string {
  return clip(oneLine(maskSecrets(message)), 300).replace(/\.$/, '');
}

function fallBack(cause: string): Consulted<never> {
  return { ok: false, note: `The analyst was not used: ${cause}.` };
}

/** Undefined when something of the answer was accepted. */
export function whyUnused(result: Consulted): string | undefined {
  if (!result.ok) return result.note;
  const {
    accepted,
    refused: [first],
  } = result.value;
  return accepted > 0 ? undefined : `The analyst was not used. ${first?.reason ?? 'It had nothing to change.'}`;
}
