import { does, type Cases, type Kind } from './kind';

/** Tests cover less than the project demands. */
export const coverage: Kind = {
  name: 'coverage',
  fault: 'source',
  scope: 'repository',
  patterns: [
    /\bcoverage\b.{0,60}\b(?:not (?:met|reached)|does not meet|below|less than|under the)\b|coverage (?:check )?fail/i,
  ],
  read: () => ({ key: '' }),
  problem: ({ who }) => `${does(who, 'fails')} below the coverage threshold`,
  advice: ({ cure }) => !cure && 'Add tests for the lines and branches that you add',
};

export const cases: Cases = [['pytest', 'ERROR: Coverage failure: total of 20 is less than 85', 'coverage:']];
