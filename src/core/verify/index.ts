// Whether advice helped.
export { Replayer, describeReplay, type Replay } from './replay';
export type { Score, Tally } from './scorecard';
export { scoreTask, scorecardsOf, type HadChance, type Scorecard } from './scorecards';
export { frictionTimeline, type Timeline } from './timeline';
