// The contradictions that words alone show. A model finds those of meaning, through the `instructions` dossier.
import { distinct, indexBy, inlineCode, plainText, rememberFor, terms } from '../../base';
import { statementsOf, sentencesOf, wordsIn, type Passage } from '../instructions/passages';
import type { Survey, Surveyed } from '../instructions/survey';
import { comparable, pairsOfKin } from './duplicates';
import { describeSpot, findingAt, spotAt, type AuditFinding } from './finding';
import { ordersIn, type Order } from './stances';
import { areApart } from './subjects';

interface Clash {
  first: Passage;
  second: Passage;
  /** What the first says instead. */
  says: string;
}

/** Of each set, a project has one. */
const RIVALS = [
  /^(?:npm|pnpm|yarn|bun)$/,
  /^(?:pip|uv|poetry|pdm|conda)$/,
  /^(?:tabs?|spaces?)$/,
  /^(?:single|double)$/,
  /^(?:camelcase|snakecase|pascalcase|kebab-case)$/,
  /^(?:jest|vitest|mocha)$/,
  /^(?:pytest|unittest)$/,
  /^(?:main|master|develop)$/,
  /^v?\d[\dx.]*[%+]?$/,
];
const EMPHASIS = /\b(?:always|never|must|should|avoid|please|ever)\b/gi;

export function findContradictions(survey: Survey): AuditFinding[] {
  const alone = survey.files.filter(({ isStanding }) => isStanding).map((file): [Surveyed, Surveyed] => [file, file]);
  return [...alone, ...pairsOfKin(survey)].flatMap(([one, other]) => {
    const clashes = [...opposed(one, other), ...rivalling(one, other)].filter(
      ({ first, second }) => (one !== other || first.line < second.line) && !areApart(first, second),
    );
    return distinct(clashes, ({ second }) => String(second.line)).map(({ first, second, says }) => {
      const spot = spotAt(one, first.line);
      const message = `This contradicts ${describeSpot(spot, other.path)}, which ${says}.`;
      return findingAt(spotAt(other, second.line), 'contradiction', message, { other: spot, about: spot.text });
    });
  });
}

/** One order forbids what the other demands, in the same words or by naming the same thing. */
function opposed(one: Surveyed, other: Surveyed): Clash[] {
  const known = indexBy(ordersIn(one), (order) => claimsOf(order).map(({ key }) => key));
  return ordersIn(other).flatMap((order) =>
    claimsOf(order).flatMap(({ key, what }) => {
      const opposite = (key.startsWith('+') ? '-' : '+') + key.slice(1);
      const says = what
        ? `${key.startsWith('+') ? 'forbids' : 'says to use'} ${inlineCode(what)}`
        : 'says the opposite';
      return (known.get(opposite) ?? []).map(({ passage }) => ({ first: passage, second: order.passage, says }));
    }),
  );
}

function claimsOf({ sentence, forbids, isConditional, wanted, shunned }: Order): { key: string; what?: string }[] {
  const stems = [...terms(sentence.replace(EMPHASIS, ''))];
  // These are too common to be terms, and decide what a sentence says.
  const turns =
    sentence
      .replace(/^(?:(?:you|we) )?\S+(?: not)?/i, '')
      .toLowerCase()
      .match(/\b(?:not|instead|rather|over|but|with|without|only|before|after|never|to|from)\b/g) ?? [];
  const whole =
    stems.length > 0 && !/:\W*$/.test(sentence)
      ? [{ key: `${forbids ? '-' : '+'}${[...stems, ...turns].join(' ')}` }]
      : [];
  // "Use tabs, not spaces" needs no backticks.
  const [, chosen = '', spurned = ''] =
    /^(?:always )?(?:use|prefer) ([\w-]+),? \(?(?:not|never|instead of|rather than|over) ([\w-]+)\W*$/i.exec(
      wordsIn(sentence),
    ) ?? [];
  const [, verb, only = ''] = /^(always |never |do not |don['’]t )?use ([\w-]+)\W*$/i.exec(sentence) ?? [];
  const named = (sign: string, names: string[]): { key: string; what: string }[] =>
    names.filter(Boolean).map((what) => ({ key: `${sign}=${what.toLowerCase()}`, what }));
  return [
    ...whole,
    ...named('+', [...wanted, chosen, verb && forbids ? '' : only]),
    ...named('-', [...(isConditional ? [] : shunned), spurned, verb && forbids ? only : '']),
  ];
}

/** Two sentences that differ in one word, where both words cannot hold. */
function rivalling(one: Surveyed, other: Surveyed): Clash[] {
  const known = indexBy(framesIn(one), ({ frame }) => [frame]);
  return framesIn(other).flatMap(({ frame, word, passage, isOrder }) => {
    const same = known.get(frame) ?? [];
    // A list of versions or of ports has many such lines, all true.
    if (same.length > (one === other ? 2 : 1) || (one === other && !isOrder)) return [];
    if (one !== other && framesIn(other).filter((each) => each.frame === frame).length > 1) return [];
    return same
      .filter((each) => each.word.replace(/s$/, '') !== word.replace(/s$/, ''))
      .filter((each) => isOrder || each.passage.headings.at(-1) === passage.headings.at(-1))
      .map((each) => ({
        first: each.passage,
        second: passage,
        says: `has ${inlineCode(each.word)} where this has ${inlineCode(word)}`,
      }));
  });
}

const framesIn = rememberFor(
  (file: Surveyed): { frame: string; word: string; passage: Passage; isOrder: boolean }[] => {
    const orders = new Set(ordersIn(file).flatMap(({ passage, forbids }) => (forbids ? [] : passage)));
    const bans = new Set(ordersIn(file).flatMap(({ passage, forbids }) => (forbids ? passage : [])));
    return statementsOf(file).flatMap((passage) =>
      sentencesOf(bans.has(passage) ? '' : passage.text).flatMap((sentence) => {
        const words = comparable(plainText(sentence.replace(EMPHASIS, ''))).split(' ');
        return words.flatMap((word, index) => {
          const set = RIVALS.findIndex((rivals) => rivals.test(word));
          const frame = words.with(index, `<${set}>`).join(' ');
          return set < 0 || words.length < 3 || /^(?:step|phase)$/.test(words[index - 1] ?? '')
            ? []
            : { frame, word, passage, isOrder: orders.has(passage) };
        });
      }),
    );
  },
);
