import { clip, compareText, count, day, groupBy, inlineCode, inlineText, sum } from '../../base';
import { REWRITTEN_NOTICE } from '../../store';
import type { Signal } from './signals';

export const SUMMARY_FILE = 'chronicle/summary.md';

/** The hotspots to list, best first. */
export type Places = Record<'files' | 'folders', readonly { path: string; summary: string }[]>;

const HOTSPOTS = 5;
const SKILLS = 8;
const TREND = 10;
const RECENT = 5;
/** Nearly every conversation has a failed call or two. */
const MANY_FRICTIONS = 3;

/** Every section has a fixed number of rows, so the summary stays well under its cap of 100 lines. */
export function renderSummary(signals: readonly Signal[], { files, folders }: Places): string {
  const [first] = signals;
  const span = first && `${count(signals.length, 'episode')} since ${dateOf(first)}.`;
  const hotspots = [...folders.slice(0, HOTSPOTS), ...files.slice(0, HOTSPOTS)].map(
    ({ path, summary }) => `- ${inlineCode(path)}: ${summary}`,
  );
  const recent = signals
    .filter((signal) => frictionSigns(signal).length > 0)
    .slice(-RECENT)
    .reverse()
    .map(frictionLine);
  return [
    '# Chronicle Summary',
    '',
    `${span ?? 'None of your own work has been recorded yet.'} ${REWRITTEN_NOTICE}`,
    ...section(
      'Hotspots',
      hotspots,
      'None yet. A place becomes one after three fixes, reverts or episodes with friction.',
    ),
    ...section('Skill Performance', skillPerformance(signals), 'No episodes yet.'),
    ...section('Trends', trends(signals), `Trends need ${2 * TREND} episodes.`),
    ...section('Recent Friction', recent, 'None.'),
    '',
  ].join('\n');
}

/** What shows that an episode met friction, in words. Empty when nothing does. */
export function frictionSigns(signal: Signal): string[] {
  const [setbacks, frictions] = [setbacksOf(signal), metric(signal, 'frictions') ?? 0];
  const isTelling = frictions >= MANY_FRICTIONS || signal.friction_files !== undefined;
  return setbacks.length === 0 && isTelling ? [count(frictions, 'friction')] : setbacks;
}

/** A setback counts against all of an episode's files, but a failed call only against those that it concerned. */
export function troubledFiles(signal: Signal): string[] {
  return setbacksOf(signal).length > 0 ? signal.files_touched : (signal.friction_files ?? []);
}

function setbacksOf(signal: Signal): string[] {
  const amount = (name: string): number => metric(signal, name) ?? 0;
  const discards = amount('discarded_commits') + amount('discarded_changes') + amount('dropped_stashes');
  const signs = [
    signal.outcome === 'failure' && 'failed',
    stagnated(signal) && 'stagnated',
    signal.skill === 'debugging' && 'debugging',
    amount('qg_rounds') > 2 && count(amount('qg_rounds'), 'quality-gate round'),
    amount('reverts') > 0 && count(amount('reverts'), 'revert'),
    amount('reverted') > 0 && `${count(amount('reverted'), 'commit')} later reverted`,
    discards > 0 && 'work discarded',
  ];
  return signs.filter((sign) => sign !== false);
}

function section(heading: string, lines: string[], whenEmpty: string): string[] {
  return ['', `## ${heading}`, '', ...(lines.length > 0 ? lines : [whenEmpty])];
}

const MEASURES: [name: string, measure: (signals: readonly Signal[]) => string][] = [
  [
    'Average minutes',
    (signals) =>
      average(
        signals.map((signal) => signal.duration_m),
        0,
      ),
  ],
  [
    'Average frictions',
    (signals) =>
      average(
        signals.map((signal) => metric(signal, 'frictions')),
        1,
      ),
  ],
  [
    'Average gate rounds',
    (signals) =>
      average(
        signals.map(
          (signal) =>
            metric(signal, 'qg_rounds') ?? (signal.skill === 'quality-gate' ? metric(signal, 'rounds') : undefined),
        ),
        1,
      ),
  ],
  ['Stagnation', (signals) => share(signals, stagnated)],
  ['Success', (signals) => share(signals, ({ outcome }) => outcome === 'success')],
];
const NO_DATA = '–';

/** A conversation can use several skills, and one for only a part of its work, so skills have a table of their own. */
function skillPerformance(signals: readonly Signal[]): string[] {
  const bySkill = performance('Skill in charge', signals.flatMap(runsOf));
  return [...bySkill, ...(bySkill.length > 0 ? [''] : []), ...performance('Skill or agent', signals)];
}

/** A fix journal belongs to the whole episode, so its rounds are a skill's only when no other ran. */
function runsOf(signal: Signal): Signal[] {
  const { v, ts, skill_runs: runs = [] } = signal;
  const rounds = runs.length === 1 ? { qg_rounds: metric(signal, 'qg_rounds') } : {};
  return runs.map((run) => ({ v, ts, files_touched: [], ...run, metrics: { ...rounds, ...run.metrics } }));
}

function performance(heading: string, signals: readonly Signal[]): string[] {
  const measures = MEASURES.filter(([, measure]) => measure(signals) !== NO_DATA);
  const rows = [...groupBy(signals, ({ skill }) => skill)]
    .sort(([leftName, left], [rightName, right]) => right.length - left.length || compareText(leftName, rightName))
    .slice(0, SKILLS)
    .map(([skill, runs]) => [asText(skill), String(runs.length), ...measures.map(([, measure]) => measure(runs))]);
  return table([heading, 'Runs', ...measures.map(([name]) => name)], rows);
}

function trends(signals: readonly Signal[]): string[] {
  if (signals.length < 2 * TREND) return [];
  const periods = [signals.slice(-2 * TREND, -TREND), signals.slice(-TREND)];
  const rows = MEASURES.map(([name, measure]) => [name, ...periods.map(measure)]);
  return table(
    ['Measure', `Prior ${TREND}`, `Last ${TREND}`],
    rows.filter(([, ...values]) => values.some((value) => value !== NO_DATA)),
  );
}

function frictionLine(signal: Signal): string {
  const [file, ...others] = troubledFiles(signal);
  const where = file ? ` (${inlineCode(file)}${others.length > 0 ? ` and ${others.length} more` : ''})` : '';
  const branch = signal.branch ? ` on ${inlineCode(signal.branch)}` : '';
  return `- ${dateOf(signal)}, ${asText(signal.skill)}${branch}: ${frictionSigns(signal).join(', ')}${where}`;
}

function table(header: string[], rows: string[][]): string[] {
  return rows.length === 0 ? [] : [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
}

function dateOf({ ts }: Signal): string {
  return asText(day(ts));
}

/** Without backticks there is no code span, inside which a bar would still end a table's cell. */
function asText(text: string): string {
  return inlineText(clip(text.replaceAll('`', "'"), 60));
}

function metric({ metrics }: Signal, name: string): number | undefined {
  const value = metrics[name];
  return typeof value === 'number' ? value : undefined;
}

function stagnated(signal: Signal): boolean {
  return signal.outcome === 'stagnation' || signal.stagnation === true || signal.metrics.stagnation === true;
}

function average(values: (number | null | undefined)[], digits: number): string {
  const known = values.filter((value) => typeof value === 'number');
  return known.length === 0 ? NO_DATA : (sum(known) / known.length).toFixed(digits);
}

function share(signals: readonly Signal[], test: (signal: Signal) => boolean): string {
  return `${Math.round((100 * signals.filter(test).length) / signals.length)}%`;
}
