// What to tell an agent or a person, and when.
export { INDEX_FILE, indexText, parseAdvice, readAdvice, type Advice } from './advice';
export { advise, guardAgainst, type Advised, type Moment, type Occasion } from './adviser';
export { composeBriefing, projectPath, type Briefing, type Warning } from './briefing';
export { briefingMarkdown, searchMarkdown } from './briefing-markdown';
export { buildAdvice } from './build-advice';
export { placesOf } from './globs';
export { guardedAct } from './guards';
export {
  ERRORS,
  LAST_CALL,
  hookHomeFolder,
  hookLogFolder,
  logCall,
  logHookError,
  storeStanding,
  type HookLogPlace,
} from './hook-log';
export type { Knowledge, Sources } from './knowledge';
export { LONGEST_ADVICE, LONGEST_TITLE, forAgent } from './quote';
export { covers } from './relevance';
export { searchKnowledge, type SearchResult } from './search';
export { DELIVERIES_FILE, ToldOnDisk, logDeliveries, pruneTold, toldInMemory, type Delivery, type Told } from './told';
export { approvedLine, verdictsOf, wordingOf, type Verdicts, type Wording } from './wording';
export { taskPrompt } from './task-prompt';
