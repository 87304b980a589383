// What a line of guidance orders and forbids, where it does so plainly.
import { mentionsIn } from '../../analyst';
import { inlineCode, rememberFor } from '../../base';
import type { Guidance } from '../instructions/guidance';
import { introductionOf, passageAt, sentencesOf, statementsOf, wordsIn, type Passage } from '../instructions/passages';

/** One sentence of guidance that tells agents to do something, or not to. */
export interface Order {
  passage: Passage;
  /** Without marks of emphasis or a label before it. */
  sentence: string;
  forbids: boolean;
  /** It holds only in some case, or for some purpose. */
  isConditional: boolean;
  /** The code that it says to use or run, and the code that it says not to. */
  wanted: string[];
  shunned: string[];
}

const VERBS =
  'use|run|prefer|write|keep|add|make|follow|check|put|call|import|commit|push|create|update|include|edit|modify|install|test|format|indent|read|ask|ensure|verify|name|return|wrap|mock|log|throw|squash|rebase|merge|amend|sign|export|declare|document|limit|target|set';
const FORBIDS =
  /^(?:(?:you|we|agents?) )?(?:(?:(?:must|should) )?never|(?:must|should) not|do not|don['’]t|avoid|no)\b/i;
const DEMANDS = new RegExp(`^(?:(?:you|we|agents?) )?(?:always|must|should|only|${VERBS})\\b`, 'i');
const CONDITION =
  /\b(?:unless|except|without|when(?:ever)?|if|until|before|after|during|while|where|for|in|on|inside|from|to|with|as|just|yourself|locally|manually|automatically|unconditionally|blindly|casually|repeatedly|twice|again|concurrently|alone|only)\b/i;
/** These read like conditions, and leave no case out. */
const EVERYWHERE =
  /\b(?:(?:in|for) (?:this|the) (?:repo\w*|project|codebase)|for any\w*(?: reason)?|with(?= `--)|(?<=(?:edit|modify|change|touch) )(?:\w+ ){0,2}(?:in|inside)(?= `)|manually(?=\W*$| edit))/gi;
/** Headings and leads under which an entry shows what not to do. */
export const WARNS =
  /\b(?:don['’]?ts?|do not|never|avoid|wrong|bad|incorrect|anti-?patterns?|mistakes|forbidden|prohibited|deprecated)\b|❌/i;

/** What stands before the thing that is forbidden. "Never skip `make test`" forbids no `make test`. */
const IS_OBJECT =
  /\b(?:use|using|run|running|call|invoke|execute|pass|(?:commit|push|install) with|not|never|avoid|no|instead of|rather than|(?:edit|modify|change|touch)(?:(?: \w+){0,2} (?:in|inside|under))?)(?: (?:a|an|the|bare|plain|raw))* (?:`,? (?:or |nor )?)*$/i;
const TOOLS = 'npm|npx|pnpm|yarn|bun|pip3?|poetry|conda|uv|sudo';

/** Other usual ways of giving an order, each as the plain imperative. */
const PHRASINGS: [RegExp, string][] = [
  [/^please,? /i, ''],
  [/^(`[^`]+`) is (?:strictly )?(?:forbidden|banned|prohibited|not allowed)\b/i, 'Never use $1'],
  [
    /^[^`]*(`[^`]+`) (?:is|are) (?:auto-?)?generated\b.*\b(?:do not|don['’]t|never) (?:edit|modify|change)(?: it| them)?(?: by hand| manually| directly)?\W*$/i,
    'Never edit $1.',
  ],
  [
    /^(?:never|do not|don['’]t) push (?:directly )?to (?:the )?`?(main|master)`?(?: branch)?(?: directly)?(?=\W*$| [-–—]|;)/i,
    'Never run `git push origin $1`',
  ],
  [
    new RegExp(
      String.raw`(?<=\b(?:use|run|not|never|of|than|or) )(${TOOLS})(?=[,.;]| or | instead | not |$)(?=[^\x60]*(?:\x60[^\x60]*\x60[^\x60]*)*$)`,
      'gi',
    ),
    '`$1`',
  ],
];

export const ordersIn = rememberFor((file: Guidance): Order[] =>
  statementsOf(file).flatMap((passage) => {
    if (passage.kind === 'row') return [];
    const [lead, heading] = [introductionOf(passage), passage.headings.at(-1) ?? ''];
    const isListedBan =
      passage.kind === 'item' && /^\W*(?:never|do not|don['’]?ts?)(?: do(?: th\w+)?)?\W*$/i.test(lead || heading);
    return sentencesOf(passage.text).flatMap((written, index) => {
      const bare = written
        .replace(/(`[^`]*`)|\*+|\b_+|_+\b/g, '$1')
        .replace(/^[^\w`]*(?:(?!never|always)[\w -]{1,24}: )?/i, '');
      const sentence = plainly(isListedBan && index === 0 && !FORBIDS.test(bare) ? `Never ${bare}` : bare);
      const forbids = FORBIDS.test(sentence);
      if (!forbids && (!DEMANDS.test(sentence) || WARNS.test(`${lead} ${heading}`))) return [];
      const mentions = mentionsIn(sentence);
      const having = (...stances: string[]): string[] =>
        mentions.flatMap(({ code, stance = '' }) => (stances.includes(stance) ? code : []));
      const shunned = having('shun').filter((code) =>
        IS_OBJECT.test(wordsIn(sentence.slice(0, sentence.indexOf(inlineCode(code))))),
      );
      // What follows a dash or a semicolon gives the reason or the way round.
      const [clause = ''] = wordsIn(sentence.replace(EVERYWHERE, '')).split(/ [-–—]+ |—|; |: | \(| because | since /);
      const isConditional =
        CONDITION.test(clause) ||
        /\b(?:unless|except)\b/i.test(passage.text) ||
        /\b(?:when|if|for|during|while)\b/i.test(lead);
      return { passage, sentence, forbids, isConditional, wanted: having('run', 'use'), shunned };
    });
  }),
);

function plainly(sentence: string): string {
  return PHRASINGS.reduce((text, [phrasing, plain]) => text.replace(phrasing, plain), sentence);
}

/** Whether the line gives this code as what not to do. */
export function isShunned(file: Guidance, line: number, code: string): boolean {
  const passage = passageAt(file, line);
  if (!passage) return false;
  const { text, kind, lead, headings } = passage;
  const above = kind === 'code' ? (passageAt(file, line - 1)?.text.match(/^#.*/)?.[0] ?? '') : '';
  if (kind === 'code')
    return WARNS.test([text.replace(/^[^#]*/, ''), above, sentencesOf(lead).at(-1), headings.at(-1)].join(' '));
  const isDenied = new RegExp(
    String.raw`\x60[^.;\x60]{0,12}\b(?:does not|doesn['’]t|will not|won['’]t|fails|is (?:not|wrong|broken))`,
  );
  return (
    text.includes('❌') ||
    isDenied.test(text.slice(text.indexOf(code) + code.length, text.indexOf(code) + code.length + 30)) ||
    mentionsIn(text.replace(/(`[^`]*`)|\*+/g, '$1')).some((each) => each.stance === 'shun' && each.code.includes(code))
  );
}
