import { inlineCode, slug, splitSpans } from '../../base';
import { LASTING, NEGATION, REMINDS } from './languages';
import { termsOf } from './subject';

/** One thing that a person asked for, in their words, with what led up to it left out. */
export interface Wish {
  /** An imperative where its form is known, and otherwise as typed. */
  rule: string;
  terms: string[];
  /** An `instruction` could be followed by a stranger, where a `request` points at what only that conversation saw. */
  form: 'instruction' | 'request' | 'question' | 'remark';
  /** The person said that it holds beyond the task in hand. */
  standing: boolean;
  /** It rules something out, recalls something or sets a gate, where a plain order may be only the next task. */
  pointed: boolean;
}

const LONGEST_RULE = 180;
const MOST_TERMS = 14;
const VERBS =
  `use|run|put|keep|write|add|make|prefer|avoid|follow|check|ask|update|commit|push|create|remove|delete|leave|name|
  import|call|read|test|verify|include|place|store|move|format|prefix|wrap|split|return|log|mock|install|open|start|
  show|give|answer|reply|explain|mention|edit|change|modify|touch|rebase|merge|squash|amend|branch|build|lint|stage|
  skip|set|pass|throw|raise|catch|handle|validate|document|comment|generate|regenerate|hard-?code|assume|guess|sign|
  deploy|restart|bump|pin|sort|reuse|rely|disable|ignore|suppress|print|wait|tell|look|do|work|stick|review|mark|go|
  fix|implement|proceed|delegate|analy[sz]e|investigate|respond|resolve|rename|reduce|choose|pick|take|try|let|describe|translate|report|list|share|save|bring|stay|switch|bundle|fold|cover|consult|confirm`.replace(
    /\s/g,
    '',
  );

const FILLER =
  /^(?:(?:no+(?=[,.!]| (?:use|don))|nope|ok(?:ay)?|oh|hey|hm+|ugh|wait(?=,)|actually|please|pls|plz|again|also|and(?: that)?|but|so|then|now|just|yes|yeah|yep|great|good(?=,)|cool|perfect|thanks|alright|btw|note|important|wrong(?: again)?|like i said|as i said|i (?:already |just )?(?:said|told you)(?: to| that)?|i think|remember(?! to)(?: that)?)\b[\s,:!.-]*|(?:不对|不是|又?错了|我说过了?|好的?|对|嗯|另外|还有)[，,]\s*|然后|请你?)+/i;
const FROM_NOW =
  /(?:^(?:in (?:the )?future|next time|as a rule)|[, ]*\b(?:from now on|from here on(?: out)?|going forward))\b[,:]?/i;
const CONDITION = /^(?:when(?:ever)?|if|before|after|once|every time|each time|for|in|as long as)\b/i;
const MODAL = '(?:should|must|need to|have to)';

/** How a wish is put, and how an instruction says the same. The first that fits is used. */
const FORMS: [pattern: RegExp, instruction: string][] = (
  [
    [`(?:you (?:always|keep) forget(?:ting)? to|you never(?= (?:${VERBS})\\b))`, 'Always'],
    [
      `(?:(?:we|you) ${MODAL} |we |make sure (?:to|you|we) |remember to |(?:can|could) you )?always(?= (?:${VERBS})\\b)`,
      'Always',
    ],
    [
      `(?:(?:we|you) ${MODAL} |we |make sure (?:to|you|we) |(?:don'?t|do not) (?=ever))?n?ever(?: ever)?(?= (?:${VERBS})\\b)`,
      'Never',
    ],
    [
      `(?:you forgot to|(?:why )?(?:you didn'?t|didn'?t you)|(?:don'?t|do not) forget to|remember to|make sure (?:to|you))`,
      '',
    ],
    [
      `(?:(?:we )?(?:don'?t|do not)|(?:we|you) (?:shouldn'?t|should not|must not)|why did you|(?:can|could) you (?:please )?not|not to|i (?:don'?t|do not) want you to)(?= (?:${VERBS})\\b)`,
      'Do not',
    ],
    [`(?:stop|why are you|you keep|why do you keep)(?= \\w+ing\\b)`, 'Avoid'],
    [`i (?:would )?prefer(?= .* (?:over|to) )`, 'Prefer'],
    [
      `(?:(?:we|you) ${MODAL}|(?:can|could|would) (?:you|we)|i want you to|feel free to|let'?s|we(?= use))(?: please| just| also)*(?= (?:${VERBS})\\b)`,
      '',
    ],
    // "Build is slow" and "do we need it" begin with a verb's spelling and order nothing.
    [`(?=(?:only )?(?:${VERBS}) (?!(?:\\S+ ){0,2}(?:is|are|was|has|have|fails?|failed)\\b|(?:we|you|i|not) ))`, ''],
    ['(?=不要(?![啊了，])|别|禁止|以后|今后|每次|一律|记得|务必)', ''],
  ] as const
).map(([source, instruction]) => [new RegExp(`^${source}\\s*`, 'i'), instruction]);

