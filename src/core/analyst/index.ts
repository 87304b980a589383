// The optional model.
export { MAX_REPLY_CHARACTERS, type Analyst, type Answer, type Model } from './analyst';
export { commandModel } from './command-model';
export { createAnalyst } from './create';
export { clearAnalystLog, renderAnalystLog } from './log';
