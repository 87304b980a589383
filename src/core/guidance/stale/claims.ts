// Whether a line claims that something is in the project. Guidance is full of names that it only imagines.
import { escapePattern } from '../../base';
import { parseCommand, purposeOf, subjectOf } from '../../calls';
import {
  codeIn,
  introductionOf,
  isShellLine,
  passageAt,
  sentencesOf,
  wordsIn,
  type Passage,
} from '../instructions/passages';
import type { Guidance } from '../instructions/guidance';
import { runsFile, type Mention } from './mentions';

const EXAMPLE =
  /\b(?:e\.?g\b|ex:|examples?|for instance|such as|like|imagine|suppose|hypothetical)|\b(?:template|sample|convention(?:ally)?|naming|named|pattern|format)\W*$|例如|比如|示例|例[：:]/i;
const NOT_YET =
  /\b(?:creat\w*|add(?:s|ed|ing)?|new|put|place|store[sd]?|writ(?:e|es|ing|ten)|sav(?:e|es|ed|ing)|generat\w*|outputs?|produc(?:e|es|ed)|emit\w*|scaffold\w*|cop(?:y|ies|ied)|install\w*|download\w*|land|go(?:es)?|builds?|will|would|planned|future|todo|propos\w+|optional\w*|if|unless|temp\w*|runtime|(?:git)?ignored|untracked|local(?:ly)?|private)\b|创建|生成|新建|如果/i;
/** What may follow a name, and say that it need not be there. */
const MAYBE =
  /\b(?:(?:if|when|where|once|unless) (?:\w+ ){0,3}(?:exists?|present|available|needed)|(?:auto-?)?generated|(?:git-?)?ignored|untracked|optional|created|not (?:yet|committed|tracked|checked in|exist)|planned|future|todo|etc|or similar|will|would|is where \w+ go)\b/i;
