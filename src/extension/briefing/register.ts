import type { Forge } from '../shell/forge';

export function registerBriefing(forge: Forge): void {
  forge.log.trace('briefing');
}
