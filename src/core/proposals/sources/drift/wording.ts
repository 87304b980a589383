// Which English says nothing beyond one name. A description cannot be told from a rule, so no free words may go.

/** In a shape, each character of a code span or link is one of these: it is the stale name, or anything else. */
export const STALE = '\ue001';
export const OTHER = '\ue000';

/** The text from `start` up to `end` gives way to `text`. */
export interface Cut {
  start: number;
  end: number;
  text?: string;
}

const NAME = `${STALE}+`;
const MEMBER = `(?:${STALE}+|${OTHER}+)`;

/** A word that may stand for what the sentence before it named. */
const LOOKS_BACK =
  /^\W*(?:then|otherwise|also|instead|but|or|and|so|afterwards?|next)\b|\b(?:it|its|this|that|these|those|they|them|their|there|both|above|same)\b/i;

const POINTS = String.raw`(?:(?:then|also)\s+)?(?:run|see(?:\s+also)?:?|read|consult|refer\s+to)`;
const FOR_MORE = String.raw`\s+for\s+(?:(?:more\s+)?(?:details|information)|more|an\s+example|examples)`;
const POINTER = new RegExp(String.raw`^${POINTS}\s+${NAME}(?:${FOR_MORE})?\.?$`, 'i');
const BARE_NAME = new RegExp(String.raw`^${NAME}\.?$`);

const EXAMPLE = new RegExp(
  String.raw`\s+\((?:e\.g\.|see(?: also)?|for example|such as|like)[,:]?\s+${NAME}\)(?=[\s.,;:]|$)`,
  'i',
);
const JOINT = String.raw`(?:,?\s+(?:and|or)\s+|,\s+)`;
const ENUMERATION = new RegExp(`${MEMBER}(?:${JOINT}${MEMBER})+`, 'g');
/** The members are counted, paired or ordered, so each of them matters to the others. */
const TIED =
  /\b(?:both|between|either|neither|respectively|together|order|sync|former|latter|first|last|two|three|four|five|six|seven|\d+)\b/i;

/** Whether a sentence does no more than point to the stale name. */
export function isPointer(sentence: string): boolean {
  return POINTER.test(sentence);
}

export function isBareName(text: string): boolean {
  return BARE_NAME.test(text);
}

export function looksBack(text: string): boolean {
  return LOOKS_BACK.test(text);
}

/** Takes out brackets that hold only the stale name, as an example. */
export function cutExample(sentence: string): Cut | undefined {
  const match = EXAMPLE.exec(sentence);
  return match ? { start: match.index, end: match.index + match[0].length } : undefined;
}

/** Takes the stale name out of an enumeration of names that reads as well without it. */
export function cutMember(sentence: string, source: string): Cut | undefined {
  if (TIED.test(sentence)) return undefined;
  for (const { 0: run, index } of sentence.matchAll(ENUMERATION)) {
    const members = [...run.matchAll(new RegExp(MEMBER, 'g'))].map((member) => ({
      start: index + member.index,
      end: index + member.index + member[0].length,
    }));
    const at = members.findIndex(({ start }) => sentence[start] === STALE);
    const joints = run.split(new RegExp(MEMBER)).slice(1, -1);
    const [lead, tail] = [sentence.slice(0, index), sentence.slice(index + run.length)];
    const conjunction = /and|or/.exec(joints.at(-1) ?? '')?.[0];
    const isListing = /(?:[(:]|\be\.g\.,?|\bsuch as|\bsee|\s(?:--?|[–—]))\**\s*$/i.test(lead);
    // In "If you change `a`, `b` and `c` go stale" the names belong to two clauses.
    const isOneRun =
      joints.slice(0, -1).every((joint) => !/and|or/.test(joint)) &&
      (conjunction !== undefined || isListing) &&
      (/^(?:[.;)]|$|,\s+etc\b)/.test(tail) || (lead === '' && members.length > 2));
    const readsOn = members.length > 2 || isListing || conjunction === 'or';
    const [previous, member, next] = [members[at - 1], members[at], members[at + 1]];
    if (!member || !isOneRun || !readsOn) continue;
    const [first, second] = members.filter((each) => each !== member);
    if (conjunction && members.length === 3 && first && second) {
      const [one, two] = [first, second].map(({ start, end }) => source.slice(start, end));
      return { start: index, end: index + run.length, text: `${one} ${conjunction} ${two}` };
    }
    if (next) return previous ? { start: previous.end, end: member.end } : { start: member.start, end: next.start };
    const earlier = members[at - 2];
    if (!previous || !earlier || !conjunction) return { start: previous?.end ?? member.start, end: member.end };
    const text = source.slice(previous.end, member.start) + source.slice(previous.start, previous.end);
    return { start: earlier.end, end: member.end, text };
  }
  return undefined;
}
