import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { ForgeError, compareText, groupBy, parseJsonLines } from '../../base';
import type { Project, Store } from '../../store';
import type { Episode } from '../episodes/episode';
import { readEpisodesAndMerged } from '../episodes/store';

export const SIGNALS_FILE = 'chronicle/signals.jsonl';
/** What reflections said about episodes. It is kept apart so that it outlasts whatever a later scan observes. */
const FACTS_FILE = 'chronicle/facts.jsonl';

/** One top-level use of a skill within an episode, with what happened while it was in charge. */
const SkillRun = z.object({
  skill: z.string(),
  outcome: z.enum(['success', 'failure']),
  /** Null when the transcript has no times. */
  duration_m: z.number().nullable(),
  metrics: z.record(z.string(), z.unknown()),
});
export type SkillRun = z.infer<typeof SkillRun>;

/** An episode's chronicle line: operational facts only, and never the text of a prompt or a commit message. */
export const Signal = z.looseObject({
  v: z.number().default(1),
  /** When the work ended. */
  ts: z.string(),
  /** Absent from lines that another system wrote. */
  episode: z.string().optional(),
  /** The activity that a reflection named; until then the agent, or `git` for commits made without one. */
  skill: z.string(),
  /** `success`, `partial`, `failure`, or another system's `stagnation`. */
  outcome: z.string().catch('unknown'),
  duration_m: z.number().nullish(),
  branch: z.string().nullish(),
  files_touched: z.array(z.string()).catch([]),
  /** The files that its frictions concerned. */
  friction_files: z.array(z.string()).optional().catch(undefined),
  /** Absent when no skill was seen in use. */
  skill_runs: z.array(SkillRun).optional().catch(undefined),
  metrics: z.record(z.string(), z.unknown()).catch({}),
});
export type Signal = z.infer<typeof Signal>;

const SignalFacts = z.object({
  outcome: z.string().optional(),
  skill: z.string().optional(),
  /** Added to the observed ones. Numbers and flags, not prose. */
  metrics: z.record(z.string(), z.unknown()).optional(),
});
export type SignalFacts = z.infer<typeof SignalFacts>;

const OfEpisode = z.object({ episode: z.string() });
const RecordedFacts = SignalFacts.extend({
  ...OfEpisode.shape,
  /** How many of the episode's commits had been reverted when this was said. */
  reverted: z.number().optional(),
});
type RecordedFacts = z.infer<typeof RecordedFacts>;

/** The log also holds events, such as `dead_end_cap_skip`, which are no signals and no errors. */
const Line = z.union([Signal, z.looseObject({ event: z.string() }).transform(() => undefined)]);

/** The last line of each episode, and every signal that another system wrote, oldest first. */
export function readSignals({ store }: Project): Signal[] {
  const latest = new Map<string | number, Signal>();
  readLog(store).forEach((line, index) => line && latest.set(line.episode ?? index, line));
  return [...latest.values()].sort((left, right) => compareText(left.ts, right.ts));
}

function readLog(store: Store): (Signal | undefined)[] {
  return store.readOnce(SIGNALS_FILE, () => store.readLines(SIGNALS_FILE, Line));
}

/** Adds what a reflection found to an episode's signal. Later scans keep it. Merged work has no signal beside those of its parts. */
export function updateSignal(project: Project, episodeId: string, facts: SignalFacts): void {
  const episode = readEpisodesAndMerged(project).find(({ id }) => id === episodeId);
  if (!episode) throw new ForgeError('not_found', `There is no episode ${episodeId}.`);
  const current = readSignals(project).find((signal) => signal.episode === episodeId);
  const reverted = Number(current?.metrics.reverted ?? 0);
  project.store.appendLines(FACTS_FILE, [{ episode: episodeId, ...SignalFacts.parse(facts), reverted }]);
  if (episode.kind !== 'merged') recordSignals(project, [current ?? baseSignal(episode)], new Set());
}

/** Logs something that is not an episode's signal. */
export function appendChronicleEvent(project: Project, event: { event: string; [field: string]: unknown }): void {
  project.store.appendLines(SIGNALS_FILE, [event]);
}

/**
 * Appends those signals that differ from their episode's last line, and removes the lines of `withdrawn` episodes,
 * which were forgotten or turned out to be part of another. The caller holds the store's lock.
 */
export function recordSignals(project: Project, observed: readonly Signal[], withdrawn: ReadonlySet<string>): void {
  if (withdrawn.size > 0) for (const name of [FACTS_FILE, SIGNALS_FILE]) removeLines(project, name, withdrawn);
  const current = new Map(readSignals(project).map((signal) => [signal.episode, signal]));
  const facts = groupBy(project.store.readLines(FACTS_FILE, RecordedFacts), ({ episode }) => episode);
  const changed = observed
    .map((signal) => (facts.get(signal.episode ?? '') ?? []).reduce(withFacts, signal))
    .map((signal) => JSON.parse(JSON.stringify(signal)) as Signal)
    .filter((signal) => !isDeepStrictEqual(signal, current.get(signal.episode)));
  const logged = readLog(project.store);
  project.store.appendLines(SIGNALS_FILE, changed);
  project.store.keepAsRead(SIGNALS_FILE, [...logged, ...changed]);
}

export function reflectedEpisodes(project: Project): Set<string> {
  return new Set(project.store.readLines(FACTS_FILE, RecordedFacts).map(({ episode }) => episode));
}

/** The part of a signal that any episode gives. */
export function baseSignal(episode: Episode): Signal {
  return {
    v: 1,
    ts: episode.endedAt,
    episode: episode.id,
    skill: episode.kind === 'commits' ? 'git' : episode.kind,
    outcome: 'success',
    duration_m: Math.round((Date.parse(episode.endedAt) - Date.parse(episode.startedAt)) / 60_000) || 0,
    branch: episode.branch ?? null,
    files_touched: episode.files,
    metrics: { commits: episode.commits.length, frictions: episode.friction },
  };
}

function withFacts(signal: Signal, facts: RecordedFacts): Signal {
  const { skill = signal.skill, metrics, reverted = Infinity } = facts;
  // Whoever judged the work did not know of a revert that came afterwards.
  const overtaken = Number(signal.metrics.reverted ?? 0) > reverted && facts.outcome !== 'failure';
  const outcome = (overtaken ? undefined : facts.outcome) ?? signal.outcome;
  return { ...signal, outcome, skill, metrics: { ...signal.metrics, ...metrics } };
}

function removeLines(project: Project, name: string, episodes: ReadonlySet<string>): void {
  const lines = project.store.readText(name)?.split(/(?<=\n)/);
  const isWithdrawn = (line: string): boolean =>
    episodes.has(parseJsonLines(line, OfEpisode, name).records[0]?.episode ?? '');
  if (lines) project.store.writeIfChanged(name, lines.filter((line) => !isWithdrawn(line)).join(''));
}
