/** Imported before everything else, so that the activation time in the log includes loading Forge's modules. */
export const LOADING_STARTED = performance.now();
