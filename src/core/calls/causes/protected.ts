import { directoryOf } from '../call';
import { isInProject } from '../paths';
import { does, type Cases, type Kind } from './kind';

/** The project's main branch takes no direct commits or pushes. */
export const protectedBranch: Kind = {
  name: 'protected',
  fault: 'setup',
  scope: 'repository',
  isFact: true,
  isPlain: true,
  patterns: [
    /protected branch|not allowed to commit to branch|don't commit to branch\.+Failed|changes must be made through a pull request/i,
  ],
  read({ call, command, root }) {
    // The same words come with a push that an administrator got through, or that went to another repository.
    if (!command || /bypass/i.test(call.output ?? '') || command.args.includes('-C')) return undefined;
    return isInProject(directoryOf(call, command, root)) ? { key: '' } : undefined;
  },
  problem: ({ who }) => `${does(who, 'fails')} on the default branch, which is protected`,
  advice: () => 'Create a new branch before you start, and open a pull request from it',
};

export const cases: Cases = [
  ['git push', 'remote: error: Protected branch update failed for refs/heads/main.', 'protected:'],
];
