// What people typed that may hold a preference, in whatever language.
import { distinct, groupBy, indexBy, rememberFor, shortHash, sum, unique } from '../../base';
import type { Conversation } from '../../observe';
import { LONGEST_REMARK, type CorrectionClues } from '../corrections/clues';
import { isCorrection } from '../corrections/detect';
import { byPeople } from '../corrections/mine';
import { isCraft, isRoutine, termsOf } from '../corrections/subject';
import { turnsOf } from '../corrections/turns';
import type { Evidence } from '../evidence';
import type { Found, Lesson } from '../lesson';
import { conversationOf, eventRef } from '../refs';
import { joined, shortened, standingOf, type Block, type Exhibit, type Material } from './exhibit';

/** A sentence or a short prompt, with every time that it was typed. */
interface Remark {
  text: string;
  terms: string[];
  /** How likely its form is to be that of a preference. */
  weight: number;
  said: Evidence[];
  conversations: string[];
}

const LONGEST = 220;
/** A prompt of this length is shown whole, since its sentences lean on each other. */
const SHORT_PROMPT = 130;
/** Older conversations are only heard through the lessons that were mined from them. */
const NEWEST_CONVERSATIONS = 400;
/** The weight of words in which the miner found no wish, as in a language that it does not know. */
const UNPARSED = 0.5;
/** How much of two remarks' terms, by rarity, they must share to be shown side by side. */
const ALIKE = 0.3;
const MOST_ALIKE = 5;
/** A term in more remarks than this is no help in finding those that are alike. */
const COMMON = 150;

/** Best first: Forge's own corrections with what was said, then other remarks, each with those that are most like it. */
export function remarkBlocks(clues: readonly Found<CorrectionClues>[], material: Material): Block[] {
  const { only, shown, isSettled } = material;
  const corrections = material.lessons.filter(({ kind, source }) => kind === 'correction' && source === 'transcript');
  const left = new Set(only ? [] : remarksIn(clues, material));
  const byRef = indexBy(left, ({ said }) => said.map(({ ref }) => ref));
  // A lesson shows only a few of the times that it was said, and the others must not raise it again.
  for (const { rule, sightings } of corrections.filter(isSettled)) {
    const said = sightings.flatMap(({ conversationId, eventId }) => byRef.get(eventRef(conversationId, eventId)) ?? []);
    const subjects = new Set(subjectsOf(termsOf(rule)));
    for (const remark of said) if (subjectsOf(remark.terms).some((term) => subjects.has(term))) left.delete(remark);
  }
  const likeness = likenessAmong([...left]);
  const withAlike = (seeds: Remark[]): Remark[] => {
    const alike = seeds.slice(0, 1).flatMap((seed) => likeness(seed).filter(({ other }) => left.has(other)));
    const group = unique([...seeds, ...alike.map(({ other }) => other)]).slice(0, Math.max(MOST_ALIKE, seeds.length));
    group.forEach((remark) => left.delete(remark));
    return group;
  };
  const ofLessons = corrections.map((lesson) => {
    const own = lesson.evidence.map((said) => {
      const words = shortened(said.excerpt, LONGEST);
      return (
        byRef.get(said.ref)?.find(({ text }) => text.includes(words)) ?? remarkOf([{ ...said, excerpt: words }], 1)
      );
    });
    return { lesson, remarks: withAlike(unique(own)) };
  });
  const merit = rememberFor((remark: Remark): number => {
    const echoes =
      sum(
        likeness(remark)
          .slice(0, 3)
          .map(({ share }) => share),
      ) + Math.log2(remark.conversations.length);
    return remark.weight * (0.35 + Math.min(echoes, 1.5));
  });
  const loose = [...left]
    .sort((one, other) => merit(other) - merit(one))
    .flatMap((remark) => (left.has(remark) ? { lesson: undefined, remarks: withAlike([remark]) } : []));
  return [...ofLessons.filter(({ lesson }) => (only ? lesson === only : !isSettled(lesson))), ...loose]
    .map(({ lesson, remarks }) => blockOf(remarks, lesson, clues))
    .filter(({ marks }) => only || marks.some((mark) => !shown.has(mark)));
}

function remarksIn(clues: readonly Found<CorrectionClues>[], { load }: Material): Remark[] {
  const genuine = new Set(byPeople(clues).map(({ conversation, eventId }) => eventRef(conversation.id, eventId)));
  const typed = clues.slice(-NEWEST_CONVERSATIONS).flatMap(({ conversation: { id }, found }) => {
    const conversation = load(id);
    return conversation ? typedIn(conversation, found, genuine) : [];
  });
  // A resumed conversation repeats its prompts under the same ids.
  const once = distinct(typed, ({ said }) => `${said.ref.replace(/.*#/, '')} ${said.timestamp} ${said.excerpt}`);
  return [...groupBy(once, ({ said }) => gistOf(said.excerpt)).values()]
    .map((same) =>
      remarkOf(
        same.map(({ said }) => said),
        Math.max(...same.map(({ weight }) => weight)),
      ),
    )
    .filter(({ terms, weight }) => weight > 1 || !terms.every(isRoutine));
}

