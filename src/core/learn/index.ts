// Lessons from what happened.
export { checkDismissals, checkWordings, claimsIn } from './answers/check';
export { isOwnCommand } from './answers/advice';
export { guidanceFor, scriptsFor, type InstructionFile } from './answers/context';
export { courseOf, deedsIn, fitCourse, type CourseLine } from './answers/course';
export { LessonsKey, lessonsEvidence } from './answers/dossier';
export { isAnswerable } from './answers/exhibit';
export { LESSONS_FORM } from './answers/form';
export { answeredLessons, findingsOf } from './answers/lessons';
export { saveAnswered } from './answers/overlay';
export { Proofs } from './answers/proof';
export { Verdict } from './answers/verdict';
export { LANDMINE_FILE, parseBlocks } from './cartographer/entries';
export { isHandwrittenEntry } from './cartographer/handwritten';
export {
  LANDMINE_FILE_CAP,
  landmineFileRoom,
  mendLandmineFile,
  withoutOwnEntries,
  writeLandmineFile,
} from './cartographer/landmine-file';
export { moduleOf, readModules, type Module } from './cartographer/modules';
export {
  findLesson,
  hasMined,
  isAdvisable,
  isOpen,
  isProposable,
  isSure,
  rankLessons,
  readLessons,
  readMinedLessons,
  readOwnLessons,
  readSuppressed,
  requireAmong,
  requireLesson,
  saveMined,
} from './catalogue';
export { LARGE_FILE, NO_CHECKOUT, type Checkout } from './checkout';
export { failuresIn, findClues, frictionsOf, type Clues } from './clues';
export { earlierWordings, lacksRule, recordConfirmation, recordTakingBack, wasEverConfirmed } from './confirmations';
export { correctionIds } from './corrections/detect';
export { recordDecision, recordReading, resolutionsIn, seenIds, type Decision } from './decisions';
export {
  addsToTitle,
  afterTitle,
  describeConfirmation,
  describeDoubt,
  describeLoss,
  describeSupport,
  describeWaste,
  isOnlyShared,
  isUnread,
  wasteOf,
} from './describe';
export { Evidence, Friction, isObjection, isStuck } from './evidence';
export { refreshChronicle } from './history/chronicle';
export { because, isTellable, quoteSubject, shortId } from './history/git-lesson';
export { Hotspot, readHotspots } from './history/hotspots';
export { mineHistory, readMined, scoredLessons, studyHistory, undosOf, type Mined } from './history/mine';
export { findReadded, readRevertIndex } from './history/readded';
export { askAboutReturns } from './history/returns';
export { findReaddedInWorkingTree, type WorkingTreeQuery } from './history/working-tree';
export { inheritIds } from './identity';
export { IMPORT_LOG, importedLines, isForeignConversation } from './imported';
export { jobEvidence } from './jobs/evidence';
export { ciChecks, usualEvidence } from './jobs/usual';
export { isJob } from './jobs/mine';
export { firstUnproven, workedCommands } from './jobs/worked';
export { describeFailedCalls, failedCallsOf, type FailedCalls } from './landmines/failed-calls';
export { triggerHints } from './landmines/hints';
export { isOpportunity, isWithin, matchesAttempt, matchesCommand, matchesFailure } from './landmines/match';
export { shapesOf } from './landmines/shapes';
export { quote } from './landmines/story';
export { Trigger } from './landmines/trigger';
export { Lesson, Sighting, type Found } from './lesson';
export { mineConversations } from './mine';
export { holdsSecret, isQuotable } from './quotable';
export { readRecorded, recordLandmine, recordName, type LandmineRecord } from './recorded';
export { conversationOf, eventRef, parseRef } from './refs';
export { commandsOfLesson } from './landmines/commands';
export { parseShared, renderShared } from './shared/file';
export { SHARED_FOLDER, fileStamp, sharedFiles, sharedStamp } from './shared/folder';
export { readShared } from './shared/read';
export { withShared } from './shared/twins';
export { SkillUse } from './skill-use';
export { stateLandmine } from './stated';
export { MOST_FAILURES, MOST_SUCCESSES, type FailureClues } from './landmines/clues';
export { CHANGE_KINDS, callKey, changeKey, stepsIn, type Change, type Failure } from './landmines/failure';
export { withoutLiterals } from './landmines/literals';
export { mineLandmines } from './landmines/mine';