const DENIED = /\b(?:not|no|never|avoid|instead of|rather than|without|wrong|bad|incorrect|old)\b|n['’]t\b|❌|不/i;
const ELSEWHERE =
  /https?:\/\/|\b(?:(?:an)?other|separate|sibling|external|parent|their|user'?s?'?|consumer'?s?|target|your|downstream) (?:\w+ )?(?:repo\w*|projects?|apps?|codebases?)\b|\b(?:upstream|submodules?|container)\b|(?<!this|the) ?` (?:repo\w*|project)\b/i;
const MADE_UP =
  /(?:^|[/_.:-])(?:foo|bar|baz|qux|xxx+|yyy|xyz|abc|my|your|some|specific|example|sample|placeholder|name|path\/to|filename|feature|whatever|command|script|task|target)(?:$|[/_.:-])|(?:^|\/)(?:[Mm]y|[Yy]our|Some|Example|Foo)[A-Z]|Name|YYYY|NNN|XX|(?:^|\/)(?:file|x|N)\.\w+$/;
/** The line itself says that the thing is not there. */
const ABSENT_BEFORE =
  /\b(?:no|stop|kein\w*|nicht|pas d[e']|no hay|não)(?: \w+){0,2}\W*$|[不没无]\p{L}{0,4}\W*$|(?:^|\s)не[т ]/iu;
const ABSENT_AFTER =
  /^\W*(?:\p{L}+ ){0,3}(?:missing|absent|gone|not? exist|doesn['’]t exist|nicht|n['’]existe|no existe|não existe|не |不存在|(?:は)?(?:存在し|あり)ません)/iu;
/** Only English is read well enough to tell a fact from an example. */
const FOREIGN =
  /[^\P{L}\p{Script=Latin}]|\b(?:der|das|und|wie|für|ist|z\. ?B|les|des|une|dans|est|pour|exemple|por|para|los|las|una|como|ejemplo|exemplo|em|os|het|een|voor|jak|np)\b/iu;
/** These are things here, and make nothing. */
const NOUN = /\b(?:the|an?|our|its) (?:\w+ )?(?:build|store|output|copy|install|place|runtime|local)\b/gi;
/** A block in any other language is a sample of source code. */
const LISTINGS = /^(?:text|txt|plain(?:text)?|tree)$/;

/** The words around a name. */
interface Surroundings {
  passage: Passage;
  heading: string;
  /** Its sentence up to it; for an entry of a list or a line of code, what introduces that. */
  before: string;
  after: string;
}

/** Whether the name only illustrates something. */
export function isIllustration(file: Guidance, mention: Mention): boolean {
  const around = surroundingsOf(file, mention);
  if (!around) return true;
  const { passage, heading, before } = around;
  // How to run one test is shown on any test.
  const isOneTest = (code: string): boolean =>
    mention.kind === 'path' &&
    code.includes(mention.name) &&
    parseCommand(code).some((each) => purposeOf(subjectOf(each)) === 'test' && each.args.includes(mention.name));
  if ((passage.kind === 'code' ? [passage.text] : codeIn(passage.text)).some(isOneTest)) return true;
  return passage.isExample || isSample(file, mention) || /\bexamples?\b/i.test(heading) || EXAMPLE.test(before);
}

export function isSample(file: Guidance, { line }: Mention): boolean {
  const passage = passageAt(file, line);
  if (passage?.kind !== 'code') return false;
  // Sentences in a block are a specimen of a message or a report.
  return (
    /^(?:[-*] )?[A-Z][a-z]+ [a-z.`]/.test(passage.text) ||
    (!isShellLine(passage) && !LISTINGS.test(passage.language ?? ''))
  );
}

/** A path in a list beside `*.log` is a pattern too, which holds whether or not anything matches it today. */
export function isAmongPatterns(file: Guidance, { kind, name, line }: Mention): boolean {
  const lists = passageAt(file, line)?.text.match(/`[^`\s]+`(?:,? (?:and |or )?`[^`\s]+`)+/g) ?? [];
  return (
    kind === 'path' &&
    lists.map(codeIn).some((list) => list.includes(name) && list.some((each) => /^\*[^/]*$/.test(each)))
  );
}

/** The folder that the line puts the name in, as in "run `seed.sh` in `backend/`". */
export function folderGiven(file: Guidance, { name, line }: Mention): string | undefined {
  const given = new RegExp(
    String.raw`${escapePattern(name)}[^\x60]*\x60 (?:in|inside|under|from)(?: the)? \x60([\w./-]+)\x60`,
  );
  return given.exec(passageAt(file, line)?.text ?? '')?.[1];
}

export function isSaidAbsent(file: Guidance, mention: Mention): boolean {
  const { before = '', after = '' } = surroundingsOf(file, mention) ?? {};
  return ABSENT_BEFORE.test(before) || ABSENT_AFTER.test(after);
}

/** Whether the name is given as a fact about this project. */
export function isClaimed(file: Guidance, mention: Mention): boolean {
  const around = surroundingsOf(file, mention);
  if (!around || MADE_UP.test(mention.name) || isIllustration(file, mention)) return false;
  const { passage, heading, before, after } = around;
  if (passage.kind === 'code' && !isRun(passage, mention)) return false;
  if (DENIED.test(before) || ELSEWHERE.test([heading, before, after].join(' ')) || MAYBE.test(after)) return false;
  if (mention.kind !== 'path') return !/\b(?:if|add|create|define)\b[^,]*$/i.test(before);
  const isForeign =
    FOREIGN.test(`${before} ${after}`) && /\p{L}/u.test(passage.text.slice(0, passage.text.indexOf(mention.name)));
  if (isForeign || /\bbranch/i.test(`${heading} ${before} ${after}`)) return false;
  return (
    !NOT_YET.test(before.replace(NOUN, '')) && !/\b(?:generated|outputs?|artifacts?|planned|future)\b/i.test(heading)
  );
}

/** Whether the line gives the path by itself: as a code span, a link or a file to run, and not as a command's operand. */
export function standsAlone(file: Guidance, { name, line }: Mention): boolean {
  const { kind, text = '' } = passageAt(file, line) ?? {};
  return kind === 'code' || isLinked(text, name) || codeIn(text).some((code) => runsFile(code, name));
}

export function isLinked(text: string, name: string): boolean {
  return text.includes(`](${name}`) || text.includes(`@${name}`);
}

function surroundingsOf(file: Guidance, { name, line }: Mention): Surroundings | undefined {
  const passage = passageAt(file, line);
  if (!passage) return undefined;
  const sentence = passage.kind === 'code' ? '' : sentencesOf(passage.text).find((each) => each.includes(name));
  const marked = (sentence ?? '').replace(new RegExp(`(?:\`[^\`]*)?${escapePattern(name)}`), (found, at: number) => {
    // The last backtick before the name may close an earlier span.
    const isOpening = (sentence ?? '').slice(0, at).split('`').length % 2 === 1;
    return found.startsWith('`') && isOpening ? '\0`' : `${found.slice(0, -name.length)}\0`;
  });
  const [own = '', after = ''] = marked.split('\0').map(wordsIn);
  const lead = introductionOf(passage);
  const before = /\p{L}.* .* /u.test(own) && !/\bexamples?\b/i.test(lead) ? own : `${lead} ${own}`;
  return { passage, heading: passage.headings.at(-1) ?? '', before: before.trim(), after };
}

function isRun(passage: Passage, { kind, name }: Mention): boolean {
  if (!isShellLine(passage)) return false;
  const command = passage.text.replace(/^\$ /, '');
  // A block with no language may draw a tree of folders.
  return kind !== 'path' || ((passage.language !== '' || name.startsWith('./')) && runsFile(command, name));
}
