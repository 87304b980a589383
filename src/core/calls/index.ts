// What one tool call means: its commands, purpose, outcome and causes.
export {
  SIGNED,
  annotate,
  causesOf,
  explainedBy,
  kindOfLine,
  wentWrong,
  type Annotation,
  type Cause,
} from './annotate';
export { holdsWord, speakerOf } from './blame';
export {
  commandsOf,
  directoryOf,
  isEditing,
  isFileEdit,
  isGlance,
  nameOf,
  onlyLooks,
  shellCall,
  outlineOf,
  settingsOf,
  showCall,
  type Call,
} from './call';
export { TROUBLE, kindNamed } from './causes/all';
export { isEveryday } from './causes/code';
export { HARMLESS } from './causes/harmless';
export { listOf, type Kind, type Story } from './causes/kind';
export { isLeftover } from './causes/lint';
export { LINTERS } from './causes/lint-rules';
export { loginValuesFrom, mayBeCredential, saysLoginFailed, valuesOf } from './logins';
export { demandsCheck, givesOrder, weakensSafety } from './orders';
export { bareLine, hintIn, linesOf, verdictOf } from './output';
export { parseCommand, subjectOf, type SimpleCommand } from './parse';
export { baseOf, isInProject, placeOf, relativeTo, segmentsOf } from './paths';
export { runsCommand } from './pattern';
export { placeholdersFor, withPlaceholders } from './placeholders';
export { isInterpreter, isKnownProgram, isServiceClient, isViewer, programName, takesOperands } from './programs';
export { isRoutineCommand, isThrowaway, prepares, purposeOf, rewritesFiles, type Purpose } from './purpose';
export { holdsRiskyCommand, isRisky } from './risk';
export {
  copilotChatExitCode,
  copilotRunningShell,
  copilotShellOutcome,
  geminiShellOutcome,
  withoutUntrustedTags,
} from './shell-results';
export { reasonIn, signatureOf } from './template';
export { actionOf, commandLine, type Action } from './tools';
