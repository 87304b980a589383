// Whether advice helped.
export { Replayer, describeReplay, type Replay } from './replay';
export { SMALL_SAMPLE, type Score, type Tally } from './scorecard';
export { scoreTask, scorecardsOf, type HadChance, type Scorecard } from './scorecards';
export { frictionTimeline, type Timeline } from './timeline';
export { FEW_CALLS, type Activity, type FrictionRate, type Period, type RuleApproval } from './timeline';
export { periodsOf, trendsOf, type Periods, type Rates, type Trend } from './trends';
