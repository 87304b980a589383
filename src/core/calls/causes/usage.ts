import { inlineCode } from '../../base';
import { mentions, speakerOf } from '../blame';
import { isViewer } from '../programs';
import { purposeOf } from '../purpose';
import { isAboutSource } from './code';
import { NAME, QUOTED, namesOf, pattern, type Cases, type Kind } from './kind';

const NOUN = String.raw`(?<noun>sub-?command|command|option|flag|switch|argument|parameter|script|target|task|recipe|goal|phase|field|property|attribute|column|table|relation|skill|agent|tool|workspace|project|package|profile|service|label|scheme|feature)`;
const ABSENT = String.raw`(?:(?:was |is )?not (?:found|defined|recogni[sz]ed|supported|available)|does(?: not|n't) exist|is ambiguous|(?:was|has been) (?:replaced|removed|renamed)|is no longer (?:supported|available))`;
const UNKNOWN = String.raw`(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|no such|missing|bad|undefined|could(?: not|n't) find(?: an?)?|cannot query|does(?: not|n't) (?:have|contain))`;
/** Agents guess these one after another, and the lesson is to look them up, whichever was guessed. */
const SCHEMA = /^(?:field|property|attribute|column|table|relation)$/;

/** The program has no such option, subcommand, script, field or skill. */
export const usage: Kind = {
  name: 'usage',
  fault: 'call',
  scope: 'repository',
  isInWords: true,
  cue: new RegExp(`${NOUN}|choice|value|unknown|invalid|illegal|at most`, 'i'),
  patterns: [
    [/(?:illegal|invalid|unknown|unrecognized) option -- '?(?<name>\w)\b/i, 'letter'],
    pattern`\b${NOUN} (?:provided but )?${ABSENT}:? (?=[-"'])${NAME}`,
    [pattern`(?:parameter cannot be found that matches parameter name|found argument) ${QUOTED}`, 'option'],
    [pattern`invalid choice: ${QUOTED}`, 'subcommand'],
    [pattern`invalid value ${QUOTED} for`, 'value'],
    [/(?<![\w-])(?<name>--?[\w-]+): (?:unknown|invalid|illegal)\b/, 'option'],
    [/accepts at most \d+ arg/, 'operand'],
    pattern`\b${UNKNOWN} (?:\w+ ){0,2}?${NOUN}s?(?: type| named| matching)?\b[:\s]+${NAME}`,
    pattern`\b${NOUN}(?: type)?:? ${NAME} ${ABSENT}`,
    pattern`\b(?:no rule to make|don't know how to build|no) ${NOUN} (?:named )?${NAME}`,
    pattern`${QUOTED} is not an? (?:\w+ )?${NOUN}`,
    pattern`\b(?:none of|no) .{0,30} an? ${QUOTED} ${NOUN}`,
  ],
  read({ call, command, subject, line, name = '', noun = 'argument' }) {
    if (noun === 'operand') return { key: `${subject}:operand` };
    const bare = noun === 'letter' ? `-${name}` : name.replace(/=.*/, '');
    const inProse =
      !SCHEMA.test(noun) && command?.args.every((word) => /\s/.test(word) || !word.includes(bare.replace(/^-/, '')));
    const supplied = command
      ? mentions(command, bare) && !inProse
      : JSON.stringify([call.input, call.args]).includes(bare);
    // A name that the call did not supply comes from the project's own code or configuration.
    if (!supplied || isAboutSource(line)) return undefined;
    const dashed = /^(?:option|flag|switch|parameter)$/.test(noun) && !bare.startsWith('-');
    const typed =
      (dashed && command?.args.find((word) => word.replace(/^-+|=.*/g, '') === bare)?.split('=')[0]) || bare;
    const owner = command?.program ?? subject;
    // One operand too many is the same mistake whatever the operand.
    if (noun === 'argument' && /unexpected/i.test(line) && !typed.startsWith('-') && !subject.includes(typed))
      return { key: `${subject}:operand`, name: typed, noun: 'operand' };
    if (SCHEMA.test(noun)) return { key: `${subject}:schema`, name: typed };
    if (!typed.startsWith('-')) return { key: `${owner}:${typed}`, name: typed };
    // When another program answers, the command is an alias, and all its own options are one mistake.
    const speaker = speakerOf(line) ?? owner;
    return {
      key: speaker !== owner && isViewer(speaker) ? `${speaker}:alias` : `${subject}:${typed}`,
      name: typed,
      noun: 'option',
    };
  },
  problem(story) {
    const { subject, name, noun, cure } = story;
    const names = namesOf(story, 'or');
    if (/^(?:skill|agent)$/.test(subject)) return `${names} is not a known ${noun}`;
    const words = subject.split(' ');
    const owner = inlineCode(words.slice(0, words.indexOf(name, 1) >>> 0).join(' '));
    if (noun === 'operand')
      return `${owner} rejects a ${cure?.value === '--' ? 'bare' : 'second'} ${operandOf(subject)} as an unexpected argument`;
    if (noun === 'script' && subject.includes('<package>')) return `Workspace packages have no ${names} script`;
    if (noun === 'value') return `${owner} rejects the value ${names}`;
    return `${owner} has no ${names} ${/command/.test(noun) ? 'subcommand' : noun}`;
  },
  advice({ who, subject, noun, cure, names: [usual] }) {
    if (SCHEMA.test(noun) && (usual?.conversations ?? 0) > 1)
      return !cure && `Run ${who} without ${inlineCode(usual?.name ?? '')}`;
    if (SCHEMA.test(noun) && !/^(?:replace|variable|wrap|step)$/.test(cure?.kind ?? ''))
      return `Look up which ${noun.replace(/y$/, 'ie')}s exist before you use ${who}`;
    if (cure?.kind === 'single') return `Give ${who} one ${operandOf(subject)} at a time`;
    return noun === 'operand' && cure?.value === '--' && `Put the ${operandOf(subject)} after \`--\` in ${who}`;
  },
};

function operandOf(subject: string): string {
  return purposeOf(subject) === 'test' ? 'test filter' : 'operand';
}

export const cases: Cases = [
  ['ls -lZ', 'ls: invalid option -- Z', 'usage:ls:-Z'],
  ['npm run typecheck', 'npm error Missing script: "typecheck"', 'usage:npm:typecheck'],
  ['make lint', "make: *** No rule to make target 'lint'.  Stop.", 'usage:make:lint'],
  ['cargo test a b', "error: unexpected argument 'b' found", 'usage:cargo test:operand'],
  ['gh pr view 4 --json checks', 'Unknown JSON field: "checks"', 'usage:gh pr view:schema'],
];
