// Which English is about one name and nothing else. It is a short list of what may go, so other wording stays.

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
const WORD = String.raw`[\p{L}\p{N}][\p{L}\p{N}'’/-]*`;
const words = (most: number): string => `${WORD}(?: +${WORD}){0,${most - 1}}`;

/** A word that commands, sets a condition or joins on a second thought. */
const SAYS_MORE =
  /\b(?:always|never|must|should|shall|not|no|only|all|any|every|each|avoid|ensure|keep|prefer|require[sd]?|needs?|please|important|warning|if|when(?:ever)?|unless|until|before|after|first|while|because|since|so|but|except|instead|rather|without|then|which|that|you)\b|n['’]t\b/i;
/** A word that may stand for what the sentence before it named. */
const LOOKS_BACK =
  /^\W*(?:then|otherwise|also|instead|but|or|and|so|afterwards?|next)\b|\b(?:it|its|this|that|these|those|they|them|their|there|both|above|same)\b/i;

const POINTS = String.raw`(?:(?:then|also) +)?(?:run|see(?: +also)?|read|consult|refer +to)`;
const PLACES = String.raw`${words(4)} +(?:is|are|lives?)(?: +(?:defined|documented|described|located|listed))? +(?:in|at|under)`;
const MEANS = String.raw`${words(3)} +(?:with|via|using|by +running)`;
const LABEL = String.raw`(?:${words(4)}:|\*\*${words(4)}(?::\*\*|\*\*:))`;
const PURPOSE = String.raw`(?: +(?:for|to) +${words(6)})?`;
const DESCRIBES = String.raw`(?:holds|contains|has|defines|lists|describes|documents|builds|runs|starts|generates|seeds)`;

const ABOUT_ANY = [`(?:${POINTS}|${PLACES}|${LABEL}) +${NAME}${PURPOSE}`, `${NAME} +${DESCRIBES} +${words(6)}`].map(
  whole,
);
const ABOUT_COMMAND = whole(`(?:${MEANS}|use) +${NAME}${PURPOSE}`);
const ENTRY = whole(
  String.raw`${NAME}(?:(?::| +(?:--?|[–—→]))\s+([^${STALE}${OTHER}]*)| +\(([^${STALE}${OTHER}]*)\))?`,
);

const EXAMPLE = new RegExp(
  String.raw`\s+\((?:e\.g\.|see(?: also)?|for example|such as|like)[,:]?\s+${NAME}\)(?=[\s.,;:]|$)`,
  'i',
);
const JOINT = String.raw`(?:,?\s+(?:and|or)\s+|,\s+)`;
const ENUMERATION = new RegExp(`${MEMBER}(?:${JOINT}${MEMBER})+`, 'g');
/** The members are counted, paired or ordered, so each of them matters to the others. */
const TIED =
  /\b(?:both|between|either|neither|respectively|together|order|sync|former|latter|first|last|two|three|four|five|six|seven|\d+)\b/i;

/** Whether a sentence does no more than point to the stale name, or say what it is. */
export function isOnlyAbout(sentence: string, isCommand: boolean): boolean {
  const patterns = isCommand ? [...ABOUT_ANY, ABOUT_COMMAND] : ABOUT_ANY;
  const said = sentence.replace(/^then\b/i, '');
  return patterns.some((each) => each.test(sentence)) && !SAYS_MORE.test(said) && !/\b(?:and|or)\b/i.test(said);
}

/** Whether a list item is the stale name with at most a description. */
export function isEntry(item: string): boolean {
  const match = ENTRY.exec(item);
  return match !== null && isDescription(match[1] ?? match[2] ?? '');
}

/** A few words that say what something is, and give no instruction. */
export function isDescription(text: string): boolean {
  const isPlain = !new RegExp(String.raw`[;!:${STALE}${OTHER}]|\.\s+\S|\s(?:--?|[–—])\s`).test(text);
  const instructs = /(?:^|[,(] *|\band +)\W*(?:use|add|put|edit|update|register|follow|do|copy|call|import|write)\b/i;
  return isPlain && text.trim().split(/\s+/).length <= 12 && !SAYS_MORE.test(text) && !instructs.test(text);
}

/** Whether a line that follows a list item without being indented is a statement of its own. */
export function standsAlone(line: string): boolean {
  const [opening = ''] = line.split(' ');
  const goesOn = SAYS_MORE.test(opening) || /^(?:to|for|with|in|on|at|from|as|by)$/i.test(opening);
  return /^\p{Lu}\p{Ll}* .*[.!?]$/u.test(line) && !goesOn && !looksBack(line);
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

function whole(pattern: string): RegExp {
  return new RegExp(`^${pattern}\\.?$`, 'iu');
}
