// Which change cures a cause, by how the retries with it and without it fared.
import { groupBy, rememberFor, sum, tally, unique } from '../../base';
import { isRisky } from '../../calls';
import { CHANGE_KINDS, changeKey, conversationsIn, kindOf, type Change, type Occurrence } from './failure';

export interface Cure {
  change: Change;
  /** The failures that it cured. */
  cured: Occurrence[];
  /** Conversations: that tried it, in which it worked, and in which it did so with no edit that could have been the cure. */
  tried: number;
  worked: number;
  alone: number;
  /** Other commands that did the job, when it was done in several ways. */
  alternatives?: string[];
  /** Where it was usually run, when that was somewhere else than the failing call. */
  directory?: string;
}

/** One conversation's way out may be luck. */
const TRUSTED = 2;
const MOST_WAYS = 3;
/** A retry that differs in more ways than this does not tell which of them mattered. */
const FEW_CHANGES = 3;

/** Every change that came before a success, best supported first. */
export const curesOf = rememberFor((group: readonly Occurrence[]): readonly Cure[] => {
  const uses = group.flatMap((occurrence) =>
    (occurrence.recovery?.changes ?? []).map((change) => ({ change, occurrence })),
  );
  const inVain = groupBy(
    group.flatMap((occurrence) => occurrence.inVain.map((change) => ({ change, occurrence }))),
    ({ change }) => changeKey(change),
  );
  const rank = ({ change }: Cure): number => CHANGE_KINDS.indexOf(change.kind);
  const support = ({ change, worked, alone }: Cure): number => worked + alone + Number(change.stated && alone > 0);
  return [...groupBy(uses, ({ change }) => changeKey(change))]
    .flatMap(([key, same]): Cure[] => {
      if (!same[0]) return [];
      const cured = unique(same.map(({ occurrence }) => occurrence));
      const [usual] = tally(same.map(({ change }) => change.from))[0] ?? [];
      const agreeing = same.flatMap(({ change, occurrence }) => (change.from === usual ? occurrence : []));
      const from = conversationsIn(agreeing) * 2 > conversationsIn(cured) ? usual : undefined;
      const stated = same.some(({ change }) => change.stated);
      return [
        {
          change: { ...same[0].change, from, stated, text: generalText(same) },
          cured,
          tried: conversationsIn([...cured, ...(inVain.get(key) ?? []).map(({ occurrence }) => occurrence)]),
          worked: conversationsIn(cured),
          alone: conversationsIn(cured.filter((each) => !changesOf(each).some(({ kind }) => kind === 'edit'))),
        },
      ];
    })
    .sort((left, right) => support(right) - support(left) || rank(left) - rank(right));
});

/**
 * The change that most likely cured a group, however little that rests on. Groups that share it have one cause.
 * Of changes that came together, it is the one with the most `use` elsewhere.
 */
export function likeliestCure(
  group: readonly Occurrence[],
  use: (change: Change) => number = () => 0,
): Cure | undefined {
  const cures = curesOf(group);
  const [best] = cures
    .filter(({ worked, alone }) => worked === cures[0]?.worked && alone > 0)
    .sort((left, right) => use(right.change) - use(left.change));
  const isPlain = best?.cured.some((each) => changesOf(each).length <= FEW_CHANGES);
  return best &&
    best.worked * 2 >= recoveredIn(group) &&
    isCommonEnough(best, group) &&
    (isPlain || best.worked >= TRUSTED)
    ? best
    : undefined;
}

