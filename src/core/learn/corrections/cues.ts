import { OBJECTS } from './languages';

/** A way in which people redirect someone. Patterns read a sentence as `normalise` gives it. */
export interface Cue {
  name: string;
  /** Cues of one force share a weight beside their own, so a rare one is fitted like its fellows. */
  force: 'blunt' | 'hint';
  pattern: RegExp;
  /** It counts only at the start of the prompt, or only outside a question. */
  place?: 'opening' | 'statement';
}

const NOT = 'not|dont|doesnt|didnt|isnt|arent|wasnt|wont|cant|hasnt|havent';
const FAULT = 'fail\\w*|broken|breaks?|crash\\w*|errors?|erroring|bugs?|missing|hangs?|stuck|empty|blank';
const INTERJECTIONS = '(?:(?:oh|ah|uh|um|hm+|ok|okay|well|so|sorry|hey|yes|yeah)\\W+){0,2}';

export const CUES: Cue[] = [
  opening('refusal', 'blunt', [
    'no(?! (?:problem|worries|rush)\\b)',
    'not (?:that|this|quite|really|like|exactly|yet|there|now)',
  ]),
  opening('halt', 'blunt', [
    'wait(?! (?:for|until)\\b)',
    'stop(?! the )',
    'hold on|hang on',
    'actually',
    'never ?mind|nvm',
  ]),
  cue('prohibition', 'blunt', [
    '(?:^|[,;:-] |(?:and|but|so|please|just|no|also|now) )dont(?! (?:worry|hesitate|forget|know|care|mind|have)\\b)',
    '(?:i|we) (?:really )?(?:dont|didnt|never) (?:really |actually )?(?:want|need|use|ask\\w*|say|said|mean|tell|told)',
    'dont (?:use|do|add|change|touch|make|create|remove|delete|put|run|commit|push|edit|modify|write)',
    '(?:we|you) (?:shouldnt|must not|should never)',
    'no need|stop \\w+ing|^(?:please )?never',
  ]),
  cue('verdict', 'blunt', [
    'wrong(?! with\\b)|incorrect\\w*|inaccurate|misunderst\\w+|misread|hallucinat\\w+',
    'nonsense|no sense|doesnt make (?:any )?sense',
    '(?<!if )(?:not|isnt|doesnt (?:look|seem|sound|feel)) (?:quite |really )?(?:right|correct|true|good|what|how)',
    '(?:not|isnt) the (?:point|same|right)',
  ]),
  cue('persistence', 'blunt', [
    `still (?:\\w+ ){0,3}(?:${NOT}|${FAULT}|no|nothing|same|there|too|issues?|problems?)(?! sure\\b)`,
    'still (?:see|get|show|happen|say|look|appear|throw)\\w*',
    `same (?:error|issue|problem|failure|result|bug)|(?:${FAULT}|broke) again`,
    'nothing (?:has )?(?:changed|happen\\w*)|no (?:change|difference|luck)',
  ]),
  cue('malfunction', 'blunt', [`(?:${NOT}|no longer|stopped) (?:\\w+ ){0,2}(?:work|works|working|fix|fixed|help)`]),
  cue('undoing', 'blunt', [
    'revert|undo|(?:roll|put|change|bring|switch|add) (?:\\w+ ){0,3}back',
    'start over|scratch that|change (?:of|in) plans?',
  ]),
  cue('reminder', 'blunt', [
    'i (?:just |already |never |clearly )?(?:said|told|asked|meant|mean|wanted|thought|expected)',
    'i was (?:asking|talking|expecting)|we (?:agreed|said|decided)',
  ]),
  cue('blame', 'blunt', [
    'why (?:did|didnt|are|arent|do|would|have|havent|were) (?:you|we)|why you|what (?:are|were) you doing',
    'you (?:just |have |also |still |completely )?(?:forgot|missed|broke|ignored|skipped|removed|deleted|overwrote)',
    'you (?:didnt|havent|arent|never|keep|left|messed|should have)|youre (?:not|still)|supposed to',
    'who (?:told|asked) you|without asking',
  ]),
  cue('substitution', 'blunt', ['instead(?!,)|rather than', '(?:id|would) (?:rather|prefer)|i prefer']),
  cue('dislike', 'blunt', [
    '(?:dont|not sure i) (?:really )?(?:like|love|agree|think)|not a fan|disagree',
    '(?:too|(?:is|thats|its|way) to) (?:much|many|long|big|small|slow|wide|verbose|large|short|compl\\w+)',
    'ugly|hacky|overkill|over-?(?:engineer|complicat)\\w*|terrible|awful|horrible|worse|useless|sucks',
  ]),
  cue('exasperation', 'blunt', ['wtf|ffs|ugh|argh|fuck\\w*|shit|damn\\w*|come on|seriously|what the (?:hell|heck)']),
  { name: 'objects', force: 'blunt', pattern: OBJECTS },

  cue('exclusion', 'hint', ['(?:\\w, |^|and |but )not(?= (?!sure|yet|only)\\w)']),
  opening('objection', 'hint', ['but|however|hm+|well']),
  cue('challenge', 'hint', [
    'why(?! we\\b)|are you sure|how come|did you (?:even|actually|really)',
    '(?:isnt|arent|shouldnt|wouldnt|couldnt|cant|dont|didnt|doesnt) (?:it|we|you|your|that|this|there|the)',
    '(?:can|could|should) (?:we|you) not|do we (?:really |even )?need',
  ]),
  cue('opinion', 'hint', ['i (?:think|feel|believe|want|need)|feels? like|id like|im (?:\\w+ )?(?:concerned|worried)']),
  cue('norm', 'hint', ['should(?! (?:i|we|this|it|that|there)\\b)|shouldnt|must|needs? to be|has to|always|never']),
  cue('reduction', 'hint', [
    'remove|get rid|without|simpler|shorter|smaller|less|unnecessary|redundant',
    '(?:^|(?:you|we|lets|please) )(?:just|only)|(?:keep|leave) (?:it|the)',
  ]),
  cue('adjustment', 'hint', [
    '(?:make|change|move|rename|swap|replace|put|redo|rewrite) (?:it|that|them|this)',
    'bigger|larger|longer|wider|a (?:bit|little) (?:\\w+er|more|too)',
  ]),
  {
    ...cue('symptom', 'hint', [
      `(?<!(?:if|or|why) (?:\\w+ ){0,2})(?:${NOT})(?! (?:sure|know|understand|worry|care|mind|forget|found)\\b)`,
      `(?:is|are|its|was|now|keeps|i get|i got|i see|getting|throws|gives|shows) (?:an? |this |the )?(?:${FAULT})`,
      '\\w+ (?:fails|failed|broke|breaks|crashes|crashed|hangs|disappear\\w*)',
      'nothing|no longer|(?:is|are|looks?|seems?|feels?) (?:off|gone|weird|odd|broken)',
    ]),
    place: 'statement',
  },
  cue('contrast', 'hint', ['(?<=\\S )but|though|although|however|actually|still|again|already|anymore']),
];

