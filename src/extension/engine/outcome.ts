import { ForgeError, describeError, errorCode } from '../../core/store/errors';
import type { Outcome } from './messages';

export const CANCELLED = 'cancelled';

/** Errors lose their class between threads, so they travel as values. */
export async function toOutcome<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    const cancelled = error instanceof Error && error.name === 'AbortError';
    const stack = error instanceof Error && !(error instanceof ForgeError) ? error.stack : undefined;
    return {
      ok: false,
      code: cancelled ? CANCELLED : (errorCode(error) ?? 'failed'),
      message: describeError(error),
      stack,
    };
  }
}

export function fromOutcome<T>(outcome: Outcome<T>): T {
  if (outcome.ok) return outcome.value;
  throw new ForgeError(outcome.code, outcome.message, { cause: outcome.stack });
}
