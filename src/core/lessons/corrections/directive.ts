import { inlineCode, splitSpans } from '../../text/markdown';
import { terms } from '../../text/terms';

/** A sentence of a person's, reworded as a line for an instruction file. */
interface Directive {
  rule: string;
  /** What it is about: each stem with `+` when wanted and `-` when not, so that opposite wishes share nothing. */
  terms: string[];
  /** The person said that it holds beyond the task in hand. */
  standing: boolean;
  /** It rules something out or recalls something, where a plain order may be only the next task. */
  pointed: boolean;
}

const LONGEST_RULE = 180;
const VERBS =
  `use|run|put|keep|write|add|make|prefer|avoid|follow|check|ask|update|commit|push|create|remove|delete|leave|name|
  import|call|read|test|verify|include|place|store|move|format|prefix|wrap|split|return|log|mock|install|open|start|
  show|give|answer|reply|explain|mention|edit|change|modify|touch|rebase|merge|squash|amend|branch|build|lint|stage|
  skip|set|pass|throw|raise|catch|handle|validate|document|comment|generate|regenerate|hard-?code|assume|guess|sign|
  deploy|restart|bump|pin|sort|reuse|rely|disable|ignore|suppress|print|wait|tell|look|do|work|stick`.replace(
    /\s/g,
    '',
  );

const FILLER =
  /^(?:(?:no+|nope|ok(?:ay)?|oh|hey|wait|actually|please|pls|plz|again|also|and|but|so|just|yes|yeah|btw|note|important|like i said|as i said|i (?:already |just )?(?:said|told you)(?: to| that)?|remember(?! to)(?: that)?)\b[\s,:!.-]*)+/i;
const LASTING = /[, ]*\b(?:from now on|going forward|in (?:the )?future|next time|as a rule)\b[,:]?/i;
const CONDITION = /^(?:when(?:ever)?|if|before|after|every time|each time|for|in)\b/i;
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
      'Remember to',
    ],
    [
      `(?:(?:we )?(?:don'?t|do not)|(?:we|you) (?:shouldn'?t|should not|must not)|why did you|(?:can|could) you (?:please )?not|not to|i (?:don'?t|do not) want you to)(?= (?:${VERBS})\\b)`,
      'Do not',
    ],
    [`(?:stop|why are you|you keep|why do you keep)(?= \\w+ing\\b)`, 'Avoid'],
    [`i (?:would )?prefer(?= .* (?:over|to) )`, 'Prefer'],
    [
      `(?:(?:we|you) ${MODAL}|(?:can|could|would) (?:you|we)|i want you to|let'?s|we(?= use))(?: please| just)*(?= (?:${VERBS})\\b)`,
      '',
    ],
    // "Build is slow" and "do we need it" begin with a verb's spelling and order nothing.
    [`(?=(?:only )?(?:${VERBS}) (?!(?:\\S+ ){0,2}(?:is|are|was|has|have|fails?|failed)\\b|(?:we|you|i|not) ))`, ''],
  ] as const
).map(([source, instruction]) => [new RegExp(`^${source}\\s*`, 'i'), instruction]);

const FAILING_CHECK =
  /\b(tests?|specs?|lint)(?:er|ing)?\b(?: (?:is|are|still|now|keeps?))* (?:fail|broken|red\b|not passing)|\b(build|ci|type ?check)\b(?: (?:is|still|now|keeps?))* (?:fail|broken|red\b|not passing)/i;

