// The optional model.
export { MAX_REPLY_CHARACTERS, type Analyst, type Answer, type Model, type Question } from './analyst';
export { commandModel } from './command-model';
export { Exchange, MAX_LOGGED_EXCHANGES, renderExchanges } from './exchanges';
export { boundEvidence, buildPrompt } from './prompt';
export { checkReply } from './reply';
export { completeInTime } from './timeout';
