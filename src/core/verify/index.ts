// Whether advice helped.
export type { Tally } from './scorecard';
export { draftRetirements, draftRewording, readScorecards, type Scorecard } from './scorecards';
export { frictionTimeline } from './timeline';