/** Words that point at something which only that conversation could see. */
const POINTING =
  /\b(?:th(?:is|ese|ose)(?! (?:repo|project|codebase))|here|there|now|yet|above|below|again|option \w|line \d+)\b|^(?:\S+ ){1,2}(?:it|that|them|both|\d+)\b|\bthat$|\[REDACTED/i;
const NEGATION = /\b(?:do not|don'?t|never|not|no|avoid|without|instead of|rather than|over)\b/i;
/** Words that any instruction may hold, and that would make unrelated ones look alike. */
const EMPTY_TERMS = terms(
  'always ever remember make sure prefer add put keep thing stuff code file change fix new way time run project repo',
);

/** The instruction in a sentence, if it holds one that a stranger to the conversation could follow. */
export function directiveIn(sentence: string): Directive | undefined {
  const lasting = LASTING.test(sentence);
  const clauses = sentence
    .replace(LASTING, '')
    .trim()
    .split(/(?<=[,;:]| [-–—]) /);
  for (let index = 0; index < clauses.length; index += 1) {
    const instruction = reword(clauses.slice(index).join(' ').replace(FILLER, ''));
    if (!instruction) continue;
    const before = clauses.slice(0, index).join(' ').replace(FILLER, '');
    const rule = CONDITION.test(before) ? `${before} ${lowerFirst(instruction)}` : instruction;
    if (rule.length > LONGEST_RULE || POINTING.test(instruction) || POINTING.test(rule) || /:$/.test(rule))
      return undefined;
    const signed = signedTerms(rule);
    const standing = lasting || /^(?:Always|Never) /.test(instruction) || /^(?:whenever|every time)/i.test(rule);
    const pointed = NEGATION.test(rule) || /\binstead\b|^Remember /i.test(`${instruction} ${sentence}`);
    return signed.length === 0
      ? undefined
      : { rule: `${upperFirst(markCode(rule))}.`, terms: signed, standing, pointed };
  }
  return undefined;
}

/** "The tests still fail" gives no order, but said to an agent that has just finished, it implies one. */
export function directiveInComplaint(sentence: string): Directive | undefined {
  const match = FAILING_CHECK.exec(sentence);
  const check = (match?.[1] ?? match?.[2])?.toLowerCase().replace(/s$| /, '');
  if (!check) return undefined;
  const passes =
    { lint: 'the linter passes', build: 'the build passes', ci: 'CI passes', typecheck: 'the type check passes' }[
      check
    ] ?? 'the tests pass';
  return {
    rule: `Check that ${passes} before you report work as done.`,
    terms: [`+${passes}`],
    standing: false,
    pointed: true,
  };
}

function reword(clause: string): string | undefined {
  const [pattern, opening] = FORMS.find(([form]) => form.test(clause)) ?? [];
  if (!pattern) return undefined;
  const rest = clause
    .replace(pattern, '')
    .replace(/(?:[\s,.!?]|\b(?:please|pls|plz|thanks|thx|ok|instead)\b){1,20}$/i, '');
  // "Don't push" is for the moment, and "never push" is for good.
  return rest.includes(' ') || /^(?:Always|Never)$/.test(opening ?? '') ? `${opening} ${rest}`.trim() : undefined;
}

/** A negation turns the words after it, until the clause ends or another negation turns them back. */
function signedTerms(rule: string): string[] {
  const signed = rule
    .split(/[,;]| but /)
    .flatMap((clause) =>
      clause
        .split(NEGATION)
        .flatMap((part, negations) =>
          [...terms(part)]
            .filter((term) => !EMPTY_TERMS.has(term))
            .map((term) => (negations % 2 === 0 ? '+' : '-') + term),
        ),
    );
  return [...new Set(signed)];
}

/** Puts backticks around flags, file names and deep paths. "And/or" has one slash, so one slash proves nothing. */
function markCode(text: string): string {
  const code =
    /(?<=^| )(?:--[a-z][\w-]*|[\w.-]+\/[\w.-]+\/[\w./-]*[\w/]|[\w./-]*[\w-]{2}\.[a-z]{2,4}(?<!\.js|\.com))(?=[ ,]|$)/g;
  return splitSpans(text)
    .map((span) => (span.code ? inlineCode(span.text) : span.text.replace(code, '`$&`')))
    .join('');
}

function upperFirst(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function lowerFirst(text: string): string {
  return text.charAt(0).toLowerCase() + text.slice(1);
}
