import { compareText, day, groupBy, indexBy, sum, tally, unique } from '../../base';
import { countConversations, type Occasion } from '../recurrence';
import type { Statement } from './clues';
import { isCraft, isRoutine } from './subject';

export type Said = Statement & Occasion;

/** Statements from several conversations that share a distinctive term or pair of terms, or one that was to last. */
export interface Group {
  key: string;
  members: Said[];
  /** The wording with most of what the others say too, and least beside it. */
  typical: Said;
  /** The members that say the same as the typical one, and are not only on its subject. */
  alike: Said[];
  merit: number;
}

/** Two terms are a phrase when they stand no further apart than this. */
const NEAR = 3;
/** Among few statements every term looks rare, so they are counted as if among this many more. */
const UNSEEN = 50;
/** The share of a statement, by the rarity of its terms, that another must repeat to say the same. */
const ALIKE = 0.6;
/** What a group needs of the share of words that its members have in common, and of their signs of a preference. */
const COHESION = 0.5;
const LEAST_SHARE = 0.1;

/** A word in more remarks than this is too common to be their subject. */
const MOST_ON_A_WORD = 12;

/** The merit of a rule that was given once, for each unit of its weight. */
const ONCE = 0.8;

/** Each statement is in one group at most. The best group comes first, and has the first pick. */
export function groupWishes(statements: readonly Said[]): Group[] {
  const all = withComplaintsSigned(statements);
  const uses = new Map(tally(all.flatMap(({ terms }) => terms)));
  const rarities = new Map(
    [...uses].map(([term, used]) => [term, Math.log(1 + (all.length + UNSEEN) / used) / (isRoutine(term) ? 2 : 1)]),
  );
  const rarity = (term: string): number => rarities.get(term) ?? 0;
  const byKey = indexBy(all, ({ terms }) => keysOf(terms));
  const offers = [...byKey].flatMap(([key, members]) => groupOf(key, members, rarity) ?? []);
  const taken = new Set<Said>();
  const groups: Group[] = [];
  for (const { key, members, typical } of offers.sort(bestFirst)) {
    const free = members.filter((said) => !taken.has(said));
    // What a better group left of this one is the same subject again, or chance.
    if (free.length * 2 < members.length) continue;
    // "Update the changelog" lacks half of the key of "commit and update the changelog", and is the same wish.
    const briefer = key
      .split(' ')
      .flatMap((term) => byKey.get(term) ?? [])
      .filter(
        (said) => !taken.has(said) && said.terms.every((term) => isRoutine(term) || typical.terms.includes(term)),
      );
    const group = groupOf(key, unique([...free, ...briefer]), rarity);
    group?.members.forEach((said) => taken.add(said));
    if (group) groups.push(group);
  }
  const lasting = all.filter(
    (said) =>
      !taken.has(said) &&
      said.standing &&
      (said.form === 'instruction' || (said.form === 'remark' && (said.corrects || said.terms.some(isCraft)))),
  );
  for (const [key, members] of groupBy(lasting, ({ terms }) => terms.toSorted().join(' '))) {
    for (const typical of members.slice(-1))
      groups.push({ key, members, typical, alike: members, merit: typical.weight * ONCE });
  }
  const isLasting = new Set(lasting);
  return [...groups, ...bySubject(all.filter((said) => !taken.has(said) && !isLasting.has(said)))].sort(bestFirst);
}

/** "Did you amend again?" wants no amending, where others forbid it and nobody orders it. */
function withComplaintsSigned(all: readonly Said[]): Said[] {
  const ordered = new Set(all.flatMap(({ form, terms }) => (form === 'instruction' ? terms : [])));
  const signed = (term: string): string =>
    !ordered.has(term) && ordered.has(`-${term.slice(1)}`) ? `-${term.slice(1)}` : term;
  return all.map((said) =>
    said.corrects && said.form !== 'instruction' ? { ...said, terms: unique(said.terms.map(signed)) } : said,
  );
}

