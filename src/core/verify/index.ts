// Whether advice helped.
export { Replayer, describeReplay, type Replay } from './replay';
export type { Tally } from './scorecard';
export { scorecardsOf, type HadChance, type Scorecard } from './scorecards';
export { frictionTimeline, type Timeline } from './timeline';
