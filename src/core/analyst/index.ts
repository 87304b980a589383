// Asking a model through a dossier, and checking what it answers.
export { MAX_REPLY_CHARACTERS, type Analyst, type Model } from './analyst';
export {
  Answer,
  addAnswer,
  answersStamp,
  asImported,
  forgetInAnswers,
  readAnswered,
  readAnswers,
  removeAnswer,
  saveAnswer,
  type Answered,
  type Finding,
} from './answers';
export { commandModel } from './command-model';
export {
  DossierKind,
  MAX_DOSSIER_TOKENS,
  MIN_DOSSIER_TOKENS,
  dossierTokens,
  fitting,
  frameDossier,
  keepEnds,
  roomFor,
  type Dossier,
  type Form,
} from './dossier';
export { Exchange, MAX_LOGGED_EXCHANGES, renderExchanges, type Asked } from './exchanges';
export { excerptOf, mentions, occursIn } from './quotations';
export { Checking, line, readReply, refuse, refuseUnknown, type Named, type Refusal, type Reply } from './reply';
export { mentionsIn } from './stance';
export { completeInTime } from './timeout';
export { groundsIn, requireGrounded, requireDescriptive, requireQuotation, screened, type Grounds } from './wording';
