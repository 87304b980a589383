// The project's instruction files and skills.
export { findFaults, inOrder, type Faults } from './audit/audit';
export { breachesIn, watchedIn, type Watched } from './audit/breaches';
export { findContradictions } from './audit/contradictions';
export {
  INSTRUCTIONS_FORM,
  InstructionsKey,
  Paired,
  answeredFindings,
  checkPairs,
  instructionsEvidence,
} from './audit/dossier';
export { findDuplicates } from './audit/duplicates';
export { AUDIT_CODES, spotAt, type AuditFinding } from './audit/finding';
export { findIgnored } from './audit/ignored';
export { cutLineOf, findUnloaded, mayUseCodex } from './audit/loading';
export { findOverBudget } from './audit/moves';
export { describeStale, staleFindings } from './audit/stale';
export { WARNS } from './audit/stances';
export { filesBelow, textsBelow } from './files/below';
export {
  followLinks,
  kindOfTarget,
  locateTarget,
  normalisePath,
  readForDeletion,
  readState,
  readTarget,
  refusedTarget,
  textIn,
  tryReadTarget,
  type FileState,
} from './files/targets';
export { asSaved, joinLike, linesOf, normaliseText } from './files/text';
export { askGit, ignoredAmong, trackedFiles, type Worktree } from './files/worktree';
export { DEFAULT_BUDGET, heaviestLoad, standingTokensOf } from './instructions/cost';
export { InstructionFiles, hidesAgentsFile } from './instructions/files';
export { readGuidance, type Guidance } from './instructions/guidance';
export { loadedInstructions } from './instructions/loaded';
export { findNaming } from './instructions/naming';
export { codeIn, passagesOf } from './instructions/passages';
export { homeFor, type Home } from './instructions/scoped';
export { readAgentSettings } from './instructions/settings';
export { surveyGuidance, type Survey } from './instructions/survey';
export { isEditable, isGiven } from './instructions/told';
export { readNotes, type Note } from './notes';
export { checkSkillFiles, checkTracking, errorIn, warningIn } from './skills/check';
export {
  assessGaps,
  describeCover,
  lackOfRoom,
  type AssessedGap,
  type CurriculumStanding,
  type Unmet,
} from './skills/criteria';
export { CHECKS_SCRIPT, fixturesPathOf, isThinWrapper, scriptableChecks } from './skills/forge/companions';
export { readProtocol } from './skills/forge/protocol';
export { findOverlap } from './skills/forge/similar';
export { isRoutine, readStep, readWrittenStep, type Step } from './skills/forge/steps';
export { STOCK_EXCEPTION, quotedPhrases, renderSkill, renderStepList, summaryOf } from './skills/forge/template';
export {
  SkillVerdict,
  WRITING_FORM,
  WritingKey,
  checkSkillTexts,
  type ShownJob,
  type SkillText,
} from './skills/forge/written';
export {
  FreeText,
  GAP_FILE,
  GAP_STATUSES,
  GapRecord,
  cleanSteps,
  cleanText,
  gapOf,
  isOpenGap,
  loggedEvidence,
  whyClosed,
  type Encounter,
  type Gap,
  type GapSighting,
} from './skills/gaps';
export { addGuidance, levelOf, levelUp, lostLevels, renumberLevels, type Entry } from './skills/levels';
export {
  MAX_SKILLS,
  findSkill,
  headerOf,
  homeOfNewSkills,
  isOfSkill,
  isSkillFile,
  nameFromPath,
  readPersonas,
  readSkills,
  readSkillsAt,
  type Skill,
} from './skills/library';
export { lintSkill } from './skills/lint';
export { MAX_DESCRIPTION, withoutTags } from './skills/lint/description';
export { validName } from './skills/lint/header';
export { addSection, applyEdit, locateSection, splitLines, type SkillProblem } from './skills/lint/source';
export { mineGaps, worthRecording } from './skills/mined-gaps';
export { VALIDATING_USES, describeStanding, overviewOf, type SkillOverview, type Validation } from './skills/overview';
export { callsIdle, type ReportedFriction } from './skills/reports';
export { testScript, type Files, type ScriptResult } from './skills/script-tests';
export {
  ConversationUse,
  IDLE_DAYS,
  IDLE_SPRINTS,
  usageFrom,
  type Idleness,
  type SkillSeen,
  type Usage,
  type UsageOf,
} from './skills/usage';
export { capitalise } from './skills/verbs';
export { findSkillWarnings, type SkillWarning } from './skills/warnings';
export type { Stale } from './stale/losses';
export { mentionsIn, soleMention, type Mention } from './stale/mentions';
export { renamedIn } from './stale/rename';
