import { oneLine, withoutFences } from '../../base';

/** Past this a prompt is a pasted document, and what the person has to say about it comes first. */
const SCANNED_CHARACTERS = 6000;
const LONGEST_SENTENCE = 400;

/** Quotations, shell prompts, headings, tables, diffs, data, and log lines with a tag, a time or a level. */
const PASTED_START =
  /^\s*(?:[>$❯➜│|#{}[\]<=+✓✗×⏺⎿•]|-{2,}|@@|\*\*|at \S+[(:]|\d+[-:/]\d\d|(?:\w*(?:Error|Exception)|error|fatal|panic|[Ww]arning|Traceback|FAIL\w*|ERROR|WARN\w*|INFO|DEBUG)\s*(?:[:([]|$))/;
/** About one word of a script that is written without spaces. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}\p{P}?/gu;
const INDENTED = /^(?:\t| {4})/;
/** The remark in "still failing: " and a log on the same line. */
const LEADING_WORDS = /^ ?(?:\p{L}[\p{L}'’]*[,.!:]? ){2,}/u;
const LIST_MARK = /^\s*(?:[-*]|\d{1,2}[.):])\s+/;
/** What a reviewer or a linter wrote, which the person only passes on. */
const FINDING = /^\W*(?:\d+\W+)?\(?(?:critical|high|medium|low|minor|major|nit|P\d)(?: severity)?[:)\]]/i;

/**
 * The sentences of a prompt that the person wrote, without the code, logs and reviews that they pasted.
 * Those are full of "error" and "should not", and say nothing about what the person thinks of the agent's work.
 */
export function ownSentences(prompt: string): string[] {
  const paragraphs = withoutFences(prompt, '\n')
    .slice(0, SCANNED_CHARACTERS)
    .split(/\n\s*\n/);
  return paragraphs
    .filter((paragraph) => !FINDING.test(paragraph))
    .flatMap((paragraph) => paragraph.split('\n'))
    .map((line) => line.replace(/\[(?:Image|Pasted text)[^\]\n]{0,200}\]/g, ''))
    .filter((line) => !PASTED_START.test(line) && !INDENTED.test(line))
    .map((line) => (isProse(line) ? line : (LEADING_WORDS.exec(line)?.[0] ?? '')))
    .flatMap((line) =>
      oneLine(line.replace(LIST_MARK, '')).split(
        /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s|(?<=[。！？]) ?|(?<=\p{L})\.{2,3}(?=\p{L})/u,
      ),
    )
    .filter((sentence) => sentence !== '')
    .map((sentence) => sentence.slice(0, LONGEST_SENTENCE).replace(/[‘’´]/g, "'"));
}

/** Lower case, without quoted text or apostrophes, and with chat spellings written out, so that cues stay simple. */
export function normalise(sentence: string): string {
  return sentence
    .toLowerCase()
    .replace(/`[^`]*`|"[^"]*"|“[^”]*”|\S+:\/\/\S+/g, 'X')
    .replace(/'/g, '')
    .replace(/([a-z])\1{2,}/g, '$1')
    .replace(/[a-z]+/g, (word) => SPELLINGS.get(word) ?? word)
    .replace(/\b(do|does|did|is|are|was|were|should|would|could|has|have) not\b/g, '$1nt')
    .replace(/\bcan ?not\b/g, 'cant');
}

const SPELLINGS = new Map(
  Object.entries({
    you: 'u ya yuo',
    your: 'ur',
    are: 'r',
    please: 'pls plz',
    dont: 'dnt donot dotn odnt',
    doesnt: 'doesn dosnt dosent doesent deosnt doenst',
    didnt: 'didn didint didtn',
    isnt: 'aint',
    still: 'stil sitll stll',
    wrong: 'worng wrogn wong',
    instead: 'insted intead instad isntead instaed',
    no: 'noo nono nope nah naw',
    the: 'teh',
    work: 'wrok',
    working: 'workin wokring wroking',
    why: 'wy hwy',
  }).flatMap(([word, spellings]) => spellings.split(' ').map((spelling) => [spelling, word] as const)),
);

/** Most of a sentence is plain words, where a log line or a command is paths, numbers and punctuation. */
function isProse(line: string): boolean {
  const tokens =
    line
      .replace(/`[^`]*`|(?<=\s)[@/]\S+/g, 'code')
      .replace(UNSPACED, ' word ')
      .match(/\S+/g) ?? [];
  const plain = tokens.filter((token) => /^["'(]?\p{L}[\p{L}\p{M}'’.-]{0,24}[\p{P}]{0,6}$/u.test(token));
  return plain.length > 0 && plain.length * 2 >= tokens.length;
}
