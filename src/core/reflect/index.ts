// Retrospectives, patterns and themes.
export { Account, Observation, Roadblock } from './account/account';
export { renderPatterns } from './aggregate/render';
export { WINDOW, byCount, summarise } from './aggregate/summarise';
export { beginReflection, requireEpisode, withEpisodeLock, writeQuestions } from './begin';
export { pruneArchives } from './brain/archive';
export { lintThemes } from './brain/lint';
export { updateBrain } from './brain/update';
export { withdrawFromThemes } from './brain/withdraw';
export { rewordThemes } from './brain/write';
export { captureNotice, setCapture, takeCaptureNotice } from './capture/consent';
export { recordMinimalTrajectories } from './capture/minimal';
export { recordTrajectory, removeTrajectory } from './capture/record';
export { checkReflections } from './check';
export { composeFeedback, composeJudgement, composeRetrospective, retrospectiveName } from './compose';
export { emitEvents } from './events';
export { isScaffolding, mergeFeedback, parseFeedback } from './feedback';
export { Text, parseHeaded } from './header';
export { fileDeadEnds } from './knowledge/dead-ends';
export { fileDecision, removeDecision } from './knowledge/decisions';
export { readManifest } from './knowledge/dispatch';
export { metricsOf } from './knowledge/metrics';
export { ARCHIVES, LOGS, archiveName, logName } from './layout';
export { OwnedFiles } from './owned';
export {
  PATTERNS_FILE,
  parsePatterns,
  readPatterns,
  spanBetween,
  type Counted,
  type Patterns,
  type SkillWorthy,
} from './patterns';
export { refineSession } from './refine';
export { describeCost, renderRetro } from './retro';
export {
  RETROSPECTIVES,
  parseRetrospective,
  readRetrospectives,
  renderRetrospective,
  type Retrospective,
} from './retrospectives';
export { Draft, Question, Reflected, Session, readDraft, readSession, saveDraft, saveSession } from './session';
export { findSkillWorthy, type Candidate } from './skill-worthy';
export { loadThemes, parseTheme, readThemes, storeOf, wikiFor, type Theme } from './themes';
export { FAILED, TrajectoryConfig, captureConfig, recentFailedTrajectories } from './trajectories';
export {
  CATEGORIES,
  DEVIATION_MEANINGS,
  DEVIATION_TYPES,
  OUTCOMES,
  lessonHome,
  type Category,
  type DeviationType,
  type Outcome,
} from './vocabulary';
export { reflectedIds, skipEpisode, suggestsMutation, waitingEpisodes } from './waiting';
