import type { Episode } from '../../observe';
import type { Account, CitedText, EpisodeFriction } from './account';

/** The part of an account that depends on the kind of episode. */
export interface Reading extends Omit<
  Account,
  'episodeId' | 'title' | 'startedAt' | 'endedAt' | 'shipped' | 'promptHash' | 'decisions' | 'extents'
> {
  /** Given only by a log that knows better than this clone's history. */
  shipped?: CitedText;
  /** Everything that said what was to be done, the first request first. */
  statements: CitedText[];
  /** What was proposed along the way, which counts as stated when asking whether a change was. */
  discussed: string[];
  /** Text in which design choices may have been argued. */
  argued: CitedText[];
}

/** How a request or a commit announces that it repairs something. */
export const REPAIR =
  /\b(?:fix(?:e[sd])?|bug|debug|broken|crash(?:es)?|regression|fail(?:s|ing|ed|ure)?|not working|doesn'?t work|hotfix)\b/i;

/** What is known of an episode from its record alone. */
export function bareReading(episode: Episode): Reading {
  const wallMs = millisecondsOf(episode);
  return {
    activity: REPAIR.test(episode.title) ? 'debugging' : 'build',
    intent: { text: episode.title },
    statements: [],
    discussed: [],
    argued: [],
    files: [],
    commits: 0,
    divergences: [],
    repeats: [],
    roadblocks: [],
    worked: [],
    checkRuns: 0,
    completed: true,
    acceptance: 'unknown',
    cost: { wallMs, activeMs: wallMs, prompts: 0, calls: 0, failedCalls: 0, subagents: 0 },
    skills: [],
    phases: [],
    lessonIds: [],
    lowConfidence: [],
    diagnostics: [],
    tags: [],
  };
}

/** Fewer wasted calls than this are a slip, and a shorter stop is a pause. */
const TELLING = { calls: 3, stopMs: 10 * 60_000 };

/** Whether a roadblock made a difference to the work. A call that was refused without a word may have been a mere pause. */
export function matters({ kind, text, count, wastedCalls = count, lostMs }: EpisodeFriction): boolean {
  if (lostMs !== undefined) return lostMs >= TELLING.stopMs;
  if (kind === 'rejection') return !/^The user refused a call of `[^`]*`$/.test(text);
  return kind === 'failure' ? wastedCalls >= TELLING.calls : kind !== undefined;
}

/** A mistake that Forge knows from elsewhere is this episode's own story only when nothing here cost more. */
export function knownMistakeIn({ roadblocks: [worst] }: Account): EpisodeFriction | undefined {
  return worst?.lessonId !== undefined && (matters(worst) || worst.resolution) ? worst : undefined;
}

export function millisecondsOf({ startedAt, endedAt }: { startedAt: string; endedAt: string }): number {
  return Math.max(0, Date.parse(endedAt) - Date.parse(startedAt)) || 0;
}
