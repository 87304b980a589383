// Imported before everything else, so that the activation time in the log includes loading Forge's modules.

/** Milliseconds on the clock, and on the processor for this thread alone. The latter is NaN in editors before Node 22.19. */
export function readClocks(): { elapsed: number; working: number } {
  const usage = (process as { threadCpuUsage?(): NodeJS.CpuUsage }).threadCpuUsage?.();
  return { elapsed: performance.now(), working: usage ? (usage.user + usage.system) / 1000 : NaN };
}

export const LOADING_STARTED = readClocks();
