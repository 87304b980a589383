import type { Forge } from '../shell/forge';

export function registerHints(forge: Forge): void {
  forge.log.trace('hints');
}
