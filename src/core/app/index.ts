// All that the extension, the command line and the MCP server may import.
export {
  DossierKind,
  MAX_DOSSIER_TOKENS,
  MAX_REPLY_CHARACTERS,
  commandModel,
  type Analyst,
  type Model,
} from '../analyst';
export {
  ForgeError,
  WorkerPool,
  agentName,
  cancelled,
  clip,
  compareText,
  count,
  decodeText,
  describeCause,
  describeError,
  describeProblem,
  distinct,
  errorCode,
  estimateTokens,
  groupBy,
  hasCode,
  ifPresent,
  inlineCode,
  inlineText,
  isSamePath,
  localDay,
  localTime,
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
  LAST_CALL,
  LONGEST_ADVICE,
  LONGEST_TITLE,
  covers,
  guardedAct,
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
export { MAX_QUEUE_BYTES, journalName, queueShapeOf, readProposals, requireProposal } from '../formats';
export {
  AUDIT_CODES,
  IDLE_DAYS,
  IDLE_SPRINTS,
  capitalise,
  describeStanding,
  isOpenGap,
  lintSkill,
  loggedEvidence,
  type AssessedGap,
  type SkillOverview,
  type SkillProblem,
} from '../guidance';
export {
  Evidence,
  Friction,
  Hotspot,
  Lesson,
  SHARED_FOLDER,
  addsToTitle,
  afterTitle,
  correctionIds,
  describeConfirmation,
  describeDoubt,
  describeFailedCalls,
  describeLoss,
  describeSupport,
  describeWaste,
  earlierWordings,
  eventRef,
  failedCallsOf,
  isAdvisable,
  isJob,
  isOnlyShared,
  isOpen,
  isSure,
  isUnread,
  lacksRule,
  parseRef,
  readHotspots,
  readLessons,
  readSuppressed,
  requireLesson,
  sharedFiles,
  sharedStamp,
  wasteOf,
  type FailedCalls,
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
  Proposal,
  asCompared,
  changedLines,
  draftedFrom,
  failedGate,
  isJudged,
  isQuestion,
  isWaiting,
  recurrenceOf,
  targetOf,
  whyUnshared,
  type Approval,
  type Backtest,
  type ContextCost,
  type Edit,
  type Hunk,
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
  isFromAfter,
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
export { parseHookInput, replyTo, replyToUnread, shellWord, type HookAnswer, type HookInput } from '../hooks';
export { pooledCalls } from '../team';
export {
  FEW_CALLS,
  SMALL_SAMPLE,
  describeReplay,
  frictionTimeline,
  type Activity,
  type FrictionRate,
  type Period,
  type Replay,
  type RuleApproval,
  type Scorecard,
  type Tally,
  type Timeline,
} from '../verify';
export { checkoutIndex } from './agents/advice';
export {
  connectionChoices,
  outdatedConnections,
  proposeConnection,
  refreshLauncher,
  upgradeLauncher,
  type ConnectionChoice,
} from './agents/connect';
export { isGuarded } from './agents/guard-log';
export { listGuards, switchGuard } from './agents/guards';
export { admitHook, answerHook, locateHook, type HookPlace } from './agents/hook';
export { agentsReached, isReached, type AgentReach } from './agents/reach';
export { LAUNCHER_STAMP, isOutdated } from './agents/stamp';
export { runAgentTool, serveAgentTool, toolNamed } from './agents/tools';
export { dropAnswer, listAnswers, shareAnswered, type ListedAnswer } from './analyst/answers';
export { answerDossier, deepen, handOutDossier, previewDossier } from './analyst/dossiers';
export { reportTaken, type Prepared } from './analyst/exchange';
export { runMutationAnalysis } from './analyst/kinds/mutation';
export { refineReflection } from './analyst/kinds/reflection';
export { judgeProposal } from './analyst/kinds/skill';
export { renderAnalystLog } from './analyst/log';
export { tryAnalyst } from './analyst/try';
export { briefFor, searchLessons, uncommittedFiles } from './briefing/briefing';
export { fileLandmines, readdedWarnings, type FileLandmine, type ReaddedWarning } from './briefing/hints';
export { checkProject } from './check';
export type { Context } from './context';
export type { Forgotten } from './forget/carry-out';
export { forgetOneConversation, forgetProject } from './forget/forget';
export { chronicleSummaryPath, closeOpenSprint, commitText, noteSavedChanges } from './history';
export { lessonByTypedId, lessonOrProposalByTypedId, proposalByTypedId } from './ids';
export { describeImport, importFolder, type ImportResult } from './import/import';
export { readInsights, replay, rewordRule, scorecards } from './insights/insights';
export { readReport } from './insights/report';
export { renderReport } from './insights/report-markdown';
export { LESSON_CHOICES, whatApplies } from './overview/applicable';
export { bestFindings, type BestFinding, type Finding } from './overview/findings';
export { unseenLessons, type Moved } from './overview/news';
export { nextStep } from './overview/next-step';
export { readOverview, type Overview } from './overview/overview';
export type { Step } from './overview/steps';
export { addLandmine, decideOnLesson, landmineFilePath, republish, returnedLandmines } from './lessons';
export { actOnApproval, recoverInterrupted, requireTargetsSaved } from './proposals/approve';
export { confirmLine, confirmUnread, lineToConfirm, takeBackConfirmation, type Confirmed } from './proposals/confirm';
export {
  editProposal,
  keepProposalInBatch,
  postponeProposals,
  rejectProposal,
  reopenProposal,
} from './proposals/decide';
export { findImprovements } from './proposals/find';
export { proposeFromText } from './proposals/queue';
export {
  pendingProposals,
  proposalList,
  reviewBatch,
  reviewProposal,
  reviewedChanges,
  type ProposalReview,
} from './proposals/review';
export { proposeRule, readScorecards } from './proposals/rules';
export { fileViews, proposalView, undoView, type FileView, type ProposalView, type UndoView } from './proposals/view';
export {
  CONNECTION_STANDINGS,
  RECOVERED,
  describeConfirmed,
  describeKind,
  describeOrigin,
  describeProposalStanding,
  describeStayingRule,
  describeUnchangedEntry,
  describeUnmadeEntry,
} from './proposals/wording';
export { loadReflection, saveReflectionDraft, startReflection } from './reflections/begin';
export { setTrajectoryCapture, takeCaptureNotice, trajectoryCapture } from './reflections/capture';
export { listEpisodes, listRetrospectives, skipAsShown, skipReflection, waitingEpisodes } from './reflections/episodes';
export { inferReflection, submitReflection } from './reflections/finish';
export { patternsAndThemes, patternsFile, suggestsMutation } from './reflections/patterns';
export { themeProblems } from './reflections/themes';
export { claimRescan } from './scan/claim';
export { adoptEarlierStore, findEarlierStore, type EarlierStore } from './scan/origin';
export { rescan, rescanAsClaimed, scan } from './scan/scan';
export { ScanState, describeScanned, readScanState } from './scan/state';
export { checkSkillsByArea } from './skills/check';
export { dismissSkillGap, forgeGap, gapStanding, recordSkillGap, writeGap, type GapStanding } from './skills/gaps';
export { gapList, listSkills, skillLibrary } from './skills/overview';
export { requestLevelUp, requestSkill, stageSkillFiles } from './skills/requests';
export { runSkillScripts, scriptedProposals, skillScripts } from './skills/scripts';
export { describeStatus, readStatus, type Status, type StatusSection } from './status';
export { auditGuidance, guardLine, proposeFix, type ListedFinding } from './audit/audit';
export { auditLimit } from './audit/limits';
export { handOverTask, listTasks, type Task } from './audit/tasks';
export { fetchFindings } from './team/fetch';
export { previewFindings, type Outgoing } from './team/outgoing';
export { shareFindings, withdrawFindings, type Consent } from './team/push';
export { proposeSharing } from './team/share';
export {
  WITHDRAWAL,
  describeFetched,
  describeOutgoing,
  describeRest,
  describeShared,
  describeWithdrawn,
  hasNews,
} from './team/wording';
