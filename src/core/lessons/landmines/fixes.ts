import { groupBy, tally, unique } from '../../text/collections';
import { isRefusal } from './cause';
import { CHANGE_KINDS, changeKey, conversationsIn, type Change, type Occurrence } from './failure';

/** The change that cleared a cause in several conversations. */
export interface Fix {
  change: Change;
  /** Other commands that did the job, when it was done in several ways. */
  alternatives: string[];
  /** The failures that it cured, the most typical first. */
  cured: Occurrence[];
  tried: number;
  worked: number;
}

interface Candidate {
  change: Change;
  cured: Occurrence[];
  worked: number;
}

/** One conversation's way out may be luck. */
const TRUSTED = 2;
const MOST_WAYS = 3;
const MOST_STEPS = 3;
/** These differ each time, so they are a fix only for some kinds of cause. */
const LOOSE: Change['kind'][] = ['reword', 'edit', 'retry'];
const WORKS_AROUND: Change['kind'][] = ['instead', 'program', 'replace', 'drop', 'quote'];

/** The fix of a group of failures, or nothing when none was seen often enough to trust. */
export function findFix(group: readonly Occurrence[]): Fix | undefined {
  const recovered = group.filter((each) => each.recovery?.changes.length);
  const candidates = candidatesOf(recovered).filter((each) => !LOOSE.includes(each.change.kind) && workedAlone(each));
  const [best] = candidates;
  const detours = candidates.filter(({ change }) => WORKS_AROUND.includes(change.kind));
  const common = best && best.worked >= TRUSTED && best.worked * 3 >= conversationsIn(recovered);
  const refused = group.every(({ kind, noun }) => isRefusal(kind) && (kind !== 'shell' || noun === 'glob'));
  if (common && (best.change.kind !== 'instead' || !refused))
    return fixFrom(group, withCompanions(best, candidates), []);
  // Agents that each found another way round still agree that there is one.
  const cured = unique(detours.slice(0, MOST_WAYS).flatMap((each) => each.cured));
  if (!refused || !detours[0] || conversationsIn(cured) < TRUSTED) return undefined;
  const change: Change = { kind: 'instead', value: labelOf(detours[0]) };
  return fixFrom(group, { change, cured, worked: conversationsIn(cured) }, detours.slice(1, MOST_WAYS));
}

/** The change of one of the given kinds that is behind at least half of a group's recoveries, however few they are. */
export function leadingChange(group: readonly Occurrence[], kinds: readonly Change['kind'][]): Change | undefined {
  const recovered = group.filter((each) => each.recovery?.changes.length);
  const candidates = candidatesOf(recovered);
  const best = candidates.find(
    (each) => kinds.includes(each.change.kind) && each.worked === candidates[0]?.worked && workedAlone(each),
  );
  // A single recovery tells which change mattered only when there were few.
  const plain = best?.cured.some((each) => (each.recovery?.changes.length ?? 0) <= 2);
  const trusted = best && (best.worked >= TRUSTED || (plain && conversationsIn(group) <= TRUSTED));
  return trusted && best.worked * 2 >= conversationsIn(recovered) ? best.change : undefined;
}

/** In how many of a group's conversations a change of this kind came before the success. */
export function curedBy(group: readonly Occurrence[], kind: Change['kind']): number {
  return conversationsIn(group.filter((each) => each.recovery?.changes.some((change) => change.kind === kind)));
}

/** The one other file whose editing clears the failure nearly every time, as when a list must be kept in step. */
export function findEditFix(group: readonly Occurrence[]): Fix | undefined {
  const best = candidatesOf(group).find(({ change }) => change.kind === 'edit' && !/^$|test|spec/i.test(change.value));
  return best && best.worked >= 3 && best.worked >= 0.6 * conversationsIn(group) ? fixFrom(group, best, []) : undefined;
}

/** A kind of change that cured a group whatever its value: such as editing the code for a lint rule. */
export function findLooseFix(group: readonly Occurrence[], kind: Change['kind']): Fix | undefined {
  const cured = group.filter((each) => each.recovery?.changes[0]?.kind === kind);
  if (conversationsIn(cured) < TRUSTED) return undefined;
  const written = [...groupBy(cured, (each) => each.conversationId).values()].flatMap(
    ([each]) => each?.recovery?.changes[0]?.text ?? [],
  );
  const text = commonLine(written) ?? (kind === 'reword' ? written.at(-1) : undefined);
  return fixFrom(
    group,
    {
      change: { kind, value: '', text },
      cured,
      worked: conversationsIn(cured),
    },
    [],
  );
}