/** Where a sentence goes on to ask for something else. */
const NEXT_WISH = new RegExp(
  `(?<=[,;:]| [-–—]) (?=(?:and |but |then |also |please )*(?:${VERBS}|don'?t|always|never|remember|let'?s|can you|we use|i want)\\b)|` +
    ` (?=(?:and|but) (?:don'?t|do not|always|never|make sure|remember|that)\\b)|(?<=[，,；]) ?(?=不要|别|请|以后|记得|注意|另外)`,
  'i',
);
/** Words that point at something which only that conversation could see. */
const POINTING =
  /\b(?:th(?:is|ese|ose)(?! (?:repo|project|codebase))|here|there|now|yet|above|below|again|too|as well|either|following|other one|option \w|line \d+)\b|^(?:\S+ ){1,3}(?:it|them)\b|^(?:\S+ ){1,2}(?:that|both|\d+)\b|\bthat$|#\d|\b\d{3}|\d\.\d+\.|:\/\/|[ `@](?:~|\/\w+)\/|\[REDACTED|这(?!个项目)|那|刚才/i;
/** The reason or the worry that follows a wish. */
const ASIDE = /(?<=\S+ \S+ \S+), (?:so|because|since|as|otherwise|it|it's|i|we|they|that's) .*/i;
const UNASKED = /\b(?:without (?:asking|being asked|(?:my )?(?:permission|approval))|unless (?:i|asked|told)\b).*/i;
const GATE = /\binstead\b|\bbefore (?:\w+ ){0,2}(?:commit|push|open|merg|finish|report)/i;
/** It says how things are, or is a line of a log, and wants nothing. */
const REPORT =
  /^(?!.*\b(?:should|must|needs?|want|only|better|too|not)\b).*(?:\b(?:is|are|was|has|seems?|fail\w*|cannot|still|got|did|it's)\b|\w=|": |\d.*\d.*\d|^exit )/i;
const FAILING_CHECK =
  /\b(test|spec|lint|build|ci|type ?check)(?:s|er|ing)?\b(?: (?:is|are|still|now|keeps?))* (?:fail|broken|red\b|not passing)/i;
const QUESTION = /[?？]$|[吗呢][。]?$|^(?:why|did|didn'?t|shouldn'?t|can'?t|is|are|do (?:we|you)|what|how)\b/i;

/** The wishes in a sentence. A condition stays with what it governs, and a prohibition with its alternative. */
export function wishesIn(sentence: string): Wish[] {
  const clauses: { condition: string; typed: string }[] = [];
  let condition = '';
  for (const part of sentence.replace(FROM_NOW, '').trim().split(NEXT_WISH)) {
    const typed = part.replace(FILLER, '');
    const last = clauses.at(-1);
    if (last && !condition && !/^(?:and|also)\b/i.test(part) && areAlternatives(last.typed, typed))
      last.typed += /[，；]$/.test(last.typed) ? part : ` ${part}`;
    else if (CONDITION.test(typed) && typed.endsWith(',')) condition += `${typed} `;
    else {
      clauses.push({ condition, typed });
      condition = '';
    }
  }
  if (condition) clauses.push({ condition: '', typed: condition.trim() });
  return clauses.flatMap((clause) => wishOf(clause.condition, clause.typed, FROM_NOW.test(sentence)) ?? []);
}

/** "The tests still fail" asks for nothing, but after work it implies a wish. The words are Forge's, so it is never a rule. */
export function wishInComplaint(sentence: string): Wish | undefined {
  const check = FAILING_CHECK.exec(sentence)?.[1]?.toLowerCase();
  if (!check) return undefined;
  const passes = /^(?:test|spec)/.test(check) ? 'the tests pass' : check === 'ci' ? 'CI passes' : `the ${check} passes`;
  const rule = `Check that ${passes.replace('lint', 'linter')} before you report work as done.`;
  return { rule, terms: [`+${slug(passes)}`], form: 'request', standing: false, pointed: true };
}

/** As in "don't use pip, use uv", either way round. */
function areAlternatives(first: string, second: string): boolean {
  const bans = (text: string): boolean => /^(?:Do not|Never|Avoid|不要|别)/.test(reword(text) ?? '');
  return bans(first) ? !bans(second) : bans(second) && /^(?:always )?use\b/i.test(reword(first) ?? '');
}

function wishOf(condition: string, clause: string, fromNow: boolean): Wish | undefined {
  const typed = clause.replace(ASIDE, '');
  const instruction = reword(typed);
  const body = instruction ?? typed.replace(/[\s,;:.!，。！；：–—-]{1,20}$/, '');
  const text = (condition ? condition + lowerFirst(body) : body).replace(/\s*\S+:\/\/\S+/g, ' …').trim();
  const asks = instruction === undefined && QUESTION.test(body);
  // "Why aren't we using tables?" wants them, and "you pushed without asking" wants no push.
  const meant = asks ? text.split(NEGATION).join(' ') : text.replace(UNASKED, '');
  const terms = termsOf(UNASKED.test(text) && !NEGATION.test(meant) ? `not ${meant}` : meant);
  if (text.length > LONGEST_RULE || /\w{32}/.test(text) || terms.length === 0 || terms.length > MOST_TERMS)
    return undefined;
  const selfContained = !POINTING.test(condition + body) && !POINTING.test(body) && !typed.endsWith(':');
  const standing = fromNow || LASTING.test(text) || UNASKED.test(text);
  const pointed =
    REMINDS.test(typed) || (instruction !== undefined && (NEGATION.test(text) || GATE.test(condition + typed)));
  if (!instruction && !asks && !standing && !pointed && REPORT.test(text)) return undefined;
  return {
    rule: upperFirst(markCode(text)) + (/[?？]$/.test(text) ? '' : /\p{sc=Han}/u.test(text) ? '。' : '.'),
    terms,
    form: instruction ? (selfContained ? 'instruction' : 'request') : asks ? 'question' : 'remark',
    standing,
    pointed,
  };
}

function reword(clause: string): string | undefined {
  const [pattern, opening] = FORMS.find(([form]) => form.test(clause)) ?? [];
  const unbidden = /^(?:who (?:told|asked) you|i (?:didn'?t|did not|never) (?:ask|tell) you) to (\w[^.?!,]*)/i.exec(
    clause,
  );
  if (!pattern) return unbidden ? `Do not ${unbidden[1]} unless asked` : undefined;
  const rest = clause
    .replace(pattern, '')
    .replace(/(?:[\s,;:.!?，。！–—]|\b(?:please|pls|plz|thanks|thx|ok|instead|btw)\b){1,20}$/i, '');
  return `${opening} ${rest}`.trim();
}

/** Puts backticks around flags, file names and deep paths. "And/or" has one slash, so one slash proves nothing. */
function markCode(text: string): string {
  const code =
    /(?<=^| )@?(--[a-z][\w-]*|[\w.-]+\/[\w.-]+\/[\w./-]*[\w/]|[\w./-]*[\w-]{2}\.[a-z]{2,4}(?<!\.js|\.com))(?=[ ,]|$)/g;
  return splitSpans(text)
    .map((span) => (span.code ? inlineCode(span.text) : span.text.replace(code, '`$1`')))
    .join('');
}

function upperFirst(text: string): string {
  return /^[a-z]+ /.test(text) && !/\p{sc=Han}/u.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}

function lowerFirst(text: string): string {
  return text.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}
