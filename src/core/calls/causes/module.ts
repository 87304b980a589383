import { NAME, namesOf, pattern, type Cases, type Kind } from './kind';

/** A module or package cannot be imported. */
export const missingModule: Kind = {
  name: 'module',
  fault: 'unclear',
  scope: 'repository',
  patterns: [
    pattern`(?:no module named|cannot find (?:module(?: providing package)?|package)|cannot load such file --|could not find gem|failed to resolve (?:import|entry for package)|(?:can't|could not) resolve(?= ['"])) ${NAME}`,
    [/externally-managed-environment/, 'managed'],
  ],
  read: ({ name = '' }) => ({ key: name.startsWith('.') ? name : name.replace(/\..*/, '') }),
  problem: (story) =>
    story.noun === 'managed'
      ? 'The system Python refuses to install packages'
      : `${story.who} cannot find the module ${namesOf(story, 'or')}`,
  advice: ({ noun, cure }) => noun === 'managed' && !cure && 'Install packages into a virtual environment',
};

export const cases: Cases = [
  ['pip install a', 'error: externally-managed-environment', 'module:'],
  ['python a.py', "ModuleNotFoundError: No module named 'yaml.a'", 'module:yaml'],
];
