import type { Forge } from '../shell/forge';

export function registerProposals(forge: Forge): void {
  forge.log.trace('proposals');
}
