// Whether advice helped.
export { Replayer, describeReplay, type Replay } from './replay';
export type { Tally } from './scorecard';
export { chancesOf, scorecardsOf, type Scorecard } from './scorecards';
export { frictionTimeline, type Timeline } from './timeline';
