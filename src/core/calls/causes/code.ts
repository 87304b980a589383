import { PATH } from '../paths';
import { reasonIn, signatureOf, templateOf } from '../template';
import { does, type Cases, type Kind } from './kind';

const IN_SOURCE =
  /^(?:-+ FAIL:|FAIL(?:ED)?\s(?!\S+\s+(?:[\d.]+m?s|\[\w+ failed\])$)|FAIL: \w+ \(|\(fail\)|[✗✕●]|not ok\b)\s*\S{3}|\S\.\w{1,5}(?::\d+:\d+|\(\d+,\d+\)|:\[\d+,\d+\]|:\d+: error):?\s(?!warn)|_test\.go:\d+:|^error(?:\[\w+\]| [A-Z]+\d+)|^(?:assert\b|(?:Assertion|Type|Name|Attribute|Reference|Index|Value|Key|NoMethod)Error\b)|^(?:error: )?expect\(|^Error:\s+(?:Not equal|Should|Received|Expected)|panicked at|^panic:|^rspec \S+:\d+/;

/** What every unfinished change makes a compiler or a test say. */
const MID_EDIT =
  /undefined|not defined|undeclared|cannot find|not found|no (?:method|field|variant|attribute|member|such)|does not exist|unresolved (?:import|name)|unused|(?:never|not) (?:used|read)|mismatch|incompatible|not assignable|cannot (?:use|be assigned|convert)|(?:missing|too (?:many|few)|not enough|takes \d+|expected \d+) (?:\w+ )?(?:argument|field|propert)|is missing|not satisfied|not implement|possibly|implicitly|syntax|redeclared|assert|expect\(|panicked/i;

/** A compiler's or a test runner's report on the source. */
export const code: Kind = {
  name: 'code',
  fault: 'source',
  scope: 'repository',
  patterns: [IN_SOURCE],
  read({ line, noun, subject }) {
    if (noun === 'run') return { key: `run:${subject}` };
    // The names in an everyday error are what makes it the same one. Those in a numbered error are its particulars.
    const name = isEveryday(line) ? undefined : /error[[ ]([A-Z]+\d+)/.exec(line)?.[1];
    return { key: name ? `${name} ${templateOf(reasonIn(line))}` : signatureOf(reasonIn(line)), name };
  },
  problem: ({ who, name, noun, said }) =>
    `${does(who, 'fails')} with ${noun === 'run' ? 'errors in the code' : `${name && `${name}, `}${said}`}`,
};

export function isEveryday(line: string): boolean {
  return MID_EDIT.test(line.replace(PATH, ''));
}

export function isAboutSource(line: string): boolean {
  return IN_SOURCE.test(line);
}

export const cases: Cases = [
  ['cargo build', 'error[E0499]: cannot borrow `cart` as mutable twice', 'code:E0499 cannot borrow # as mutable twice'],
];
