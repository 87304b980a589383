import { does, type Cases, type Kind } from './kind';

/** The run was aimed at nothing, which many programs count as a success. */
export const nothing: Kind = {
  name: 'nothing',
  fault: 'call',
  scope: 'repository',
  isPlain: true,
  patterns: [
    /^No (?:projects|packages|workspaces|tasks|tests|test files|examples) (?:found|matche[ds]|were found)\b|matched no packages|build constraints exclude all|^\W*(?:no tests ran|collected 0 items|Ran 0 tests|Executed 0 tests)/,
    [/\b0 passed; 0 failed; [1-9]\d* ignored/, 'ignored'],
  ],
  read: ({ call: { output = '' }, subject, failed, noun = '' }) =>
    // Some other part of the run did find tests.
    /\b[1-9]\d* (?:pass|fail)|^ok\s|Doc-tests/m.test(output) || (noun && failed)
      ? undefined
      : { key: `${subject}:${noun}` },
  problem: ({ who, noun, said }) =>
    noun
      ? `${does(who, 'passes', 'pass')} with 0 tests, since all are ignored`
      : `${does(who, 'runs')} nothing (${said})`,
};

export const cases: Cases = [['npx jest cart', 'No tests found, exiting with code 1', 'nothing:jest cart:']];