/** The cure of a group, when the evidence shows one. `peers` are other failures of the same commands. */
export function findCure(group: readonly Occurrence[], peers: readonly Occurrence[] = []): Cure | undefined {
  const cures = curesOf(group);
  const [conversations, recovered] = [conversationsIn(group), recoveredIn(group)];
  const { fault } = kindOf(group);
  const luck = luckIn([...group, ...peers]);
  const holds = (cure: Cure): boolean => {
    const { change, worked, tried, alone } = cure;
    if (change.kind === 'escalate' && worked >= TRUSTED && worked * 2 >= (cures[0]?.worked ?? 0)) return true;
    if (change.kind === 'edit' || (change.kind === 'retry' && isConfined(group))) return false;
    if (worked * 3 < recovered || worked * 2 < tried || (change.kind !== 'retry' && worked / (tried + 1) <= luck))
      return false;
    if (!isCommonEnough(cure, group)) return false;
    // What the error or the agent says counts as a second witness.
    const witnesses = worked + Number(change.stated === true && conversations > TRUSTED && recovered <= TRUSTED);
    return witnesses >= TRUSTED && alone >= (fault === 'source' ? TRUSTED : 1);
  };
  const trusted = cures.filter(holds);
  // Where agents also found a way that skips no check, that is the one to pass on.
  const best = trusted.find(({ change }) => !isRisky(change.text ?? change.value)) ?? trusted[0];
  // To leave out a rejected option is the least that can be done, and what took its place says more.
  const successor = best?.change.kind === 'drop' && trusted.find(({ change }) => change.from === best.change.value);
  if (best && (best.change.kind !== 'instead' || best.worked * 2 > recovered))
    return completed(successor || best, cures);
  if (isConfined(group)) return { change: { kind: 'escalate', value: '' }, cured: [], tried: 0, worked: 0, alone: 0 };

  // Agents that each found another way round still agree that there is one.
  const ways = cures
    .filter(({ change, alone }) => /^(?:instead|program)$/.test(change.kind) && alone > 0)
    .slice(0, MOST_WAYS);
  const cured = unique(ways.flatMap((each) => each.cured));
  const [worked, [value, ...others]] = [conversationsIn(cured), ways.map(({ change }) => change.value)];
  if (!value || worked < TRUSTED || worked * 2 < (fault === 'call' ? recovered : conversations + 1)) return undefined;
  const alternatives = others.filter((each) => !each.endsWith(value));
  return { change: { kind: 'instead', value }, cured, tried: worked, worked, alone: worked, alternatives };
}

export function isRetry({ kind }: Change): boolean {
  return kind === 'retry';
}

/** How often the failures passed when the call was merely made again. */
function luckIn(failures: readonly Occurrence[]): number {
  const worked = failures.filter((each) => changesOf(each).some(isRetry));
  const inVain = failures.filter((each) => each.inVain.some(isRetry));
  return conversationsIn(worked) / (conversationsIn([...worked, ...inVain]) + 1);
}

/** A rare way out may be chance, unless the error was about the call. Another command is only what ran next, unless it mostly did. */
function isCommonEnough({ change, worked }: Cure, group: readonly Occurrence[]): boolean {
  return kindOf(group).fault === 'call' || worked * (change.kind === 'instead' ? 2 : 5) >= conversationsIn(group);
}

/** The conversations that got past a failure. Going on with another command counts only when the call was at fault. */
function recoveredIn(group: readonly Occurrence[]): number {
  const isRefused = kindOf(group).fault === 'call';
  return conversationsIn(
    group.filter((each) => each.recovery && (isRefused || changesOf(each)[0]?.kind !== 'instead')),
  );
}

/** A sandbox that keeps denying something has one way out, whether or not the agent could take it. */
function isConfined(group: readonly Occurrence[]): boolean {
  const confined = group.filter(
    ({ kind, noun, agent, line }) =>
      (kind === 'network' || kind === 'denied') && (agent === 'codex' || noun === 'socket' || /sandbox/i.test(line)),
  );
  return conversationsIn(confined) * 3 >= conversationsIn(group) * 2;
}

/** In how many of a group's conversations a change of this kind came before the success. */
export function curedBy(group: readonly Occurrence[], kind: Change['kind']): number {
  return conversationsIn(group.filter((each) => changesOf(each).some((change) => change.kind === kind)));
}

export function changesOf({ recovery }: Occurrence): Change[] {
  return recovery?.changes ?? [];
}

