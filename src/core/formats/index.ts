// The specifications' files, read and rendered at the edge.
export { ArchiveHeader, pruneArchives, renderArchive } from './cycles/archive';
export { emitEvents, gapId, isReflectorEvent, logBrainGaps, readEvents, type ReflectorEvent } from './cycles/events';
export { addFeedback, enteredFeedback, isScaffolding, readSpokenFeedback, spokenPart } from './cycles/feedback';
export { ARCHIVES, LOGS, archiveName, logName, loggedEpisodes } from './cycles/layout';
export { writeQuestions } from './cycles/questions';
export { renderRetro } from './cycles/retro';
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
