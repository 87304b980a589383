import { count } from '../base';
import type { Completion, Model } from './analyst';

/** A longer delay overflows Node's timers, which then fire at once. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export async function completeInTime(
  model: Model,
  prompt: string,
  options: { timeoutSeconds: number; signal?: AbortSignal },
): Promise<Completion> {
  options.signal?.throwIfAborted();
  const stop = new AbortController();
  const cancel = (): void => stop.abort(options.signal?.reason);
  const expire = (): void => stop.abort(new Error(`no answer came within ${count(options.timeoutSeconds, 'second')}`));
  const timer = setTimeout(expire, Math.min(options.timeoutSeconds * 1000, LONGEST_DELAY_MS));
  options.signal?.addEventListener('abort', cancel);
  try {
    // The race ends the wait even when a provider ignores the signal.
    const stopped = new Promise<never>((_, reject) =>
      stop.signal.addEventListener('abort', () => reject(stop.signal.reason)),
    );
    return await Promise.race([stopped, model.complete(prompt, stop.signal)]);
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener('abort', cancel);
  }
}
