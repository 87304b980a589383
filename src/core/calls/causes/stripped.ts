import type { Cases, Kind } from './kind';

/** A hook that repairs files after each edit removed an import that was not yet used. Only the agent's next words show it. */
export const stripped: Kind = {
  name: 'stripped',
  fault: 'source',
  scope: 'repository',
  isFact: true,
  patterns: [],
  told: [
    /not defined|undefined|cannot find name/i,
    /(?:hook|formatter|lint\w*|ruff|goimports|auto-?fix)\b[^.]{0,40}\b(?:strip|remov|dropp)\w*[^.]{0,40}import/i,
  ],
  read: () => ({ key: '' }),
  problem: () => 'A hook strips imports that are not yet used (“is not defined”)',
  advice: ({ cure }) => !cure && 'Add an import in the same edit as its first use',
};

export const cases: Cases = [
  ['pytest', "NameError: name 'Path' is not defined", 'stripped:', 'The formatter removed my import.'],
];
