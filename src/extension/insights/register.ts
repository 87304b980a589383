import type { Forge } from '../shell/forge';

export function registerInsights(forge: Forge): void {
  forge.log.trace('insights');
}
