/** The small words by which a wish is known, in the languages that Forge has them for. Each is a pattern's alternatives. */
interface Language {
  /** "That is wrong", "I told you", "it still fails". */
  objects: string;
  /** "Do not", where it turns the words that follow. */
  not?: string;
  /** "Always", "from now on". */
  lasting: string;
  /** "Remember", "make sure". */
  reminds: string;
  /** "Before", "after", "when". */
  when: string;
  /** Words that say nothing of what a sentence is about. */
  empty?: string;
  /** It is written without spaces, or joins particles to its words. */
  unspaced?: true;
}

const LANGUAGES: Record<string, Language> = {
  english: {
    objects: 'i (?:said|told you)',
    not: "do not|don'?t|didn'?t|isn'?t|shouldn'?t|never|not|no|avoid|without|instead of|rather than",
    lasting:
      'always|never(?! mind)|whenever|next time|' + '(?:every|each) time|(?:after|before|on) (?:every|each)|for every',
    reminds:
      'remember|forg[eo]t|make sure|be sure|keep in mind|prefer|we (?:only |always )?use|convention|this (?:repo|project|codebase) (?:uses|is on)',
    when: 'before|after|when|once|until|unless|first|for each',
  },
  chinese: {
    objects:
      '^不是[，,啊呀的]|不对|错了|不要|(?<![特分区个类级识性差告])别(?![的人])|我(?:是)?说|还是不|仍然|撤回|怎么又',
    not: '不要|(?<![特分区个类级识性差告])别(?![的人])|不用|不许|禁止|而不是',
    lasting: '以后|今后|每次|一律|总是|永远|始终|都要',
    reminds: '记得|记住|注意|务必|必须|确保|别忘',
    when: '之前|之后|然后|先',
    empty:
      '不对|记得|注意|以后|每次|一律|这个|那个|这些|这里|那里|这样|一下|一个|现在|当前|可以|然后|就是|什么|怎么|为什么|是不是|是否|没有|还是|还有|应该|好像|' +
      '觉得|的话|里面|如果|因为|所以|但是|另外|问题|需要|我们|你的|我的|看看|看下|这么|不是|已经|或者|时候|继续|东西|地方',
    unspaced: true,
  },
  japanese: {
    objects: '違う|違います|ではなく|じゃなく|ないで|言った|やめて',
    lasting: '常に|必ず|今後|毎回|いつも',
    reminds: '忘れ',
    when: '前に|後に|てから',
    empty: 'くだ|さい|ください|して|します|です|ます|これ|それ|この|その|から|こと|ない|いる|ある',
    unspaced: true,
  },
  korean: {
    objects: '^아니|말고|지 ?마|말했',
    lasting: '항상|앞으로|매번|절대|반드시',
    reminds: '잊지',
    when: '전에|후에',
    unspaced: true,
  },
  spanish: {
    objects:
      'no (?:uses|hagas)|te (?:he dicho|dije)|en (?:vez|lugar) de|sigue (?:sin|fallando)|está mal|otra vez|por qué has',
    not: 'nunca|en (?:vez|lugar) de',
    lasting: 'siempre|nunca|a partir de ahora|cada vez',
    reminds: 'recuerda|olvides|asegúrate',
    when: 'antes de|después de|cuando',
    empty: 'el|la|los|las|de|del|en|es|un|una|que|por|para|con|se|lo|al|este|esta|esto|pero|favor|ahora',
  },
  portuguese: {
    objects: 'não (?:use|usa|faça)|já (?:disse|falei)|em vez de|ainda não|errado|por que você',
    not: 'não|em vez de',
    lasting: 'sempre|de agora em diante|toda vez',
    reminds: 'lembre|esqueça',
    when: 'depois de|quando',
    empty: 'os|da|dos|das|em|na|um|uma|com|isso|esse|essa|está|mas|você|agora',
  },
  french: {
    objects: "^non|n'?utilise pas|je t'?ai (?:déjà )?dit|au lieu de|toujours pas|pourquoi tu",
    not: 'pas|jamais|au lieu de',
    lasting: 'toujours|jamais|désormais|à chaque fois',
    reminds: "n'oublie|pense à",
    when: 'avant de|après|quand',
    empty: 'le|les|des|du|et|est|une|ce|ça|qui|dans|pour|sur|avec|je|tu|il|ne|mais',
  },
  german: {
    objects: '^nein|falsch|(?:an)?statt|gesagt|immer noch|schon wieder|warum \\p{L}+ du|bitte (?:nicht|keine?n?)',
    not: 'nicht|nie|niemals|keine?n?|(?:an)?statt',
    lasting: 'immer(?! noch)|nie|niemals|ab jetzt|jedes mal',
    reminds: 'vergiss|denk daran',
    when: 'bevor|nachdem|wenn',
    empty: 'der|die|das|den|dem|und|ist|ein|eine|einen|ich|wir|zu|mit|für|auf|von|im|bitte|auch|noch|aber|dass|mal',
  },
  russian: {
    objects: '^нет|не (?:надо|нужно|используй|так)|вместо|я же|неправильно|зачем ты|опять|сколько раз',
    not: 'не|вместо|нельзя',
    lasting: 'всегда|никогда|впредь|каждый раз',
    reminds: 'забудь|помни',
    when: 'перед|после|когда',
    empty: 'на|что|это|как|по|для|из|но|ты|мы|так|все|там|тут|ещё|еще|надо|нужно|давай',
  },
};

export const OBJECTS = inAnyLanguage('objects');
export const NEGATION = inAnyLanguage('not');
export const LASTING = inAnyLanguage('lasting');
export const REMINDS = inAnyLanguage('reminds');
export const WHEN = inAnyLanguage('when');
export const EMPTY_WORDS = new Set(Object.values(LANGUAGES).flatMap(({ empty }) => empty?.split('|') ?? []));

function inAnyLanguage(kind: Exclude<keyof Language, 'unspaced'>): RegExp {
  const phrases = (unspaced: boolean): string =>
    Object.values(LANGUAGES)
      .flatMap((language) => (Boolean(language.unspaced) === unspaced ? (language[kind] ?? []) : []))
      .join('|');
  // `\b` knows only the letters of English.
  return new RegExp(`(?<![\\p{L}-])(?:${phrases(false)})(?![\\p{L}-])|${phrases(true)}`, 'iu');
}
