import { directoryOf } from '../call';
import { isInProject } from '../paths';
import { does, type Cases, type Kind } from './kind';

/** The project's main branch takes no direct commits or pushes. */
export const protectedBranch: Kind = {
  name: 'protected',
  fault: 'setup',
  scope: 'repository',
  isFact: true,
  patterns: [/protected branch|don't commit to branch\.+Failed|changes must be made through a pull request/i],
  read: ({ call, command, failed, root }) =>
    failed && command && !command.args.includes('-C') && isInProject(directoryOf(call, command, root))
      ? { key: '' }
      : undefined,
  problem: ({ who }) => `${does(who, 'is', 'are')} refused on the protected branch`,
  advice: () => 'Work on a new branch and open a pull request',
};

export const cases: Cases = [
  ['git push', 'remote: error: Protected branch update failed for refs/heads/main.', 'protected:'],
];
