// The specifications' files, read and rendered at the edge.
export { ArchiveHeader, pruneArchives, renderArchive } from './cycles/archive';
export { emitEvents, gapId, isReflectorEvent, logBrainGaps, readEvents, type ReflectorEvent } from './cycles/events';
export { addFeedback, enteredFeedback, isScaffolding, readSpokenFeedback, spokenPart } from './cycles/feedback';
export { ARCHIVES, LOGS, archiveName, logName, loggedEpisodes } from './cycles/layout';
export { writeQuestions } from './cycles/questions';
export { renderRetro } from './cycles/retro';
export { indexBrains, withoutThemeList } from './cycles/themes/brain-index';
export { auditThemes } from './cycles/themes/lint';
export { loadThemes, parseTheme, profileName, wikiFor, type Brains } from './cycles/themes/read';
export { withdrawFromTheme } from './cycles/themes/withdraw';
export { rewordUntouched, saveTheme } from './cycles/themes/write';
export { fileDesignChoice, removeDesignChoice } from './memory/design-choices';
export { journalChoices, readManifest } from './memory/dispatch';
export { JOURNALS, journalsIn, parseFixJournal } from './memory/fix-journal';
export { PATTERNS_CAP, PATTERNS_FILE, parsePatterns } from './memory/patterns';
export { renderPatterns } from './memory/render-patterns';
export {
  RETROSPECTIVES,
  RETROSPECTIVE_CAP,
  parseRetrospective,
  readRetrospectives,
  renderRetrospective,
  retrospectiveName,
} from './memory/retrospectives';
export {
  FAILED,
  SUCCEEDED,
  TRAJECTORY_CONFIG,
  blamingPatterns,
  readFailedTrajectories,
  removeTrajectory,
  saveTrajectory,
} from './memory/trajectories';
export { compactTime, writeBatch } from './queue/batch-files';
export {
  MAX_QUEUE_BYTES,
  QUEUE,
  enqueue,
  markDrained,
  parseQueue,
  readQueue,
  readUndrained,
  type QueueFile,
} from './queue/queue-files';
export { QueueRecord, handedIn, queueShapeOf } from './queue/record';
export {
  RECORDS,
  StoredProposal,
  readProposals,
  recordName,
  requireProposal,
  saveProposal,
  toStored,
} from './queue/records';
export { ARCHIVE, journalName, savedState, snapshotName } from './queue/snapshots';
export { listSnapshots } from './queue/versions';
export { postToBoard } from './skills/board';
export { Cairn } from './skills/cairn';
export { checkGaps, checkRegistry, checkRelations } from './skills/check';
export { readStanding } from './skills/curriculum';
export { readStoredEvents, recordSkillWarning } from './skills/events';
export { extractionName, extractionStatuses, renderExtraction } from './skills/extraction-files';
export { forgetInGaps, remainderOfForged, remainderOfGaps, remainderOfRelations } from './skills/forget';
export { GAPS, changeGap, dropForgottenEncounters, readGaps, recordGaps, requireGap } from './skills/gap-file';
export { logQualityVerdict } from './skills/gate-log';
export { readLimits } from './skills/limits';
export { renderReport, type CreditedPattern, type Mutation } from './skills/mutation-report';
export {
  FORGED,
  RELATIONS,
  SIMILAR_WHEN_FORGED,
  readForged,
  setCompositions,
  setForged,
  type ForgedSkill,
} from './skills/registry';
export { logScriptTest, readScriptTests } from './skills/script-log';
export { checkTree, readConfidences } from './skills/tree';
export { readConversationUse, saveConversationUse } from './skills/usage-file';
export {
  addValidationGoal,
  readValidations,
  reviseValidationGoals,
  skipValidationGoal,
  withoutValidationGoals,
} from './skills/validation';
export { editRegistry, unwritableReason } from './skills/yaml-file';