/** Agreement or thanks with no "but", after which a "don't" more often shapes the next step than faults the last. */
export const ASSENT = new RegExp(
  '^(?:ok\\W+)?(?:yes|yeah|yep|yup|sure|great|perfect|nice|good|thanks|thank you|awesome|cool|lgtm|looks good|' +
    'sounds good|go ahead|do it|continue|proceed|go on|keep going)\\b(?!.*\\bbut\\b)',
);

/** The agent says that its work is finished or works. */
export const CLAIM =
  /\b(?:done|fixed|implemented|added|updated|changed|resolved|completed?|committed|pushed|pass(?:es|ed|ing)?|clean|green|ready|should (?:now|work))\b/i;

/** The agent's next words grant that the person was right. */
export const CONCESSION =
  /\b(?:you(?:'re| are|’re) (?:\w+ )?(?:right|correct)|sorry|apolog|my (?:bad|mistake)|i (?:missed|forgot|should have|was wrong))|说得对|抱歉|对不起|おっしゃる|申し訳|죄송|tienes razón|tem razão|as raison|hast recht|прав[ы,. ]/i;
/** They take in a change of course, where a new task is just begun. */
export const UPTAKE =
  /^\W*(?:right|ah|oh|understood|i understand|agreed|correct|fair|(?:good|great|excellent) (?:catch|point|call))\b/i;

function cue(name: string, force: Cue['force'], phrases: string[]): Cue {
  return { name, force, pattern: new RegExp(`\\b(?:${phrases.join('|')})\\b`) };
}

function opening(name: string, force: Cue['force'], phrases: string[]): Cue {
  return { name, force, place: 'opening', pattern: new RegExp(`^${INTERJECTIONS}(?:${phrases.join('|')})\\b`) };
}
