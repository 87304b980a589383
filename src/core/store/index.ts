// Where a project keeps its files, which of them there are, and how they are masked and written.
export { ConfinedStore, LINK_REASON } from './confined';
export { OwnedFiles, checksumOf, fingerprintOf, isAsWritten, writeRecorded, writtenLines } from './edits';
export { FORMAT_FILE, STORE_FORMAT, formatIn } from './format';
export {
  CHANGE_STAMP,
  SCAN_FILE,
  defaultStorePath,
  forgeHome,
  locate,
  mainCheckoutOf,
  recordedStorePath,
  storePointerName,
  userHome,
  type Location,
  type Repository,
} from './location';
export {
  ASIDE,
  CACHED,
  MANIFEST,
  REWRITTEN_NOTICE,
  asideName,
  declared,
  foreignPart,
  isNamed,
  namesWith,
  type Declared,
  type RuleName,
} from './manifest';
export { openProject, type Project, type ProjectOptions } from './project';
export { MASKING_VERSION, REDACTED, holdsMask, maskFrom, maskSecrets, maskValue, secretsIn } from './redact';
export { REMAINDER_NOTE, fieldsIn, withoutLines, withoutRecords, type Fields, type Remainder } from './remainder';
export { isDistinct, patternOfKnown, type Secret } from './secrets/known';
export { NAME_CUE, describesAccount, sensitivityOf } from './secrets/names';
export { unquoted } from './secrets/place';
export { isDummy, isFileName, isHarmless, isPath, isReference, looksRandom } from './secrets/values';
export { log } from './shapes';
export { Store } from './store';
export { entriesBelow, removeFile, storeEntries, storeFiles, withdrawFrom, type StoreEntry } from './withdraw';
