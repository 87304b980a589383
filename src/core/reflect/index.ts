// Retrospectives, patterns and themes.
export { Account, CitedText, DesignChoice, Diagnostic, EpisodeFriction } from './account/account';
export { CycleEvent } from './account/cycle';
export { describeCost, describeRoadblock } from './account/describe';
export { outcomeOf, suggestJudgement } from './account/judge';
export { accountOf } from './account/read';
export { lookUp } from './consult';
export { countingOnce, extentsOf, isCovered, type Extents } from './coverage';
export { deadEndsOf, findRecorded, landmineOf, whyNotFiled, type DeadEndSource, type FixRound } from './dead-ends';
export { Dispatch, metricsOf } from './metrics';
export {
  spanBetween,
  warrantsMutation,
  type Counted,
  type PatternWarning,
  type Patterns,
  type SkillWorthy,
} from './patterns';
export { highlightsOf } from './highlights';
export { lessonOfNote, notesIn } from './notes';
export { askQuestions } from './questions';
export { REFLECTION_FORM, Refinement, ReflectionKey, checkRefinements, reflectionEvidence } from './dossier';
export { withRefinements } from './refine';
export { composeJudgement, composeRetrospective, type Retrospective } from './retrospective';
export { Answer, Draft, Judgement, Question, Reflected, Session, type Feedback } from './session';
export { findSkillWorthy, type Candidate } from './skill-worthy';
export { redactStrictly } from './strict-redaction';
export { mergeSkillWorthy, summarise } from './summarise';
export { KEYWORDS, areDuplicates, themeDrafts, type Concluded, type Theme, type ThemeDraft } from './themes';
export { Trajectory, TrajectoryConfig, trajectoryId, trajectoryOf, type Assessment } from './trajectories';
export {
  BRAINS,
  CATEGORIES,
  DEVIATION_MEANINGS,
  DEVIATION_TYPES,
  OUTCOMES,
  lessonHome,
  type Brain,
  type Category,
  type DeviationType,
  type Outcome,
} from './vocabulary';
export { isFromAfter, selectWaiting } from './waiting';
