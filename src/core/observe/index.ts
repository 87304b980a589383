// What happened: git, transcripts, episodes and the checkout.
export { RUNNERS, parseManifest, type RunnerName } from './checkout/runners';
export { readProjectFile, readScripts, type Script } from './checkout/scripts';
export {
  SIGNALS_FILE,
  Signal,
  appendChronicleEvent,
  readSignals,
  updateSignal,
  type SkillRun,
} from './chronicle/signals';
export { SUMMARY_FILE, frictionSigns, renderSummary, troubledFiles } from './chronicle/summary';
export { Episode, Extent, Sprint, conversationIdsOf, extentOf } from './episodes/episode';
export { closeSprint } from './episodes/sprints';
export {
  EPISODES,
  IMPORTED_EPISODES,
  addImported,
  conversationsOf,
  partsOf,
  readEpisodes,
  readEpisodesAndMerged,
  readMerged,
  readSprints,
} from './episodes/store';
export { updateEpisodes, type Trouble } from './episodes/update';
export { Activity, RecentCommit, describeActivity, readActivity, saveActivity } from './git/activity';
export { readChanges, type Change, type Changes } from './git/changes';
export { LOG_FORMAT, changeKey, isoTime, parseLog, type Commit } from './git/commit';
export { noteUncommitted, observeDiscards, readDiscards, type HistoryNews } from './git/discards';
export { historyFingerprint } from './git/fingerprint';
export { readLayout, type Layout } from './git/layout';
export { DETAILED_COMMITS, MAX_COMMITS, perCommit, readLog } from './git/log';
export { filesMatching, readBlobs, readTree } from './git/objects';
export { readPatches } from './git/patches';
export { readMoves } from './git/reflog';
export { runGit } from './git/run';
export { shippedBetween, shippedBy, showCommit, type ShippedFile } from './git/show';
export { DigestIntake } from './transcripts/adopt';
export { hasCheckpoints } from './transcripts/checkpoints/refs';
export { typedPart } from './transcripts/authorship';
export {
  Agent,
  CallEvent,
  Conversation,
  ConversationEvent,
  ConversationSummary,
  PromptEvent,
  type Usage,
} from './transcripts/conversation';
export { batchSize, digestGroup, withBlobs, type Digested, type Group } from './transcripts/digest-group';
export { digestName, isConversationId, listConversations, loadConversation, recoverIndex } from './transcripts/digests';
export { requirePlace, skippedFor, unreachable, type Skipped } from './transcripts/discover';
export { CLUES_FOLDER, TOMBSTONES, forgetConversations, readTombstones } from './transcripts/forget';
export { recordCall } from './transcripts/hook-results';
export { ingestTranscripts, type Ingested } from './transcripts/ingest';
export { inspectTranscripts, type Inspection } from './transcripts/inspect';
export { remaskDigests } from './transcripts/remask';
export type { Scope } from './transcripts/scope';
export { memoryFolders } from './transcripts/readers/claude-code';
export { isRequest } from './transcripts/authorship';
export { readCiRuns, type CiRun } from './checkout/ci';
export { totalUsage } from './transcripts/usage';
