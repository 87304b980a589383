import { clip, compareText, day, groupBy, indexBy, jaccard, plainText, shortHash, terms, unique } from '../../base';
import { isRisky, placeholdersFor, withPlaceholders } from '../../calls';
import type { Found, Lesson } from '../lesson';
import { countConversations, recencyCounter, recurrenceOf } from '../recurrence';
import { eventRef } from '../refs';
import type { CorrectionClues } from './clues';
import { groupWishes, type Group, type Said } from './groups';
import { isCommonplace } from './subject';

/** Beyond this many statements, the lightest are left out. */
const MOST_STATEMENTS = 8000;
/** Candidates that only recur. One that people insisted on is listed wherever it ranks. */
const MOST_CANDIDATES = 20;
/** The share of their terms that two instructions must have in common to be the same one, or each other's opposite. */
const SAME = 0.5;
const SHOWN = 5;
/** Handing work over or destroying something, where it is ordered and not just named, as in "before you push". */
const ACTS =
  /(?<!\b(?:before|after|when|until|in|on|for|of|per|every|each) (?:\w+ ){0,2})\b(?:push|commit(?! messages?)|merge|rebase|deploy|publish|release|ship|tag|delete|remove|drop|revert|reset|close|post|send|proceed|continue|going|(?:open|create|make|submit) (?:\w+ ){0,2}(?:PR|pull request))\b|(?:提交|推送|合并|发布|删除)(?!之?前)/i;
const UNCHECKS = /\b(?:do not|never|avoid) (?:ask|wait|stop|pause|confirm)|(?:不要|别)再?(?:问|等|停)/i;
const FORBIDDEN = /(?:\b(?:never|do not|avoid)\b|不要|别|禁止)(?:(?![,;.] |，).)*/gi;

/** One lesson for each thing that people asked for in several conversations, or said once was to last. Best first. */
export function mineCorrections(clues: Found<CorrectionClues>[]): Lesson[] {
  const said = byPeople(clues);
  const heaviest = new Set(said.toSorted((left, right) => left.weight - right.weight).slice(-MOST_STATEMENTS));
  const groups = groupWishes(said.filter((each) => heaviest.has(each))).filter(
    (group, rank) => rank < MOST_CANDIDATES || isRule(group) || countConversations(group.alike.filter(isEmphatic)) > 1,
  );
  const instructions = indexBy(
    said.filter((each) => each.form === 'instruction' && insists(each)),
    (each) => each.terms,
  );
  const countRecent = recencyCounter(clues);
  return groups.map((group) => {
    const opposite = new Set(group.typical.terms.map((term) => (term.startsWith('+') ? '-' : '+') + term.slice(1)));
    const contrary = [...opposite]
      .flatMap((term) => instructions.get(term) ?? [])
      .filter((each) => jaccard(opposite, new Set(each.terms)) >= SAME);
    return lessonOf(group, countRecent(group.members) / countConversations(group.members), contrary);
  });
}

/** Leaves out the prompts of scripts and hooks that no transcript marks as such, which recur to the letter. */
export function byPeople(clues: readonly Found<CorrectionClues>[]): Said[] {
  const said = clues.flatMap(({ conversation, found }) => found.statements.map((each) => ({ ...each, conversation })));
  const forms = groupBy(said, ({ template }) => template);
  const fixed = new Set(
    [...forms].flatMap(([template, uses]) => (template && countConversations(uses) > 1 ? template : [])),
  );
  const isFixed = ({ template = '' }: Said): boolean => fixed.has(template);
  // A script that objects to the agent's answer also set the task.
  const driven = new Set(said.flatMap((each) => (each.corrects && isFixed(each) ? each.conversation.id : [])));
  return said.filter((each) => !isFixed(each) && !(each.opening && driven.has(each.conversation.id)));
}

function isRule({ typical, alike }: Group): boolean {
  const { form, standing, pointed } = typical;
  return form === 'instruction' && (standing || (pointed && countConversations(alike.filter(insists)) > 1));
}

function insists({ standing, pointed }: Said): boolean {
  return standing || pointed;
}

function isEmphatic({ standing, pointed, corrects }: Said): boolean {
  return standing || (pointed && corrects);
}

