import type { Forge } from '../shell/forge';

export function registerReflect(forge: Forge): void {
  forge.log.trace('reflect');
}