function typedIn(
  conversation: Conversation,
  { statements }: CorrectionClues,
  genuine: ReadonlySet<string>,
): { said: Evidence; weight: number }[] {
  const byPrompt = groupBy(statements, ({ eventId }) => eventId);
  return turnsOf(conversation).flatMap((turn) => {
    const { prompt, sentences } = turn;
    const [ref, wishes = []] = [eventRef(conversation.id, prompt.id), byPrompt.get(prompt.id)];
    if (prompt.via === 'command' || (wishes.length > 0 && !genuine.has(ref))) return [];
    const whole = sentences.join(' ');
    const isSpecification = sentences.length > LONGEST_REMARK;
    const parts =
      whole.length <= SHORT_PROMPT ? [whole] : isSpecification ? wishes.map(({ words }) => words) : sentences;
    return unique(parts).map((text) => {
      const unparsed = UNPARSED * (isCorrection(turn) ? 2 : 1) * (termsOf(text).some(isCraft) ? 1.5 : 1);
      const weights = wishes.flatMap(({ words, weight }) => (text.includes(words) ? weight : []));
      return {
        said: { ref, timestamp: prompt.at, excerpt: shortened(text, LONGEST), label: 'Said' },
        weight: Math.max(isSpecification ? 0 : unparsed, ...weights),
      };
    });
  });
}

function gistOf(text: string): string {
  return text
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, ' ')
    .trim();
}

function remarkOf(said: Evidence[], weight: number): Remark {
  const text = said[0]?.excerpt ?? '';
  return { text, terms: termsOf(text), weight, said, conversations: unique(said.map(conversationOf)) };
}

/** For a remark, those of other conversations that are like it, likest first. */
function likenessAmong(remarks: readonly Remark[]): (remark: Remark) => { other: Remark; share: number }[] {
  const subjects = rememberFor(({ terms }: Remark) => subjectsOf(terms));
  const users = indexBy(remarks, subjects);
  const rarity = (term: string): number => Math.log(1 + remarks.length / (users.get(term)?.length ?? 1));
  const size = rememberFor((remark: Remark) => sum(subjects(remark).map(rarity)));
  return rememberFor((remark: Remark) => {
    const shared = new Map<Remark, number>();
    for (const term of subjects(remark)) {
      for (const other of users.get(term)?.slice(-COMMON) ?? [])
        shared.set(other, (shared.get(other) ?? 0) + rarity(term));
    }
    return [...shared]
      .map(([other, common]) => ({ other, share: common / Math.sqrt(size(remark) * size(other)) }))
      .filter(
        ({ other, share }) => share >= ALIKE && other.conversations.some((id) => !remark.conversations.includes(id)),
      )
      .sort((left, right) => right.share * right.other.weight - left.share * left.other.weight);
  });
}

/** "Why did you amend?" and "do not amend" are about the same thing. */
function subjectsOf(terms: readonly string[]): string[] {
  return unique(terms.map((term) => term.slice(1)));
}

const numbersIn = rememberFor(
  (clues: readonly Found<unknown>[]) => new Map(clues.map(({ conversation }, index) => [conversation.id, index + 1])),
);

function blockOf(remarks: readonly Remark[], lesson: Lesson | undefined, clues: readonly Found<unknown>[]): Block {
  const exhibitOf = ({ text, said }: Remark): Exhibit => ({
    causes: [],
    said,
    done: text,
    printed: '',
    refs: said.slice(0, 1).map(({ ref }) => ref),
  });
  const whereOf = ({ conversations: [first = '', ...others] }: Remark): string =>
    others.length > 0 ? `×${others.length + 1}` : `c${numbersIn(clues).get(first) ?? 0}`;
  return {
    // A remark is news when it is first typed, and again when a second conversation has it.
    marks: remarks.flatMap(({ text, conversations }) =>
      conversations.slice(0, 2).map((_, times) => shortHash(gistOf(text), String(times)).slice(0, 8)),
    ),
    render(next) {
      const listed = remarks.map((remark) => ({ id: next('S'), remark }));
      const lines = listed.map(({ id, remark }) => `${lesson ? ' ' : ''}${id} ${whereOf(remark)} ${remark.text}`);
      const exhibits = Object.fromEntries(listed.map(({ id, remark }) => [id, exhibitOf(remark)]));
      if (!lesson) return { text: lines.join('\n'), exhibits };
      const [id, { label, draft }] = [next('P'), standingOf(lesson)];
      // A candidate's draft is one of the remarks below it.
      const head = `${id} (${label.replace(/, .*/, '')})${draft && lesson.confidence === 'sure' ? ` Draft: ${draft}` : ''}`;
      const own = remarks.filter(({ said }) =>
        said.some(({ ref }) => lesson.evidence.some((each) => each.ref === ref)),
      );
      const whole = { ...joined(own.map(exhibitOf)), lessonId: lesson.id };
      return { text: [head, ...lines].join('\n'), exhibits: { ...exhibits, [id]: whole } };
    },
  };
}