/** Why a wish may not be a rule for every agent and every task. Undefined when it is. */
function doubtOf(group: Group, rule: string, contrary: Said[]): string | undefined {
  const { typical, members, alike } = group;
  const firm = alike.filter((said) => insists(said) || said.corrects);
  const doubts: [holds: boolean, doubt: string][] = [
    [countConversations(members) < 2, 'It was said in one conversation only.'],
    [typical.form !== 'instruction', 'Its words are not an instruction that stands by itself.'],
    [
      ACTS.test(rule.replace(FORBIDDEN, '')) || UNCHECKS.test(rule),
      'As a rule, it would have an agent act without being asked.',
    ],
    [!isRule(group), 'It was asked for as a task, and may not be meant for every task.'],
    // "Do not commit" and "do not run the linter" are for the moment, and "do not mock Redis" is not.
    [
      !typical.standing && (typical.terms.every(isCommonplace) || /^(?:Do not|Avoid) run/.test(rule)),
      'It may have been meant for the moment only.',
    ],
    [
      countConversations(firm) < 3 && countConversations(alike.filter(isEmphatic)) < 2,
      'Few conversations insist on just this.',
    ],
    [
      alike.every(({ opening, words }) => opening && words === typical.words),
      'It only opens conversations, always in the same words, as a script would.',
    ],
    [unique(alike.map(({ at }) => day(at))).length < 2, 'It was said on one day only, perhaps for that work.'],
    [contrary.length > 0 && !typical.standing, 'The opposite was asked for too.'],
  ];
  return doubts.find(([holds]) => holds)?.[1];
}

function lessonOf(group: Group, recency: number, contrary: Said[]): Lesson {
  const { key, typical, merit } = group;
  const alternative = agreedAlternative(group.alike);
  const rule = withoutLiterals(alternative ? `${typical.rule} ${alternative}` : typical.rule);
  const doubt = doubtOf(group, rule, contrary);
  const alike = new Set(group.alike);
  // A candidate shows all that was said on its subject. A rule counts only those who said it, or part of it.
  const members = group.members.filter(
    (said) => doubt || alike.has(said) || said.terms.every((term) => typical.terms.includes(term)),
  );
  const occasions = [
    ...new Map(members.map((said) => [`${said.conversation.id} ${said.eventId}`, said])).values(),
  ].sort((left, right) => compareText(left.at, right.at));
  const recurrence = recurrenceOf(occasions);
  const shown = unique([typical, ...occasions.filter(({ eventId }) => eventId !== typical.eventId).reverse()]).slice(
    0,
    SHOWN,
  );
  const overruling = contrary.findLast(
    ({ at, standing, corrects }) => at > recurrence.lastSeen && (standing || corrects),
  );
  return {
    id: `correction-${shortHash(key)}`,
    aliases: [],
    confidence: doubt ? 'candidate' : 'sure',
    doubt,
    kind: 'correction',
    source: 'transcript',
    status: overruling ? 'challenged' : 'active',
    statusReason: overruling && `Later the user said: "${clip(overruling.words, 160)}"`,
    title: titleOf(withoutLiterals(typical.rule)),
    rule,
    failing: members.findLast(({ refused }) => refused)?.refused ?? null,
    error: null,
    fix: alternative ? withoutLiterals(alternative) : rule,
    riskyFix: isRisky(rule.replace(FORBIDDEN, '')) || undefined,
    scope: 'repository',
    ...recurrence,
    // Merit has no unit. This much of it is about one conversation's worth.
    score: Number((doubt ? (merit / 4) * Math.sqrt(recency) : recency * recurrence.occurrences).toFixed(2)),
    paths: unique(members.flatMap(({ paths }) => paths)).slice(0, SHOWN),
    evidence: shown.map(({ conversation, eventId, at, words }) => ({
      ref: eventRef(conversation.id, eventId),
      timestamp: at,
      excerpt: words,
      label: 'Said',
    })),
    phrases: unique(shown.map(({ words }) => words)),
  };
}

/** Without the opening that many rules share. */
function titleOf(rule: string): string {
  return rule
    .replace(/[.。]$/, '')
    .replace(/^(?:Do not|Never) (?:use|add) (?:an? |the |any )?/, 'No ')
    .replace(/^(?:Always|Make sure(?: that)?) (\w)/, (_, letter: string) => letter.toUpperCase());
}

/** The values that a person's sentence gives to options and variables are judged as a command's are. */
function withoutLiterals(rule: string): string {
  const settings = plainText(rule).match(/(?:(?<!\S)--?[a-z][\w-]*[ =]|\b[A-Z][A-Z\d_]+=)\S*[^\s.,]/gi) ?? [];
  return withPlaceholders(rule, placeholdersFor(settings.join('; ')));
}

/** The sentence after a prohibition may be the way round it or just the next task. Said twice, it is the former. */
function agreedAlternative(said: Said[]): string | undefined {
  const offers = said.filter(({ alternative }) => alternative).slice(-SHOWN);
  const wishes = offers.map(({ conversation, alternative = '' }) => ({
    conversation,
    alternative,
    wanted: terms(alternative),
  }));
  return wishes.findLast(
    ({ wanted }) => countConversations(wishes.filter((other) => jaccard(wanted, other.wanted) >= SAME)) >= 2,
  )?.alternative;
}
