// Whether advice helped.
export { Replayer, describeReplay, type Replay } from './replay';
export type { Tally } from './scorecard';
export { draftRetirements, draftRewording, readScorecards, type Scorecard } from './scorecards';
export { frictionTimeline, type Timeline } from './timeline';
