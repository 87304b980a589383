import type { Forge } from '../shell/forge';

export function registerUpkeep(forge: Forge): void {
  forge.log.trace('upkeep');
}
