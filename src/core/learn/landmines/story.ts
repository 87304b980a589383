// A group of failures as the kinds of cause need it for wording.
import { clip, groupBy, inlineCode, quotation, remember, tally, truncate } from '../../base';
import { baseOf, givesOrder, holdsRiskyCommand, isInterpreter, listOf, reasonIn, type Story } from '../../calls';
import type { Lesson } from '../lesson';
import { withoutMasks } from '../quotable';
import type { Cure } from './cure';
import { conversationsIn, kindOf, typicalOf, type Failure } from './failure';

type Told = Failure & { conversationId?: string };

const LONGEST_QUOTE = 110;

export function storyOf(all: readonly Told[], cure?: Cure, scope?: Lesson['scope']): Story {
  const kind = kindOf(all).name;
  const group = all.filter((each) => each.kind === kind);
  const { name = '', noun = '', line } = typicalOf(group);
  const subjects = subjectsOf(all);
  const named = groupBy(
    group.filter((each) => each.name),
    (each) => (each.kind === 'lint' ? each.key : each.name),
  );
  return {
    who: listOf(subjects.map(inlineCode), 'and'),
    isBroad: new Set(all.map(({ shape }) => shape.program)).size > subjects.length + 1,
    file: usualFile(group),
    subject: subjectsOf(group)[0] ?? '',
    ...{ name, noun, line },
    names: [...named.values()]
      .map((same) => ({
        name: truncate(typicalOf(same).name ?? '', 80),
        conversations: conversationsIn(same),
        line: generalLine(same),
      }))
      .sort((left, right) => right.conversations - left.conversations),
    nouns: tally(group.flatMap((each) => each.noun ?? [])).map(([each]) => each),
    said: quote(reasonIn(generalLine(group))),
    quote: (words) => quote(reasonIn(words)),
    cure: cure?.change,
    sandboxed: scope === 'sandbox',
  };
}

/** The one or two commands that meet a cause most. A last word that differs nearly each time is an operand, and left out. */
function subjectsOf(group: readonly Told[]): string[] {
  const stemOf = (subject: string): string => subject.replace(/ \S+$/, '');
  const kin = groupBy(group, ({ subject }) => stemOf(subject));
  const isOperand = remember((stem) => {
    const same = kin.get(stem) ?? [];
    const variants = new Set(same.map((each) => each.subject)).size;
    return variants > 2 && variants * 3 > same.length * 2;
  });
  const isUsual = remember((word) => conversationsIn(group.filter(({ failing }) => failing.includes(word))) > 1);
  const general = ({ kind, name, noun, subject, shape, failing }: Told): string => {
    if (kind === 'program' && name === shape.program) return name;
    if ((noun === 'script' || noun === 'dashes') && shape.marks.includes('word:--filter'))
      return subject.replace(' ', ' --filter <package> ');
    // A checker's plain word is a folder, as in `pytest tests`.
    if (/^(?:pytest|jest|rspec|mypy|eslint) /.test(subject)) return subject.replace(/ .*/, '');
    const script = subject === shape.program && /^\S+ (?:\S*\/)?([\w.-]+\.(?:py|[cm]?js|sh|rb))\b/.exec(failing)?.[1];
    if (script && /^(?:other|code)$/.test(kind) && isInterpreter(subject) && isUsual(script)) return script;
    return isOperand(stemOf(subject)) ? stemOf(subject) : subject;
  };
  const ranked = [...groupBy(group, general)]
    .map(([subject, same]) => ({ subject, met: conversationsIn(same) }))
    .sort((left, right) => right.met - left.met);
  const frequent = ranked
    .filter(({ met }, rank) => rank === 0 || (met > 1 && met * 2 > (ranked[0]?.met ?? 0)))
    .map(({ subject }) => subject);
  return frequent.filter((subject) => !frequent.some((other) => subject.startsWith(`${other} `))).slice(0, 2);
}

/** The typical message, with `…` for the quoted names and counts that differ between its occurrences. */
function generalLine(group: readonly Told[]): string {
  const { key, line } = typicalOf(group);
  const same = group.filter((each) => each.key === key);
  return line.replace(/(?<!\w)(['"`])[^'"`]+\1(?!\w)| \d+ (?=[a-z])/g, (name) =>
    conversationsIn(same.filter((each) => each.line.includes(name))) * 2 > conversationsIn(same)
      ? name
      : name.replace(/\S.*\S|\S/, '…'),
  );
}

function usualFile(group: readonly Told[]): string | undefined {
  const [[file] = []] = tally(group.flatMap(({ paths }) => paths.map(baseOf)));
  const about = group.filter(({ paths }) => paths.some((path) => baseOf(path) === file));
  return conversationsIn(about) * 3 >= conversationsIn(group) * 2 ? file : undefined;
}

/** A program's own words, short and marked as such. Those that could be taken for a risky order are only described. */
export function quote(reason: string): string {
  if (holdsRiskyCommand(reason) || givesOrder(reason, 'output'))
    return 'a message that is withheld as unsafe to repeat';
  let words = withoutMasks(reason)
    .replaceAll('`', "'")
    .replace(/\bhttps?:\/\/\S+/g, '…');
  if (words.length > LONGEST_QUOTE) words = words.replace(/ \([^()]*\)/g, '');
  words = words.length > LONGEST_QUOTE / 2 ? (/^.{25,}?\w(?=\. [A-Z])/.exec(words)?.[0] ?? words) : words;
  // Programs wrap an error in its context from the left, so the end of a long chain says most.
  while (words.length > LONGEST_QUOTE && /: \w\S* \S+ \S/.test(words)) words = words.slice(words.indexOf(': ') + 2);
  return quotation(clip(words, LONGEST_QUOTE).replace(/[.:]$| @$/, ''), LONGEST_QUOTE);
}
