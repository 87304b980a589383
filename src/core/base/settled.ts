import { ForgeError, describeError, type ErrorCode } from './errors';

/** Errors lose their class between threads, so they travel as values. */
export type Settled<T> = { ok: true; value: T } | { ok: false; code: ErrorCode; message: string; stack?: string };

export async function settle<T>(work: () => T | Promise<T>): Promise<Settled<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    if (error instanceof ForgeError) return { ok: false, code: error.code, message: error.message };
    const { name, stack } = error instanceof Error ? error : new Error();
    return { ok: false, code: name === 'AbortError' ? 'cancelled' : 'failed', message: describeError(error), stack };
  }
}

export function unwrap<T>(settled: Settled<T>): T {
  if (settled.ok) return settled.value;
  throw new ForgeError(settled.code, settled.message, { cause: settled.stack });
}