/** A cure with what went along with it: the options or steps that did every time, in their order, or a change of directory. */
function completed(best: Cure, cures: readonly Cure[]): Cure {
  const own = new Set(best.cured);
  const alongside = (share: number): Cure[] =>
    cures.filter(({ cured }) => conversationsIn(cured.filter((each) => own.has(each))) >= best.worked * share);
  const directory = alongside(0.6).find(({ change }) => change.kind === 'directory')?.change.value;
  const always = alongside(1).filter(({ change }) => change.kind === best.change.kind);
  if (!/^(?:step|add)$/.test(best.change.kind) || always.length > MOST_WAYS || best.worked < TRUSTED)
    return { ...best, directory };
  if (best.change.kind === 'add')
    return { ...best, change: { ...best.change, text: always.map(({ change }) => change.text).join(' ') } };
  // A recovery lists its latest step first.
  const order = best.cured.slice(0, 1).flatMap(changesOf).map(changeKey);
  const steps = always.sort(
    (left, right) => order.indexOf(changeKey(right.change)) - order.indexOf(changeKey(left.change)),
  );
  return { ...best, change: { ...best.change, text: steps.map(({ change }) => change.text).join(' && ') } };
}

/** The most typical spelling of a change, with only the words that most conversations used. */
function generalText(uses: readonly { change: Change; occurrence: Occurrence }[]): string | undefined {
  const wordsOf = (text = ''): string[] => text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const spellings = [...groupBy(uses, ({ occurrence }) => occurrence.conversationId).values()]
    .map(([first]) =>
      wordsOf(first?.change.kind === 'instead' ? first.change.text?.replace(/\/\d+\b/g, '/<id>') : first?.change.text),
    )
    .filter((words) => words.length > 0);
  const counts = new Map(tally(spellings.flatMap((words) => unique(words.flatMap((word) => word.split('='))))));
  const share = (word: string): number =>
    Math.min(...word.split('=').map((part) => counts.get(part) ?? 0)) / spellings.length;
  const merit = (words: string[]): number => sum(words.map((word) => share(word) - 0.5));
  // A step for the whole project also does what one for a part did.
  const whole = spellings.find((words) => uses[0]?.change.kind === 'step' && words.join(' ') === uses[0].change.value);
  const [typical] = whole
    ? [whole]
    : spellings.toSorted((left, right) => merit(right) - merit(left) || left.length - right.length);
  const { kind, value = '' } = uses[0]?.change ?? {};
  if (!typical || !/^(?:step|instead|add|wrap)$/.test(kind ?? '')) return typical?.join(' ');
  const start = Math.max(
    0,
    typical.findIndex((word) => word.includes(value.split(' ').at(-1) ?? '')),
  );
  const varies = (word: string): boolean => share(word) <= 0.5 && !word.startsWith('-');
  const alwaysVaries = spellings.every((words) => words.slice(1).some(varies));
  const general = typical.flatMap((word, at) => {
    if (kind === 'add' && at === start && word.includes('=') && share(word) <= 0.5) return `${value}=<value>`;
    if (at > start && word.startsWith('/tmp/')) return '<file>';
    if (at <= start || share(word) > 0.5 || /^&&$|\)$/.test(word)) return word;
    const ofDroppedOption = typical[at - 1]?.startsWith('-') && share(typical[at - 1] ?? '') <= 0.5;
    if (!varies(word) || !alwaysVaries || ofDroppedOption) return [];
    return /[./]\w+$/.test(word) && !/^\w+\/[\w-]+$/.test(word) ? '<file>' : word.includes(',') ? word : '<name>';
  });
  // A command that always had more to it is not one to run bare.
  const isCut =
    kind === 'step' &&
    spellings.every((words) => words.length > general.length) &&
    !general.some((word) => word.startsWith('<'));
  return [...general.filter((word, at) => word !== general[at - 1]), ...(isCut ? ['<arguments>'] : [])].join(' ');
}
