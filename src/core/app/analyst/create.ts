import {
  boundEvidence,
  buildPrompt,
  checkReply,
  completeInTime,
  type Analyst,
  type Answer,
  type Model,
  type Question,
} from '../../analyst';
import { clip, count, describeError, estimateTokens, hasCode, oneLine } from '../../base';
import { maskSecrets, type Project } from '../../store';
import { reserveTokens } from './budget';
import { logExchange } from './log';

export interface AnalystOptions {
  dailyTokens: number;
  timeoutSeconds: number;
  signal?: AbortSignal;
}

/** Set aside for the answer until its real size is known. */
const REPLY_TOKENS = 1000;

/** Puts masking, the budget, the timeout, the checks and the log around a model. Make one for each piece of work. */
export function createAnalyst(project: Project, model: Model, options: AnalystOptions): Analyst {
  // After a timeout or a refused login, the other questions of the same work would each wait for the same failure.
  let outage: string | undefined;

  async function ask<T>(question: Question<T>): Promise<Answer<T>> {
    options.signal?.throwIfAborted();
    if (outage) return fallBack(outage);
    try {
      return await consult(question);
    } catch (error) {
      options.signal?.throwIfAborted();
      outage = causeOf(error);
      return fallBack(outage);
    }
  }

  async function consult<T>(question: Question<T>): Promise<Answer<T>> {
    const evidence = boundEvidence(question.evidence);
    const prompt = buildPrompt(question, evidence);
    const settle = await reserveTokens(project, estimateTokens(prompt) + REPLY_TOKENS, options.dailyTokens);
    if (!settle) return fallBack(`too little is left of today's budget of ${count(options.dailyTokens, 'token')}`);

    let tokens = 0;
    try {
      // Logged first, so that nothing is sent which the user cannot see afterwards.
      const conclude = await logExchange(project, { purpose: question.purpose, provider: model.name, prompt });
      try {
        const completion = await completeInTime(model, prompt, options);
        tokens = completion.tokens ?? estimateTokens(prompt + completion.text);
        const checked = checkReply(completion.text, question, evidence);
        await conclude({ tokens, reply: completion.text, outcome: checked.ok ? 'used' : `not used: ${checked.cause}` });
        return checked.ok ? checked : fallBack(checked.cause);
      } catch (error) {
        if (!hasCode(error, 'not_started')) tokens ||= estimateTokens(prompt);
        await conclude({ tokens, outcome: options.signal?.aborted ? 'cancelled' : `failed: ${causeOf(error)}` });
        throw error;
      }
    } finally {
      await settle(tokens);
    }
  }

  return { ask };
}

function causeOf(error: unknown): string {
  return clip(oneLine(maskSecrets(describeError(error))), 300).replace(/\.$/, '');
}

function fallBack(cause: string): Answer<never> {
  return { ok: false, note: `The analyst was not used: ${cause}.` };
}
