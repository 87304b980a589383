import type { Forge } from '../shell/forge';

export function registerHistory(forge: Forge): void {
  forge.log.trace('history');
}
