// Options for tests that some systems cannot run. Each skip gives its reason.
import { existsSync, lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch';

export const IS_WINDOWS = process.platform === 'win32';
export const CAN_LINK = !IS_WINDOWS || makesLinks();
export const IGNORES_CASE = existsSync(scratchFolder().toUpperCase());

export const NEEDS_LINKS = { skip: !CAN_LINK && 'Windows makes symbolic links only in Developer Mode' };
export const NEEDS_MODES = { skip: IS_WINDOWS && 'Windows has no permission bits' };
export const NEEDS_SH = { skip: IS_WINDOWS && 'Windows has no sh, and cannot start a script as a program' };

function makesLinks() {
  const link = join(scratchFolder(), 'link');
  try {
    symlinkSync('target', link);
    // Wine reports success and makes nothing.
    return lstatSync(link).isSymbolicLink();
  } catch {
    return false;
  }
}
