import type { Forge } from '../shell/forge';
import { registerLandmineLens } from './lens';
import { ReaddedDiagnostics } from './readded';

export function registerHints(forge: Forge): void {
  registerLandmineLens(forge);
  forge.own(new ReaddedDiagnostics(forge));
}
