// The extension host loads this at activation, so nothing that it imports may load zod.
import { pathWithin, type Environment } from '../../base';

/** How to start again, later and from an agent's shell, the runtime that is running now. */
export interface Runtime {
  /** Tried first. Absent when the path will not last. */
  path?: string;
  /** A slow way in through the editor's package, for when there is no `node` either. */
  packaged?: string[];
}

export function lastingRuntime(execPath: string, { APPIMAGE, APPDIR, FLATPAK_ID }: Environment): Runtime {
  // It is mounted under a new name in the temporary folder at each start, and anyone may take a name that is free.
  if (APPIMAGE && APPDIR && pathWithin(APPDIR, execPath) !== undefined) return { packaged: [APPIMAGE] };
  // The path exists only inside the sandbox.
  if (FLATPAK_ID && execPath.startsWith('/app/')) {
    const packaged = ['flatpak', 'run', '--env=ELECTRON_RUN_AS_NODE=1', `--command=${execPath}`, FLATPAK_ID];
    return { path: execPath, packaged };
  }
  // A snap's folder is named after its revision, and goes after an update.
  return { path: execPath.replace(/^(\/snap\/[^/]+)\/x?\d+\//, '$1/current/') };
}
