import type { Forge } from '../shell/forge';

export function registerSkills(forge: Forge): void {
  forge.log.trace('skills');
}
