/** A way in which English speakers redirect someone. Patterns read a sentence as `normalise` gives it. */
export interface Cue {
  name: string;
  /** 1 suffices for a correction. Less needs another cue, or the situation, to add to it. */
  weight: number;
  pattern: RegExp;
  /** It counts only in the prompt's first sentence. */
  opening?: boolean;
}

const anyOf = (...sources: string[]): RegExp => new RegExp(sources.map((source) => `\\b(?:${source})\\b`).join('|'));
const opensWith = (source: string): RegExp =>
  new RegExp(`^(?:(?:oh|ah|uh|um|hm+|ok|okay|well|so|sorry|hey|yes|yeah)\\W+){0,2}(?:${source})\\b`);

const NOT = 'not|dont|doesnt|didnt|isnt|arent|wasnt|wont|cant|hasnt|havent';
const FAILS = 'fail\\w*|broken|breaks?|crash\\w*|errors?|erroring|bugs?|missing|hangs?|stuck|empty|blank';

export const CUES = [
  {
    name: 'refusal',
    weight: 1,
    opening: true,
    pattern: opensWith('no(?! (?:problem|worries|rush))|not (?:that|this|quite|really|like|exactly|yet|there|now)'),
  },
  {
    name: 'halt',
    weight: 1,
    opening: true,
    pattern: opensWith('wait(?! (?:for|until))|stop(?! the )|h[oa][ln][dg] on|actually|never ?mind|nvm'),
  },
  {
    name: 'prohibition',
    weight: 1,
    pattern: anyOf(
      '(?<!\\b(?:i|we|they|that|which|who|if you|why) )dont(?! (?:worry|hesitate|know|care|mind|have))',
      '(?:i|we) (?:really )?(?:dont|didnt|never) (?:really |actually )?(?:want|need|use|ask\\w*|say|said|mean|tell|told)',
      '(?:we|you) (?:shouldnt|must not|should never)|no need|stop \\w+ing|^(?:please )?never',
    ),
  },
  {
    name: 'verdict',
    weight: 1,
    pattern: anyOf(
      'wrong|incorrect\\w*|inaccurate|misunderst\\w+|misread|hallucinat\\w+|nonsense|no sense|doesnt make (?:any )?sense',
      '(?:not|isnt|doesnt (?:look|seem|sound|feel)) (?:quite |really )?(?:right|correct|true|good|what|how|the (?:point|same|right))',
    ),
  },
  {
    name: 'persistence',
    weight: 1,
    pattern: anyOf(
      `still (?:\\w+ ){0,3}(?:${NOT}|${FAILS}|no|nothing|same|there|too|see\\w*|get\\w*|show\\w*|happen\\w*|says?|look\\w*|issues?|problems?)`,
      `same (?:error|issue|problem|failure|result|bug)|nothing (?:has )?(?:changed|happen\\w*)|no (?:change|difference|luck)|(?:${FAILS}|broke) again`,
    ),
  },
  {
    name: 'malfunction',
    weight: 1,
    pattern: anyOf(`(?:${NOT}|no longer|stopped) (?:\\w+ ){0,2}(?:work|works|working|fix|fixed|help)`),
  },
  {
    name: 'undoing',
    weight: 1,
    pattern: anyOf(
      'revert|undo|roll (?:\\w+ )?back|(?:put|change|bring|switch|add) (?:\\w+ ){0,3}back|start over|scratch that|change (?:of|in) plans?',
    ),
  },
  {
    name: 'reminder',
    weight: 1,
    pattern: anyOf(
      'i (?:just |already |never |clearly )?(?:said|told|asked|meant|mean|wanted|thought|expected|was (?:asking|talking|expecting))|we (?:agreed|said|decided)',
    ),
  },
  {
    name: 'blame',
    weight: 1,
    pattern: anyOf(
      'why (?:did|didnt|are|arent|do|would|have|havent|were) (?:you|we)|why you|what (?:are|were) you doing|(?:were|are|was|youre) (?:not )?supposed to',
      'you (?:just |have |also |still |completely )?(?:forgot|missed|broke|didnt|havent|never|ignored|skipped|removed|deleted|overwrote|messed|keep|left|should have|arent)|youre (?:not|still)',
    ),
  },
  { name: 'substitution', weight: 1, pattern: anyOf('instead|rather than|(?:id|would) (?:rather|prefer)|i prefer') },
  {
    name: 'dislike',
    weight: 1,
    pattern: anyOf(
      '(?:dont|not sure i) (?:really )?(?:like|love|agree|think)|not a fan|disagree|too? much|too (?:many|long|big|small|slow|wide|verbose|large|short|compl\\w+)',
      'ugly|hacky|overkill|over-?(?:engineer|complicat)\\w*|terrible|awful|horrible|worse|useless|sucks',
    ),
  },
  {
    name: 'exasperation',
    weight: 1,
    pattern: anyOf('wtf|ffs|ugh|argh|fuck\\w*|shit|damn\\w*|come on|seriously|what the (?:hell|heck)'),
  },

  { name: 'objection', weight: 0.5, opening: true, pattern: opensWith('but|however|hm+|well|sorry') },
  {
    name: 'contrast',
    weight: 0.25,
    pattern: anyOf('(?<=\\w.*)but|though|although|however|actually|still|again|already|anymore'),
  },
  { name: 'exclusion', weight: 0.75, pattern: /(?:,|^|\band|\bbut) not (?!sure|yet|only)\w/ },
  {
    name: 'challenge',
    weight: 0.5,
    pattern: anyOf(
      'why|are you sure|how come|did you (?:even|actually|really)|(?:isnt|arent|shouldnt|wouldnt|couldnt|cant|dont|didnt|doesnt) (?:it|we|you|your|that|this|there|the)|(?:can|could|should) (?:we|you) not|do we (?:really |even )?need',
    ),
  },
  {
    name: 'opinion',
    weight: 0.5,
    pattern: anyOf('i (?:think|feel|believe|want|need)|feels? like|id like|im (?:\\w+ )?(?:concerned|worried)'),
  },
  { name: 'norm', weight: 0.5, pattern: anyOf('should(?! (?:i|we))|shouldnt|must|needs? to be|has to|always|never') },
  {
    name: 'reduction',
    weight: 0.5,
    pattern: anyOf(
      'remove|get rid|without|simpler|shorter|smaller|less|unnecessary|redundant|(?:^|(?:you|we|lets|please) )(?:just|only)|keep (?:it|the)|leave (?:it|the)',
    ),
  },
  {
    name: 'symptom',
    weight: 0.5,
    pattern: anyOf(
      `(?:${NOT})(?! (?:sure|know|understand|worry|care|mind))|${FAILS}|nothing|there is no|theres no|no longer|disappear\\w*|gone|weird|(?:looks?|seems?|is) off`,
    ),
  },
] as const satisfies readonly Cue[];

export type CueName = (typeof CUES)[number]['name'];

/** Agreement or thanks, after which a "don't" or a "but" more often shapes the next step than faults the last. */
export const ASSENT =
  /^(?:ok\W+)?(?:yes|yeah|yep|yup|sure|great|perfect|nice|good|thanks|thank you|awesome|cool|lgtm|looks good|sounds good|go ahead|do it|continue|proceed|go on|keep going)\b/;

/** The agent says that its work is finished or works. */
export const CLAIM =
  /\b(?:done|fixed|implemented|added|updated|changed|resolved|completed?|committed|pushed|pass(?:es|ed|ing)?|clean|green|ready|should (?:now|work)|now \w+s)\b/i;
