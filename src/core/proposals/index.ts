// Every source of proposals, the gates, review, apply and undo.
export { actOnApproval, recoverInterrupted } from './apply/apply';
export type { Approval } from './apply/approval';
export { WAITING, admitted, pendingProposals } from './batch';
export { compactTime, queueShapeOf } from './batch-files';
export { checkProposals } from './check';
export { changedLines, hunksOf, type Hunk } from './diffs';
export { failedGate, isEdited, isQuestion, recurrenceOf, targetOf } from './facts';
export { forgetInProposals } from './forget';
export { isJudged } from './gates/run';
export { InstructionFiles } from './instruction-files';
export { submitProposals } from './pipeline';
export { Action, FileChange, GateResult, Proposal, ProposalDraft } from './proposal';
export { MAX_QUEUE_BYTES, QUEUE, drainQueue, parseQueue, proposeRecords } from './queue/queue';
export { readProposals, requireProposal, saveProposal } from './records';
export {
  editProposal,
  judgeProposal,
  postponeProposal,
  rejectProposal,
  reopenProposal,
  suggestWording,
  type Edit,
} from './review/decisions';
export { backtestOf, contextCostOf, type Backtest, type ContextCost } from './review/effects';
export { changeOf, obstaclesTo, planApply, type Plan } from './review/plan';
export { planUndo } from './review/plan-undo';
export { journalName, snapshotName } from './review/snapshots';
export { requireSaved } from './review/unsaved';
export { ruleText } from './rule-lines';
export { draftRule, draftRuleChange, standingRule } from './rules';
export { draftNewSkill, draftSkillUpdate } from './skills/drafts';
export { findSkillProposals } from './skills/find';
export { loggedEvidence } from './skills/gap-draft';
export {
  dismissGapAndDraft,
  forgeGap,
  requestLevelUp,
  requestSkill,
  stageProposal,
  type ForgeRequest,
  type LevelUpRequest,
  type SkillRequest,
} from './skills/requests';
export { scriptsOf, testScripts, type ScriptSet } from './skills/scripts';
export {
  BENEFITS,
  CONNECTIONS,
  draftConnection,
  isConnected,
  labelOf,
  type Connection,
} from './sources/connections/connections';
export { LAUNCHER, launcherPath, shellWord } from './sources/connections/launcher';
export { EXTENSIONS, NEW_SKILLS, extractionStatuses } from './sources/extraction/records';
export { findProposals } from './sources/find';
export { followLessons, rationaleOf } from './sources/lessons';
export { analyseMutations, type MutationResult } from './sources/mutation/analyse';
export { readTarget } from './targets';
