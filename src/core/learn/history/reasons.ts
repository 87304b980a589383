import { clip, oneLine, withoutFences, words } from '../../base';
import type { Commit } from '../../observe';
import { citationsIn, withoutClaims, withoutNumbers, withoutPrefix } from './revert-message';

type Message = Pick<Commit, 'subject' | 'body'>;

/** A reason is one sentence, shown in a hover and a warning. */
const MAX_REASON = 240;
/** Where a squash lists the next of the commits that it was made from. */
const SQUASHED = /(?:^|\n\n)(?:\* |commit [0-9a-f]{40}\n)/;
const TRAILER =
  /^\W*(?:[\w-]+-(?:by|to|on|id)|(?:close|fixe|resolve)[sd]?|fix|refs?|bug|see(?: also)?|cc|link|re|follow[- ]?up(?: to)?|pr(?:-url)?|reviewers?)\b(?::|:? +(?:[#!]\d|https?:|[0-9a-f]{7,}\b))|^\W*(?:https?:\S+|\(cherry picked .*|Generated with .*|[\w-]+: \S+)$|^\s*#(?!\d)/i;
const REVERTING = /\b(?:revert|undo|roll(?:s|ed)? ?back|back(?:s|ed)? ?out)/i;
const REMOVING = /\b(?:remov|drop|replac|swap|switch|migrat|uninstall|ditch|instead of|in favou?r of|get rid of)/i;
const BECAUSE =
  /\b(?:because|due to|since(?! [\dv#])|as (?:it|this|they)|to (?:avoid|prevent)|caus(?:e[sd]|ing)|turn(?:s|ed) out)\b/i;
const FAULT =
  /\b(?:br(?:oke|eaks?|eaking|oken)|regress\w*|fail\w*|crash\w*|wrong\w*|incorrect\w*|leak\w*|hang\w*|slow\w*|flak\w*|stale|corrupt\w*|deadlock\w*|unmaintained|deprecated|vulnerab\w+|incompatible|problems?|(?:does|did|is|was|can|could)(?:n?'t| ?not)|too \w+)\b/i;
/** Verbs that say how something is done, so that "Do not" can stand before them. */
export const MEANS =
  'use|add|cache|enable|disable|remove|drop|delete|move|replace|switch|rename|skip|inline|store|run|retry|batch|merge|split|pin';
/** It tells what the commit does, which is not why. */
const DEED = new RegExp(
  String.raw`^(?:(?:this(?: commit| change| patch| PR)?|we|I|also|now|and|(?:instead|additionally),?|let's|will) )*(?:${MEANS.replace(/e\b/g, 'e?')}|revert|undo|restore?|return|update?|fix|resolve?|close?|refactor|implement|introduce?|make|keep|bring|go|put|set|change?|bump|ship|reopen|clean|ensure?|improve?|enhance?|prefer|handle?|don't|do not)(?:e?s|p?ed|e)?\b(?!(?: \S+){0,2} (?:is|was|were|are|broke|caused|failed|went|grew|got|became)\b)|\b(?:is|was|were|been) (?:removed|replaced|dropped|reverted|restored)\.?$|\b(?:is|are|now|again) back to\b`,
  'i',
);
/** Words that say that something was amiss, and not what. */
const VAGUE =
  /^(?:because|due|since|caus|broke|break|regress|fail|wrong|(?:in)?correct|problem|issue|bug|change|commit|fix|solution|solve|approach|work|help|good|right|need|seem|clear|apparent|unfortunate|thing|(?:did|does|was|is)n|expect|intend|proper|thought|through|make|shipped|stay|discuss|sorry|oops|hotfix)(?:e?[sdn]?|ing|ly|ions?|ures?)$/;
/** The change was put off, or had served its purpose. Neither makes it a mistake. */
const NO_VERDICT =
  /\b(?:for now|temporar\w+|yet|until|re-?land|(?:another|next) (?:take|try|attempt|release)|(?:try|it|this) (?:again|later)|(?:further|more) (?:work|thought)|unused|unneeded|unnecessary|obsolete|(?:is|are) now|been fixed|fixed upstream)\b|(?:n't|\bnot|never|no longer) (?:needed|necessary|required|used|imported)\b/i;
/** In a longer message, a sentence without a telling word could be about anything. */
const MAX_NOTE_SENTENCES = 3;

/**
 * Why a revert was made, or nothing. When the commit does other work too, only a paragraph about the revert counts.
 * A note in a commit that calls itself a revert needs no telling word, so it can be in any language.
 */
export function revertReason({ subject, body }: Message, role: 'announced' | 'whole' | 'passing'): string {
  const [own = '', ...squashed] = body.split(SQUASHED);
  const parts = squashed.length > 1 ? [own, ...squashed.filter((part) => REVERTING.test(part))] : [body];
  const isAbout = (paragraph: string): boolean =>
    role !== 'passing' || (REVERTING.test(paragraph) && Object.values(citationsIn(paragraph)).flat().length > 0);
  const sentences = parts.flatMap((part) => part.split(/\n\s*\n/).filter(isAbout)).flatMap(sentencesOf);
  return bestOf([...sentences, clauseOf(subject)], role === 'announced' ? sentencesOf(parts[0] ?? '') : []);
}

/** Why a dependency was removed, from the sentences that speak of removing it and those that go on about it. */
export function removalReason({ subject, body }: Message, name: string): string {
  const named = new RegExp(String.raw`(?<![\w/-])\x60?${namePattern(name)}(?![\w/-])`, 'i');
  const removes = (sentence: string): boolean => named.test(sentence) && REMOVING.test(sentence);
  const about = body.split(SQUASHED).flatMap((part, index) => {
    let [isRemoved, isTopic] = index === 0 ? [removes(subject), removes(subject)] : [false, false];
    return sentencesOf(part).filter((sentence) => {
      isRemoved ||= removes(sentence);
      isTopic = (isRemoved && named.test(sentence)) || (isTopic && /^(?:its?|they)\b/i.test(sentence));
      return isTopic;
    });
  });
  const sentences = SQUASHED.test(body) ? [] : sentencesOf(body);
  const isAllAbout = removes(subject) && !/[,;&+]| and /.test(subject);
  const notes =
    sentences.length > MAX_NOTE_SENTENCES
      ? []
      : sentences.filter((each) => isAllAbout || about.includes(each) || each.search(named) === 0);
  return bestOf([...about, ...notes, removes(subject) ? clauseOf(subject) : ''], notes);
}

/** What a fix says was wrong, or nothing. */
export function faultOf({ body }: Message): string {
  return bestOf(sentencesOf(body.split(SQUASHED)[0] ?? ''));
}

export function givesNoVerdict(text: string): boolean {
  return NO_VERDICT.test(text);
}

export function namesCause(sentence: string): boolean {
  return BECAUSE.test(sentence) || (FAULT.test(sentence) && !isDeed(sentence));
}

/** Such as "It did not work". */
export function isVague(reason: string): boolean {
  return words(reason.replace(/\b[0-9a-f]{7,}\b/g, '')).every((word) => VAGUE.test(word));
}

/** A package's name as a pattern that both git and JavaScript read. Code spells its hyphens as underscores. */
export function namePattern(name: string): string {
  return name.replace(/[^\w@/:]/g, (character) => (character === '-' ? '[-_]' : '.'));
}

/** `notes` are sentences that can only be about the matter, and so need no telling word. */
function bestOf(sentences: string[], notes: string[] = []): string {
  const plain = notes.length > MAX_NOTE_SENTENCES ? [] : notes.filter((each) => !isDeed(each));
  const reasons = [...sentences.filter(namesCause), ...plain].filter((each) => !/^(?:\(|from |of )|\?$/.test(each));
  return clip(reasons.find((each) => !isVague(each)) ?? reasons[0] ?? '', MAX_REASON);
}

function isDeed(sentence: string): boolean {
  return DEED.test(withoutPrefix(sentence));
}

function clauseOf(subject: string): string {
  const clause =
    /\b((?:because|due to|since|as it) .+)|(?:[,;:]| -+) ((?:it|this|which|that|causes|breaks|broke) .+)/i.exec(
      subject.replace(/["“].*["”]/, ''),
    );
  return withoutNumbers(clause?.[1] ?? clause?.[2] ?? '');
}

function sentencesOf(text: string): string[] {
  const lines = withoutFences(text).split('\n');
  return withoutClaims(lines.filter((line) => !TRAILER.test(line)).join('\n'))
    .replace(/\s*\(?https?:\/\/\S+/g, '')
    .split(/\n\s*\n|\n(?=\s*[-*] )|(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+(?=[A-Z`"])/)
    .map((sentence) => oneLine(sentence).replace(/^(?:[-*.:,\s]|(?:Reason(?: for revert)?|Why):)+|:$/gi, ''))
    .filter((sentence) => /\p{L}{2}.* .*\p{L}|[^\p{ASCII}]{4}/u.test(sentence) && !/^(?:but|and) /.test(sentence));
}
