// Every source of proposals, the gates, review, apply and undo.
export { requireApproved, type Approved } from './apply/apply';
export type { Approval } from './apply/approval';
export {
  admitted,
  awaitingReview,
  fillBatch,
  isWaiting,
  sprintIdAfter,
  surplusDrafts,
  withdrawn,
  type Withdrawal,
} from './batch';
export { asCompared, changedLines, diffBodyOf, hunksOf, unifiedDiff, type Hunk } from './diffs';
export {
  bestFirst,
  draftedFrom,
  effectOf,
  failedGate,
  frictionIdsOf,
  isEdited,
  isErrand,
  isPersonal,
  isQuestion,
  recurrenceOf,
  targetOf,
} from './facts';
export { withoutConversation } from './forget';
export { Axes, JUDGE_FORM, describeScores, judgeEvidence, judgedHash } from './gates/judge';
export { isJudged } from './gates/run';
export type { HandedIn, Inputs } from './inputs';
export { admit, normalised } from './pipeline';
export { hasHome } from './placement/home';
export { Action, FileChange, GateResult, Proposal, ProposalDraft, SavedFile, type Effect } from './proposal';
export { edited, regated, rejected, reopened, type Edit } from './review/decisions';
export { backtestOf, contextCostOf, type Backtest, type ContextCost } from './review/effects';
export { obstaclesTo } from './review/obstacles';
export { changeOf, planApply, type Plan, type PlannedFile } from './review/plan';
export { planUndo } from './review/plan-undo';
export { editableOf, planBatch, shownChanges, type Editable } from './review/shown';
export { requireSaved } from './review/unsaved';
export { acceptedRules, draftRuleChange, ruleText, standingRule, type AcceptedRule, type RuleRequest } from './rules';
export { FORGED_TOPIC } from './skills/drafts';
export { isSessionMemory } from './skills/listings';
export { ScriptTest } from './skills/script-test';
export { scriptsOf, type ScriptSet } from './skills/scripts';
export { IN_A_SCAN, ON_REQUEST } from './sources/all';
export {
  BENEFITS,
  CONNECTIONS,
  labelOf,
  standingOf,
  type Connection,
  type Standing,
} from './sources/connections/connections';
export { confidenceOf, coversPattern } from './sources/extraction';
export { READY_GAPS } from './sources/gaps';
export { changedWithLessons, ruleRequestOf } from './sources/lessons';
export { MUTATION_FORM, MutationKey, Reworded, checkGuidance, mutationEvidence } from './sources/mutation/dossier';
export { findSameProposal, topicOf as mutationTopic, withEvidenceOf } from './sources/mutation/drafts';
export { MIN_ALIKE, findRecurrences, type Recurrence, type Watched } from './sources/mutation/patterns';
export { placeholdersIn } from './sources/placeholders';
export { findFacts } from './sources/project-facts';
export { QUEUED } from './sources/queue/queue';
export type { LevelUpRequest, SkillRequest } from './sources/requests';
export { whyUnshared } from './sources/share';
export type { ScanSource } from './sources/source';
export { allowedTarget } from './targets';