/** Remarks on the agent's work that keep coming back to one word, however else they are put. */
function bySubject(left: readonly Said[]): Group[] {
  const subjects = indexBy(left, ({ terms }) =>
    unique(terms.filter((term) => !isRoutine(term)).map((term) => term.slice(1))),
  );
  const taken = new Set<Said>();
  return [...subjects].flatMap(([key, all]) => {
    const members = all.filter((said) => !said.opening && !taken.has(said));
    const fitness = ({ form, weight }: Said): number => weight / (form === 'question' ? 4 : 1);
    const [typical] = members.toSorted((one, other) => fitness(other) - fitness(one));
    // A word that also names tasks is the product's.
    if (!typical || countConversations(members) < 3 || members.length < all.length || all.length > MOST_ON_A_WORD)
      return [];
    if (members.filter(({ corrects }) => corrects).length * 4 < members.length) return [];
    members.forEach((said) => taken.add(said));
    return [{ key, members, typical, alike: [typical], merit: 0.1 }];
  });
}

function keysOf(terms: readonly string[]): string[] {
  return terms
    .flatMap((term, index) => [
      [term],
      ...terms.slice(index + 1, index + 1 + NEAR).map((other) => [term, other].sort()),
    ])
    .filter((key) => !key.every(isRoutine))
    .map((key) => key.join(' '));
}

/**
 * A product's nouns recur too, but in sentences that have little else in common and no sign of a wish. So a group's
 * merit grows with how much its members share and weigh, and only slowly with their number.
 */
function groupOf(key: string, members: Said[], rarity: (term: string) => number): Group | undefined {
  if (members.length < 2) return undefined;
  const conversations = [...groupBy(members, ({ conversation }) => conversation.id).values()];
  // One request sent to two agents at once has not recurred.
  const times = Math.min(conversations.length, unique(members.map(({ at, words }) => day(at) + words)).length);
  const signed = members.some(({ pointed, standing, method }) => pointed || standing || method);
  // With no sign of a preference, what is said twice or only to begin with is a task that took several conversations.
  if (times < (signed ? 2 : 3) || (!signed && members.every(({ opening }) => opening))) return undefined;
  const users = new Map(tally(conversations.flatMap((own) => unique(own.flatMap(({ terms }) => terms)))));
  const size = (terms: string[]): number => sum(terms.map(rarity));
  const rated = members.map((said) => {
    const shared =
      sum(said.terms.map((term) => rarity(term) * ((users.get(term) ?? 1) - 1))) / (conversations.length - 1);
    return { said, share: shared / size(said.terms), agreement: shared / Math.sqrt(size(said.terms)) };
  });
  type Rated = (typeof rated)[number];
  const mean = (measure: (each: Rated) => number): number =>
    sum([...groupBy(rated, ({ said }) => said.conversation.id).values()].map((own) => Math.max(...own.map(measure)))) /
    conversations.length;
  const cohesion = mean(({ said, share }) => share + (said.pointed || said.standing ? 0.5 : said.method ? 0.25 : 0));
  // Two statements can share a word by chance.
  if (cohesion < COHESION * (times === 2 ? 1.25 : 1) || mean(({ share }) => share) < LEAST_SHARE) return undefined;
  // A wording of one term, such as "build", is typical and says nothing.
  const fitness = ({ said, share, agreement }: Rated): number =>
    agreement *
    Math.sqrt(said.weight * Math.sqrt(share)) *
    (said.form === 'instruction' ? 1 : 0.7) *
    (said.terms.length > 1 || said.standing || said.pointed ? 1 : 0.5);
  const typical = rated.reduce((best, each) => (fitness(each) >= fitness(best) ? each : best)).said;
  const alike = members.filter(({ terms, standing }) => {
    const common = size(typical.terms.filter((term) => terms.includes(term)));
    // A rule that was to last may say more besides.
    return 2 * common >= (size(typical.terms) + size(standing ? typical.terms : terms)) * ALIKE;
  });
  return {
    key,
    members,
    typical,
    alike,
    merit: mean(({ said, agreement }) => said.weight * agreement) * Math.log2(times),
  };
}

function bestFirst(left: Group, right: Group): number {
  return right.merit - left.merit || right.key.length - left.key.length || compareText(left.key, right.key);
}
