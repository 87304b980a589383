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
    [/\[no test(?:s to run| files)\]/, 'none'],
  ],
  read({ call: { output = '' }, command, subject, failed, lines, noun }) {
    // Some other part of the run did find tests.
    if (/\b[1-9]\d* (?:pass|fail)|^ok\s(?![^\n]*no tests)|Doc-tests/m.test(output) || (noun && failed))
      return undefined;
    if (noun === 'none' && lines.some((line) => !/\[no test|no tests to run|^PASS$/.test(line))) return undefined;
    const isPassedOn =
      command?.program === 'pnpm' && command.args[command.args.indexOf('--') + 1 || -1]?.startsWith('-');
    return isPassedOn ? { key: 'dashes', noun: 'dashes' } : { key: `${subject}:${noun ?? ''}` };
  },
  problem({ who, noun, said }) {
    if (noun === 'dashes') return `pnpm passes a literal \`--\` on, and the run ends with ${said}`;
    return noun === 'ignored'
      ? `${does(who, 'passes', 'pass')} with 0 tests, since all are ignored`
      : `${does(who, 'runs')} nothing (${said})`;
  },
  advice: ({ who, noun }) => noun === 'dashes' && `Give ${who} its options without a \`--\` before them`,
};

export const cases: Cases = [
  ['pnpm test -- --bail', 'No tests found, exiting with code 0', 'nothing:dashes'],
  ['npx jest cart', 'No tests found, exiting with code 1', 'nothing:jest cart:'],
];
