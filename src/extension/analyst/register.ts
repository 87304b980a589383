import type { Forge } from '../shell/forge';

export function registerAnalyst(forge: Forge): void {
  forge.log.trace('analyst');
}
