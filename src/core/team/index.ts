// Findings that a team pools through git: what leaves a machine, how it travels, and how it is counted.
export { pooledCalls, readTeamEvidence } from './evidence';
export { FINDINGS_FORMAT, FORMAT_NAME, MOST_CONVERSATIONS, findingsText } from './findings';
export { withTeamLandmines } from './mine';
export { findingsOf, pooledId } from './outgoing';
export { filesAt, poolStamp, readPool, updatePool, type Pool } from './pool';
export {
  REMOTE_REFS,
  deleteLocalRefs,
  localRefs,
  ownPerson,
  personOf,
  cloneMark,
  ownNames,
  teamRemote,
  type Remote,
} from './refs';
export { Screen, isPortable, readsAsSource } from './screen';
export { summarise, type Summary } from './summary';
export { deleteRemoteRefs, fetchRefs, pushFindings, remoteRefs } from './transport';
