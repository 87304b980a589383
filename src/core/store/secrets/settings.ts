// Values that are given to a telling name, in whatever syntax.
import { isSecret, type Binding, type Named } from './judge';
import { NAME_CUE, sensitivityOf } from './names';
import { GAP, QUOTED, type Finder, type Place } from './place';
import { isPath, isReference, looksRandom } from './values';

interface Syntax {
  /** What must precede the name on its line. */
  before?: RegExp;
  /** What stands between the name and the value. */
  between: RegExp;
  binding: Binding;
  /** What ends a value that has no quotes, besides white space. */
  stop?: RegExp;
}

const sticky = (source: string, flags = ''): RegExp => new RegExp(source, `y${flags}`);
const CLOSER = String.raw`(?:\\?["'\x60])?\]?`;
const TYPE = String.raw`(?:\??: ?&?(?:[Ss]tr(?:ing)?|SecretStr|text)\??| string|\[\])?`;

/** The first that fits counts. */
const SYNTAXES: Syntax[] = [
  // A record of a name and a value: Kubernetes, ECS, appSettings, a form's field, `--name X --value Y`.
  {
    before: /(?:name|key|id)(?:\\?["'])?\s*[:= ]\s*(?:\\?["'])?\/?(?:[\w.-]+[/:])*$|<(?:name|key)>[\w.]*$/i,
    between: sticky(
      String.raw`(?:[^\n]{0,60}?|[^\n]{0,20}\r?\n[^\n]{0,40}?)(?:[Vv]alue|secret-string|<string(?=>))(?:\\?["'])?(?:[ \t]*[:=>]|[ \t])[ \t]*`,
    ),
    binding: 'tight',
    stop: /[<,]/,
  },
  {
    before: /<[\w:]*$| (?:name|key|id)=["'][\w.]*$/,
    between: /["']?(?: [\w:]+="[^"]*")*>\s*(?:<!\[CDATA\[|(?=[^<]{1,4096}<\/))/y,
    binding: 'tight',
    stop: /<\/|\]\]>/,
  },
  { before: /[?&](?:amp;)?$/, between: /=/y, binding: 'tight', stop: /&/ },
  { before: /\w=[^;]*; ?$/, between: /=/y, binding: 'tight', stop: /;/ },
  // With nothing after the sign, a shell clears the variable.
  { between: /=(?![=>])(?! ["'])/y, binding: 'tight' },
  { before: /\s\/$|\$\{$/, between: /(?<!\/pw):[-=]?(?!\?)/y, binding: 'tight', stop: /\}/ },
  {
    between: sticky(
      String.raw`${CLOSER}${TYPE}(?:\*\*)?[ \t]*(?::?[:?+]?=>?|:(?!:)|：|<-|->(?= ))(?!=)(?:\*\*)?[ \t]*`,
    ),
    binding: 'loose',
  },
  // A default for a variable that is not set.
  { between: /["'\])]{0,3} ?(?:\|\||\?\?|\?:| or) ?(?=["'])/y, binding: 'loose' },
  // A pair of arguments, and a setter's only one.
  {
    before: /\w\((?: ?|[^()[\]]*, ?)\\?["'][\w.:#-]*$/,
    between: /\\?["']\)?(?:, ?|\.\w+\()(?=\\?["'])/y,
    binding: 'loose',
  },
  { before: /\.$/, between: /\((?=["'])/y, binding: 'faint' },
  {
    before: /(?:^|[\s"'`([])-{1,2}$/,
    between: sticky(String.raw`(?:${GAP}|["'], ?|\r?\n\s*- )(?!["']?-)`),
    binding: 'tight',
  },
  {
    before:
      /(?:\b(?:set|setx|setenv|config|add|put|ENV|ARG|define|SetEnv)(?: +(?:-{1,2}[\w-]+|[\w/.:-]*[/.:]))* +["']?[\w/.:-]*)$/,
    between: sticky(String.raw`["']?${GAP}(?:(?:--body|-b|--value)${GAP})?(?!-)`),
    binding: 'loose',
  },
  // A subcommand that sets one.
  { between: /(?<=(?:set|change|update)[\w-]{0,12}-password) (?!-)/y, binding: 'tight' },
  { between: /[ \t]*\.{3,80}:?[ \t]+/y, binding: 'loose' },
  // A table, and settings that only white space divides.
  { before: /[|│] *$/, between: / *[|│] */y, binding: 'faint' },
  { before: /^\s*$/, between: /(?:[ \t]{2,}|\t|(?<=\w[_-]\w+|\wpw) )(?=[!-~]+[ \t]*$)/my, binding: 'loose' },
  { between: /(?<=PSK|[Pp]assword) (?=")/y, binding: 'loose' },
  { before: /(?<![</])$/, between: /["']?[ \t]+/y, binding: 'faint' },
];

const CUES = new RegExp(NAME_CUE, 'gi');
/** From a cue to the end of its name, with the part before the cue as a group. */
const NAME = /(?<=((?:\w[\w-]{0,60})?))[\w-]{1,60}(?:\.[\w-]{1,40}){0,4}/y;
const QUOTED_VALUE = sticky(
  String.raw`(?:[bruf@](?=["']))?(?:${QUOTED}|(?<==)\{[^{}\n]{1,200}\}(?=;)|\x60[^\x60\n]{1,512}\x60)(?!\w)`,
);
const BLOCK = /(?:[|>][+-]?)?[ \t]*\r?\n([ \t]+)(?=\S)/y;
const LONGEST_LEAD = 80;
const LONGEST_VALUE = 4096;

export const SETTINGS: Finder = {
  cue: NAME_CUE,
  find(text) {
    const places: Place[] = [];
    CUES.lastIndex = 0;
    for (let cue; (cue = CUES.exec(text));) {
      NAME.lastIndex = cue.index;
      const [rest = '', opening = ''] = NAME.exec(text) ?? [];
      const [name, start] = [opening + rest, cue.index - opening.length];
      const end = (CUES.lastIndex = start + name.length);
      const sensitivity = sensitivityOf(
        /api[ .]/i.test(text.slice(Math.max(0, start - 4), start)) ? `api_${name}` : name,
      );
      if (!sensitivity) continue;
      const earlier = text.slice(Math.max(0, start - LONGEST_LEAD), start);
      const place = valueAfter(text, end, { name, sensitivity, before: earlier.slice(earlier.lastIndexOf('\n') + 1) });
      if (!place) continue;
      places.push(place);
      // The end of a value can be the name of the next secret.
      CUES.lastIndex = Math.max(end, place[1] - LONGEST_LEAD / 2);
    }
    return places;
  },
};

function valueAfter(text: string, nameEnd: number, named: Named): Place | undefined {
  if (/^[\w/]/.test(text.charAt(nameEnd))) return undefined;
  // In `auth.ts:12` and `/etc/passwd: denied` the name is a file's.
  if (named.name.includes('.') && isPath(named.name) && !/\.key$/.test(named.name)) return undefined;
  for (const { before, between, binding, stop } of SYNTAXES) {
    between.lastIndex = nameEnd;
    if (!between.test(text) || before?.test(named.before) === false) continue;
    if (binding === 'faint' && named.sensitivity === 'doubtful') return undefined;
    const start = between.lastIndex;
    if (binding === 'loose' && /^(?:[|>][+-]?)?[ \t]*\r?\n/.test(text.slice(start, start + 8)))
      return blockAt(text, start, named);
    const end = valueEnd(text, start, stop);
    if (!isSecret(text.slice(start, end), text.slice(end, end + 40), named, binding)) return undefined;
    return [start, binding === 'loose' ? phraseEnd(text, start, end, named) : end];
  }
  return undefined;
}

/** A bare value runs to white space, less the punctuation that belongs to what surrounds it. */
function valueEnd(text: string, start: number, stop: RegExp | undefined): number {
  QUOTED_VALUE.lastIndex = start;
  if (QUOTED_VALUE.test(text)) {
    // A shell joins quoted and bare parts, as in 'it'\''s'.
    const rest = text.slice(QUOTED_VALUE.lastIndex, QUOTED_VALUE.lastIndex + 200);
    return QUOTED_VALUE.lastIndex + (/^(?:(?:\\'|"'")'[^'\n]*')*/.exec(rest)?.[0].length ?? 0);
  }
  const ahead = text.slice(start, start + LONGEST_VALUE);
  if (text.endsWith('[CDATA[', start)) return start + Math.max(0, ahead.indexOf(']]>'));
  const word = /^(?:[\w+/=.%-]{200,}|(?:\\ |\S){0,200})/.exec(ahead)?.[0] ?? '';
  const [own = ''] = word.split(/&&|\|\||\\[nr]|[;,&](?=[\w .-]{2,30}=)|(?:\\?["'])?,\\?["']|`(?!\w)/, 1);
  let value = (stop ? (own.split(stop, 1)[0] ?? '') : own).replace(/(?:\\?["'][.:>)\]}/]*|[;,.\\])+$/, '');
  while (/[)\]}]$/.test(value) && value.split(/[)\]}]/).length > value.split(/[([{]/).length)
    value = value.slice(0, -1);
  return start + value.length;
}

/** In a settings file, a password without quotes may have spaces, and goes on to the end of its line. */
function phraseEnd(text: string, start: number, end: number, { sensitivity, before }: Named): number {
  if (sensitivity !== 'password' || /["'`]/.test(text.charAt(start)) || !/^\s*[\w.-]*$/.test(before)) return end;
  return end + (/^(?: [^\s#;:=(|&/\\]+){1,7}(?=\r?\n|$)/.exec(text.slice(end, end + 120))?.[0].length ?? 0);
}

/** The indented lines of a YAML block, or one bare value on the line below its name. */
function blockAt(text: string, at: number, named: Named): Place | undefined {
  BLOCK.lastIndex = at;
  const indent = BLOCK.exec(text)?.[1];
  if (indent === undefined || (named.before.trim() === '' && indent.length <= named.before.length)) return undefined;
  const start = BLOCK.lastIndex;
  const [first = '', ...rest] = text.slice(start, start + LONGEST_VALUE).split('\n');
  if (!/[|>]/.test(text.charAt(at))) {
    const [, lead = '', value = ''] = /^((?:- |(?:value|secure|default): )?)(\S+)\s*$/.exec(first) ?? [];
    const isValue =
      !value.endsWith(':') &&
      isSecret(
        value,
        '',
        named,
        (named.sensitivity === 'password' && named.before.trim() === '') || lead !== '' ? 'loose' : 'faint',
      );
    return isValue ? [start + lead.length, start + lead.length + value.length] : undefined;
  }
  const after = rest.findIndex((line) => !line.startsWith(indent));
  const block = [first, ...(after < 0 ? rest : rest.slice(0, after))].join('\n').trimEnd();
  const isKept = isReference(block) || (named.sensitivity === 'doubtful' && !looksRandom(block));
  return isKept ? undefined : [start, start + block.length];
}
