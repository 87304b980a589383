// What to tell an agent or a person, and when.
export { readAdvice, type Advice } from './advice';
export { advise, guardAgainst, type Advised, type Moment, type Occasion } from './adviser';
export { briefFor, projectPath, type Briefing, type Warning } from './briefing';
export { briefingMarkdown } from './briefing-markdown';
export { readDeliveries } from './deliveries';
export { guardedAct, guardedIds, isGuarded, revertsWithLines, setGuard } from './guards';
export { ERRORS, LAST_CALL, hookLogFolder, logCall, logHookError, storeStanding, type HookLogPlace } from './hook-log';
export type { Knowledge } from './knowledge';
export { buildAdvice, publishAdvice } from './publish';
export { BRIEFING_CHARACTERS, LONGEST_ADVICE, LONGEST_TITLE, forAgent, quotedForAgent, titleForAgent } from './quote';
export { covers } from './relevance';
export { searchKnowledge, type SearchResult } from './search';
export { ToldOnDisk, logDeliveries, toldInMemory, type Told } from './told';
export { approvedLine, verdictsOf, wordingOf, type Wording } from './wording';
