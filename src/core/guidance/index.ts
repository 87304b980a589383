// The project's instruction files and skills.
export { loadedInstructions } from './instructions/loaded';
export { postToBoard } from './skills/board';
export { checkSkills } from './skills/check';
export { assessGaps, describeCover, lackOfRoom, type AssessedGap, type Unmet } from './skills/criteria';
export { readStoredEvents, saidBy, subkindOf, type FrictionEvent } from './skills/events';
export { CHECKS_SCRIPT, fixturesPathOf, isThinWrapper, scriptableChecks } from './skills/forge/companions';
export { findOverlap } from './skills/forge/similar';
export { occasionOf, readStep, runs, type Step } from './skills/forge/steps';
export { listOf, quotedPhrases, renderSkill, renderStepList, summaryOf, type Examples } from './skills/forge/template';
export { forgetInGaps, remainderOfForged, remainderOfGaps, remainderOfRelations } from './skills/forget';
export { findSkillFrictions, type SkillFriction } from './skills/frictions';
export {
  GAPS,
  changeGap,
  cleanSteps,
  dismissGap,
  dropForgottenEncounters,
  isOpenGap,
  readGaps,
  recordGap,
  requireGap,
  today,
  type Gap,
  type GapSighting,
} from './skills/gaps';
export { addGuidance, levelOf, levelUp, lostLevels, renumberLevels } from './skills/levels';
export {
  MAX_SKILLS,
  findSkill,
  folderForNewSkills,
  headerOf,
  isSkillFile,
  nameFromPath,
  readPersonas,
  readSkills,
  readSkillsAt,
  type Skill,
} from './skills/library';
export { readLimits } from './skills/limits';
export { lintSkill } from './skills/lint';
export { MAX_DESCRIPTION } from './skills/lint/description';
export { validName } from './skills/lint/header';
export { addSection, applyEdit, findSection, splitLines, type SkillProblem } from './skills/lint/source';
export { recordMinedGaps, type GapSources } from './skills/mined-gaps';
export { describeStanding, overviewOf, type SkillOverview } from './skills/overview';
export { FORGED, RELATIONS, SIMILAR_WHEN_FORGED, readForged, setCompositions, setForged } from './skills/registry';
export { weakensSafety } from './skills/safety';
export { testScript, type Files, type ScriptResult } from './skills/script-tests';
export {
  ConversationUse,
  IDLE_DAYS,
  IDLE_SPRINTS,
  readConversationUse,
  readUsage,
  saveConversationUse,
  type Idleness,
  type Usage,
} from './skills/usage';
export {
  VALIDATING_USES,
  addValidationGoal,
  reviseValidationGoals,
  skipValidationGoal,
  withoutValidationGoals,
} from './skills/validation';
export { capitalise } from './skills/verbs';
export { editRegistry, unwritableReason } from './skills/yaml-file';
