// The use cases of a team: shared lessons and pooled findings.
export { covers } from '../../brief';
export { SHARED_FOLDER, sharedFiles, sharedStamp } from '../../learn';
export { whyUnshared } from '../../proposals';
export { checkoutIndex } from '../agents/advice';
export { proposeSharing } from './share';
export { pooledCalls } from '../../team';
export { fetchFindings } from './fetch';
export { previewFindings, type Outgoing } from './outgoing';
export { shareFindings, withdrawFindings, type Consent } from './push';
export {
  WITHDRAWAL,
  describeFetched,
  describeOutgoing,
  describeRest,
  describeShared,
  describeWithdrawn,
  hasNews,
} from './wording';
