import type { Forge } from '../shell/forge';

export function registerAgents(forge: Forge): void {
  forge.log.trace('agents');
}
