// Whether a landmine deserves a line in files that agents always load. One that does not is still told when it applies.
import { inlineCode, remember, sharedCount, terms } from '../../base';
import { conversationsIn, kindOf, typicalOf, type Change, type Occurrence } from './failure';
import type { Accepted, History } from './judge';

/** The conversations, or their share of a short history, from which a mistake that costs one call adds up. */
const [FREQUENT, FREQUENT_SHARE] = [6, 0.1];

export function whyUnproposed(accepted: Accepted, fix: string, history: History): string | undefined {
  const { group, cure: { change } = {} } = accepted;
  const { instructions, sizeOf, names } = history.checkout;
  if (saysAlready(instructions, group, change, fix)) return 'The instruction files say so already.';
  if (isSlight(accepted, history)) return 'The error explains itself, and costs too little for a line of its own.';
  const isPath = kindOf(group).name === 'path' && /^(?:replace|move)$/.test(change?.kind ?? '');
  const [top = ''] = change?.value.split('/') ?? [];
  return isPath && names('') && sizeOf(top) === 'missing'
    ? `${inlineCode(top)} is not in the checkout, so others may not have it.`
    : undefined;
}

function saysAlready(
  instructions: string,
  group: readonly Occurrence[],
  change: Change | undefined,
  fix: string,
): boolean {
  const plain = (text: string): string => text.replaceAll('=', ' ');
  const typed = plain(change?.text ?? change?.value ?? '');
  if (kindOf(group).name === 'coverage') return /\bcoverage\b/i.test(instructions);
  if (change?.kind === 'environment' && /env/.test(typed)) return /venv|virtual ?env/i.test(instructions);
  // An option with its value is particular enough by itself.
  if (change?.kind === 'add' && /^-\S+ \w/.test(typed) && plain(instructions).includes(typed)) return true;
  // A line that gives a command must also say when, which a mere list of commands does not.
  const given = terms(`run pass ${typed}`);
  const wanted = new Set([...terms(fix)].filter((term) => !given.has(term)));
  const says = (text: string): boolean =>
    plain(text).includes(typed) && sharedCount(wanted, termsOfLine(text)) >= (typed ? 0.3 : 0.8) * wanted.size;
  return instructions.split(typed ? '\n' : /\n(?=\s*(?:\n|[-*] ))/).some(says);
}

const termsOfLine = remember(terms);

/** A wrong name or a linter's finding says at once what to do, and a hook that rewrites files has already done it. */
function isSlight({ group, habits }: Accepted, { conversations }: History): boolean {
  const { kind, noun } = typicalOf(group);
  const isRare = conversationsIn(habits?.length ? habits : group) < Math.min(FREQUENT, FREQUENT_SHARE * conversations);
  return (
    noun === 'folder' || noun === 'rewritten' || (isRare && (/^(?:path|usage)$/.test(kind) || Boolean(habits?.length)))
  );
}