/** The line that has most in common with what most conversations wrote, which is likeliest to be the cure itself. */
function commonLine(texts: readonly string[]): string | undefined {
  const tokensOf = (text: string): string[] => unique(text.match(/[\w%]{2,}/g) ?? []);
  const common = new Set(
    tally(texts.flatMap(tokensOf)).flatMap(([token, uses]) => (uses >= 2 && uses * 2 >= texts.length ? token : [])),
  );
  return texts
    .flatMap((text) => text.split('\n'))
    .map((line) => ({ line, shared: tokensOf(line).filter((token) => common.has(token)).length }))
    .filter(({ shared }) => shared >= 2)
    .sort((left, right) => right.shared - left.shared || left.line.length - right.line.length)[0]?.line;
}

/** A step together with the others that were taken every time it was, in their order. */
function withCompanions(best: Candidate, candidates: readonly Candidate[]): Candidate {
  if (best.change.kind !== 'step') return best;
  const always = candidates.filter(
    ({ change, cured }) => change.kind === 'step' && best.cured.every((each) => cured.includes(each)),
  );
  if (always.length > MOST_STEPS) return best;
  // A recovery lists its latest step first.
  const latestFirst = best.cured[0]?.recovery?.changes.map(changeKey) ?? [];
  const text = always
    .sort((left, right) => latestFirst.indexOf(changeKey(right.change)) - latestFirst.indexOf(changeKey(left.change)))
    .map(({ change }) => change.text ?? change.value)
    .join(' && ');
  return { ...best, change: { ...best.change, text } };
}

/** A change that only ever came along with an edit is a habit, such as building, and the edit was the cure. */
function workedAlone({ cured }: Candidate): boolean {
  return cured.some(({ recovery }) => recovery?.changes.every((change) => change.kind !== 'edit'));
}

/** The commonest spelling of a change, without the files and numbers of one occasion. */
function usualText(uses: readonly { change: Change; occurrence: Occurrence }[]): string | undefined {
  const texts = uses.flatMap(({ change }) => change.text ?? []).sort((left, right) => left.length - right.length);
  if (uses[0]?.change.kind !== 'step') return tally(texts)[0]?.[0];
  const isShared = (word: string): boolean =>
    conversationsIn(uses.flatMap(({ change, occurrence }) => (change.text?.includes(word) ? occurrence : []))) >=
    TRUSTED;
  const general = texts.map((text) =>
    text.replace(/(?<= )(?:\d+|(?:[\w./-]+\/)?\w[\w.-]*\.[a-z]{1,5}|[a-z]+\/[\w-]+$)(?= |$)/g, (word) =>
      isShared(word) ? word : /^\d+$/.test(word) ? '<number>' : word.includes('.') ? '<file>' : '<name>',
    ),
  );
  return tally(general)[0]?.[0];
}

function candidatesOf(group: readonly Occurrence[]): Candidate[] {
  const uses = group.flatMap((occurrence) =>
    (occurrence.recovery?.changes ?? []).map((change) => ({ change, occurrence })),
  );
  const rank = ({ change }: Candidate): number => CHANGE_KINDS.indexOf(change.kind);
  return [...groupBy(uses, ({ change }) => changeKey(change)).values()]
    .flatMap((same): Candidate[] => {
      const change = same[0] && { ...same[0].change, text: usualText(same) };
      const cured = unique(same.map(({ occurrence }) => occurrence));
      return change ? [{ change, cured, worked: conversationsIn(cured) }] : [];
    })
    .sort((left, right) => right.worked - left.worked || rank(left) - rank(right));
}

function fixFrom(
  group: readonly Occurrence[],
  { change, cured, worked }: Candidate,
  others: readonly Candidate[],
): Fix {
  const key = changeKey(change);
  const inVain = group.filter((each) => each.inVain.some((tried) => changeKey(tried) === key));
  const pairOf = (each: Occurrence): string => `${each.failing}\n${each.recovery?.working}`;
  const frequency = new Map(tally(cured.map(pairOf)));
  const typical = (each: Occurrence): number =>
    Math.log2(frequency.get(pairOf(each)) ?? 1) -
    pairOf(each).length / 30 +
    (each.recovery?.changes.some(({ text }) => text === change.text) ? 10 : 0);
  return {
    change,
    alternatives: unique(others.map(labelOf)).filter((label) => label !== change.value),
    cured: cured.toSorted((left, right) => typical(right) - typical(left)),
    tried: conversationsIn([...cured, ...inVain]),
    worked,
  };
}

function labelOf({ change, cured }: Candidate): string {
  return change.kind === 'instead' ? change.value : (cured[0]?.recovery?.working ?? change.value);
}
