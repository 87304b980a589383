import { count, unique } from '../base';

/** With fewer chances than this on a side, one conversation moves a rate by more than ten points. */
export const SMALL_SAMPLE = 10;
const BROKEN_AFTER = 3;
const IDLE_CONVERSATIONS = 30;
const IDLE_DAYS = 60;

/** One conversation, as a rule's scorecard sees it. */
export interface Trial {
  startedAt: string;
  agent: string;
  /** It did something in which the mistake could be made. */
  hadChance: boolean;
  madeMistake: boolean;
  /** Its agent loads the rule's file, or a hook gave it the lesson. */
  wasTold: boolean;
}

export interface Tally {
  chances: number;
  mistakes: number;
}

/** How often a mistake happened before and after its rule was approved. An observation, not a measured effect. */
export interface Score {
  before: Tally;
  after: Tally;
  smallSample: boolean;
  deliveredTo: string[];
  verdict: 'waiting' | 'observed' | 'broken' | 'disproved' | 'idle';
  summary: string;
}

/** A rule is loaded when a conversation starts, so one that was under way at the approval counts as before. */
export function scoreRule(trials: readonly Trial[], acceptedAt: string, stillHolds: boolean): Score {
  const later = trials.filter((trial) => trial.startedAt >= acceptedAt);
  const before = tallyOf(trials.filter((trial) => trial.startedAt < acceptedAt));
  const after = tallyOf(later);
  const verdict = stillHolds ? verdictOf(before, after, later, acceptedAt) : 'disproved';
  const rates = `${describeTally(before)} before the rule, and ${describeTally(after)} since.`;
  const summaries = {
    waiting: `${describeTally(before)} before the rule. No chance has come up since.`,
    observed: rates,
    broken: `The rule keeps being broken: ${rates}`,
    disproved: 'The lesson behind the rule no longer holds.',
    idle: `No chance to make the mistake has come up in ${IDLE_DAYS} days and ${IDLE_CONVERSATIONS} conversations or more.`,
  };
  return {
    before,
    after,
    smallSample: Math.min(before.chances, after.chances) < SMALL_SAMPLE,
    deliveredTo: unique(later.filter((trial) => trial.wasTold).map((trial) => trial.agent)),
    verdict,
    summary: summaries[verdict],
  };
}

function verdictOf(before: Tally, after: Tally, later: readonly Trial[], acceptedAt: string): Score['verdict'] {
  const lastChance = later.findLast((trial) => trial.hadChance || trial.madeMistake)?.startedAt ?? acceptedAt;
  const quiet = later.filter((trial) => trial.startedAt > lastChance);
  const quietDays = (Date.parse(quiet.at(-1)?.startedAt ?? lastChance) - Date.parse(lastChance)) / 86_400_000;
  if (quiet.length >= IDLE_CONVERSATIONS && quietDays >= IDLE_DAYS) return 'idle';
  if (after.chances === 0) return 'waiting';
  const halved = after.mistakes * before.chances * 2 < before.mistakes * after.chances;
  return after.mistakes >= BROKEN_AFTER && !halved ? 'broken' : 'observed';
}

export function tallyOf(trials: readonly Trial[]): Tally {
  return {
    chances: trials.filter((trial) => trial.hadChance || trial.madeMistake).length,
    mistakes: trials.filter((trial) => trial.madeMistake).length,
  };
}

export function describeTally({ chances, mistakes }: Tally): string {
  return `${mistakes} of ${count(chances, 'conversation')}`;
}
