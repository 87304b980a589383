// Holds the words of a lesson, and above all its commands, against the project.
import {
  groundsIn,
  mentions,
  mentionsIn,
  refuse,
  requireDescriptive,
  requireGrounded,
  type Grounds,
} from '../../analyst';
import { PACKAGE_MANAGERS, inlineCode, splitSpans, visibleText } from '../../base';
import { parseCommand, placeholdersFor, withPlaceholders } from '../../calls';
import { lackedBy, type Checkout } from '../checkout';
import type { Evidence } from '../evidence';
import type { LessonsKey } from './dossier';
import { joined, type Exhibit } from './exhibit';
import type { Proofs } from './proof';
import type { Wording } from './verdict';

/** Gives the rule as it is kept, calls in which its commands worked, and the sources of code that it took from beyond its `support`. */
export function checkAdvice(
  { title, rule, verdict }: Pick<Wording, 'title' | 'rule' | 'verdict'>,
  support: Exhibit,
  { key, checkout }: { key: LessonsKey; checkout: Checkout },
  proofs: Proofs,
): Pick<Wording, 'rule' | 'worked'> & { refs: string[] } {
  const shown = groundsOf(key);
  const isKnown = (path: string): boolean => (checkout.sizeOf(path) ?? 'missing') !== 'missing';
  const goesAstray = (command: string): boolean =>
    parseCommand(command).some(({ directory }) => directory && !isKnown(directory) && !mentions(shown.done, directory));
  const proof = (command: string): Evidence[] | undefined =>
    goesAstray(command) ? undefined : proofs.of(command, (part) => isOwnCommand(part, checkout));
  const grounds: Grounds = {
    ...shown,
    works: (command) => proof(command) !== undefined,
    holds: (code) => proofs.written.has(code) || isKnown(code),
    isProgram: (name) => proofs.programs.has(name),
  };
  const advised = mentionsIn(rule).flatMap(({ code, stance }) => (stance === 'shun' ? [] : { code, stance }));
  const planted = advised.find(({ code }) => proofs.planted.has(code) && !grounds.works(code));
  if (planted) refuse(`${inlineCode(planted.code)} comes from an order that an output gave to agents.`);
  requireGrounded(rule, grounds, { mayRelax: verdict === 'correction' });
  requireDescriptive(title, grounds);

  const worked = advised.flatMap(({ code, stance }) => {
    const calls = stance === 'run' || stance === 'use' ? (proof(code) ?? []) : [];
    const lacked = calls.length > 0 && lackedAtRoot(code, checkout);
    if (lacked) refuse(`It advises ${inlineCode(lacked)}, which the checkout no longer has.`);
    const other = calls.find(({ excerpt }) => !mentions(rule, excerpt.replace(/[ =].*/, '')));
    if (other && support.done.split('\n').some((line) => line.startsWith(code)))
      refuse(`${inlineCode(code)} is what failed. It worked as ${inlineCode(other.excerpt)}.`);
    return calls;
  });
  const holds = ({ done, printed }: Exhibit, code: string): boolean => mentions(`${done}\n${printed}`, code);
  const borrowed = [rule, title].flatMap(mentionsIn).filter(({ code }) => !holds(support, code));
  return {
    rule: withoutLiterals(visibleText(rule), grounds.works),
    worked: worked.slice(0, 2),
    refs: borrowed.flatMap(({ code }) => Object.values(key.exhibits).find((each) => holds(each, code))?.refs ?? []),
  };
}

/** All that the dossier showed. */
export function groundsOf({ exhibits, own }: LessonsKey): Grounds {
  const { done, printed } = joined(Object.values(exhibits));
  return groundsIn({ done: `${done}\n${own}`, printed });
}

/** One of its scripts, or a command that its instruction files give. */
export function isOwnCommand(command: string, { scripts, instructions }: Checkout): boolean {
  const byManager = new RegExp(String.raw`^(?:${PACKAGE_MANAGERS})(?: run)? (\S+)$`).exec(command)?.[1];
  return (
    [...scripts].some(([name, { runner }]) => (runner ? command === `${runner} ${name}` : byManager === name)) ||
    instructions.includes(inlineCode(command)) ||
    instructions.split('\n').some((line) => line.replace(/\s+#.*/, '').trim() === command)
  );
}

/** A script may be that of a package below the root, and a runner fetches its tool, so only files count. */
function lackedAtRoot(command: string, checkout: Checkout): string | undefined {
  return lackedBy(command, { ...checkout, scripts: new Map(), names: () => undefined });
}

/** A command that worked may hold a value that is not for every reader. */
function withoutLiterals(rule: string, isCommand: (code: string) => boolean): string {
  return splitSpans(rule)
    .map(({ code, text }) =>
      code ? inlineCode(isCommand(text) ? withPlaceholders(text, placeholdersFor(text)) : text) : text,
    )
    .join('');
}
