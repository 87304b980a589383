// All that the extension, the command line and the MCP server may import.
export { MAX_REPLY_CHARACTERS, commandModel, type Analyst, type Model } from '../analyst';
export {
  ForgeError,
  agentName,
  clip,
  compareText,
  count,
  day,
  decodeText,
  describeCause,
  describeError,
  describeProblem,
  duration,
  errorCode,
  estimateTokens,
  groupBy,
  hasCode,
  ifPresent,
  inlineCode,
  inlineText,
  oneLine,
  pathWithin,
  plainText,
  programPath,
  quotation,
  readText,
  replaceFile,
  settle,
  slug,
  splitSpans,
  sum,
  tally,
  unescapeText,
  unique,
  unwrap,
  type CheckProblem,
  type Problem,
  type Settled,
  type Work,
} from '../base';
export {
  LONGEST_ADVICE,
  LONGEST_TITLE,
  guardedAct,
  isGuarded,
  logHookError,
  verdictsOf,
  wordingOf,
  type Briefing,
  type Knowledge,
  type SearchResult,
  type Warning,
  type Wording,
} from '../brief';
export type { Call } from '../calls';
export {
  GAPS,
  IDLE_DAYS,
  IDLE_SPRINTS,
  assessGaps,
  capitalise,
  checkSkills,
  describeStanding,
  isOpenGap,
  lintSkill,
  overviewOf,
  readForged,
  readLimits,
  readSkills,
  readSkillsAt,
  recordGap,
  requireGap,
  scriptableChecks,
  type AssessedGap,
  type GapSighting,
  type ScriptResult,
  type SkillOverview,
  type SkillProblem,
  type Unmet,
} from '../guidance';
export {
  Evidence,
  Friction,
  Hotspot,
  Lesson,
  addsToTitle,
  afterTitle,
  correctionIds,
  describeDoubt,
  describeSupport,
  describeWaste,
  earlierWordings,
  eventRef,
  findLesson,
  isOpen,
  isSure,
  lacksRule,
  parseRef,
  readHotspots,
  readLessons,
  readSuppressed,
  requireLesson,
  wasteOf,
} from '../learn';
export {
  CallEvent,
  ConversationEvent,
  Episode,
  inspectTranscripts,
  listConversations,
  loadConversation,
  requirePlace,
  type Inspection,
} from '../observe';
export {
  Action,
  FileChange,
  GateResult,
  InstructionFiles,
  MAX_QUEUE_BYTES,
  Proposal,
  WAITING,
  actOnApproval,
  admitted,
  analyseMutations,
  backtestOf,
  changeOf,
  changedLines,
  contextCostOf,
  dismissGapAndDraft,
  draftRule,
  drainQueue,
  editProposal,
  failedGate,
  findProposals,
  forgeGap,
  hunksOf,
  isEdited,
  isJudged,
  isQuestion,
  journalName,
  judgeProposal,
  loggedEvidence,
  obstaclesTo,
  parseQueue,
  pendingProposals,
  planApply,
  planUndo,
  postponeProposal,
  proposeRecords,
  queueShapeOf,
  rationaleOf,
  readProposals,
  readTarget,
  recoverInterrupted,
  recurrenceOf,
  rejectProposal,
  reopenProposal,
  requestLevelUp,
  requestSkill,
  requireProposal,
  requireSaved,
  saveProposal,
  scriptsOf,
  stageProposal,
  standingRule,
  submitProposals,
  suggestWording,
  targetOf,
  testScripts,
  type Approval,
  type Backtest,
  type ContextCost,
  type Edit,
  type ForgeRequest,
  type Hunk,
  type LevelUpRequest,
  type MutationResult,
  type Plan,
  type ScriptSet,
  type SkillRequest,
} from '../proposals';
export {
  CATEGORIES,
  CitedText,
  DEVIATION_MEANINGS,
  DEVIATION_TYPES,
  Draft,
  EpisodeFriction,
  OUTCOMES,
  Question,
  Reflected,
  Session,
  lessonHome,
  type Category,
  type Outcome,
  type Patterns,
  type Theme,
} from '../reflect';
export {
  CHANGE_STAMP,
  SCAN_FILE,
  defaultStorePath,
  forgeHome,
  holdsMask,
  locate,
  openProject,
  userHome,
  type Location,
  type Project,
} from '../store';
export { describeReplay, readScorecards, type Replay, type Scorecard, type Tally } from '../verify';
export { connectionChoices, proposeConnection, refreshLauncher } from './agents/connect';
export { listGuards, switchGuard } from './agents/guards';
export {
  admitHook,
  answerHook,
  locateHook,
  type HookAnswer,
  type HookCaller,
  type HookEvent,
  type HookPlace,
} from './agents/hook';
export { LAUNCHER_STAMP, isOutdated } from './agents/stamp';
export { runAgentTool, serveAgentTool, toolNamed } from './agents/tools';
export { createAnalyst } from './analyst/create';
export { renderAnalystLog } from './analyst/log';
export { tryAnalyst } from './analyst/try';
export { briefFor, searchLessons, uncommittedFiles } from './briefing/briefing';
export { fileLandmines, readdedWarnings, type FileLandmine, type ReaddedWarning } from './briefing/hints';
export { checkProject } from './check';
export type { Context } from './context';
export type { Forgotten } from './forget/carry-out';
export { forgetOneConversation, forgetProject } from './forget/forget';
export { chronicleSummaryPath, closeOpenSprint, commitText, noteSavedChanges } from './history';
export { describeImport, importFolder, type ImportResult } from './import/import';
export { readInsights, replay, rewordRule, scorecards } from './insights/insights';
export { addLandmine, decideOnLesson, landmineFilePath, republish } from './lessons';
export { confirmLesson, takeBackConfirmation, type Confirmed } from './proposals/confirm';
export { publish } from './publish';
export { loadReflection, refineReflection, saveReflectionDraft, startReflection } from './reflections/begin';
export { setTrajectoryCapture, takeCaptureNotice, trajectoryCapture } from './reflections/capture';
export { listEpisodes, listRetrospectives, skipReflection, waitingEpisodes } from './reflections/episodes';
export { inferReflection, submitReflection } from './reflections/finish';
export { patternsAndThemes, patternsFile, suggestsMutation } from './reflections/patterns';
export { themeProblems } from './reflections/themes';
export { adoptEarlierStore, findEarlierStore, type EarlierStore } from './scan/origin';
export { rescan, scan } from './scan/scan';
export { ScanState, describeScanned, readScanState } from './scan/state';
export { describeStatus, readStatus } from './status';
