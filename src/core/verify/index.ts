// Whether advice helped.
export { Replayer, describeReplay, type Replay } from './replay';
export { SMALL_SAMPLE, type Score, type Tally } from './scorecard';
export { scoreTask, scorecardsOf, type HadChance, type Scorecard } from './scorecards';
export {
  FEW_CALLS,
  frictionTimeline,
  type Activity,
  type FrictionRate,
  type Period,
  type RuleApproval,
  type Timeline,
} from './timeline';
export { periodsOf, trendsOf, type Periods, type Rates, type Trend } from './trends';
