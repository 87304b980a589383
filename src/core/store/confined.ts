import { lstatSync } from 'node:fs';
import { posix } from 'node:path';
import { describeCause, errorCode, ifPresent } from '../base';
import { Store } from './store';

export const LINK_REASON = 'it is a link, which Forge does not follow';

/** A store for taking things out. It changes nothing behind a link, and goes on past a file that it may not change. */
export class ConfinedStore extends Store {
  /** Why each change was not made, by the name of the file or of the link above it. */
  readonly refused = new Map<string, string>();

  /** `exempt` names the files that are written wherever they are, as locks are. */
  constructor(
    root: string,
    private readonly exempt: readonly string[],
  ) {
    super(root);
  }

  protected override write(name: string, change: (path: string) => void): void {
    try {
      const link = name.startsWith('locks/') || this.exempt.includes(name) ? undefined : this.linkAbove(name);
      if (link) this.refused.set(link, LINK_REASON);
      else super.write(name, change);
    } catch (error) {
      const cause = (error instanceof Error && error.cause) || error;
      if (!['EACCES', 'EPERM', 'EBUSY'].includes(errorCode(cause) ?? '')) throw error;
      this.refused.set(name, `it could not be changed: ${describeCause(cause)}`);
    }
  }

  private linkAbove(name: string): string | undefined {
    if (name === '.') return undefined;
    const isLink = (): boolean => ifPresent(() => lstatSync(this.path(name)).isSymbolicLink()) ?? false;
    return this.linkAbove(posix.dirname(name)) ?? (isLink() ? name : undefined);
  }
}
