// Plumbing that knows nothing of Forge: text, markdown, data files, programs and errors.
export { agentName } from './agents';
export { buildId, programPath, versionOf } from './bundles';
export { byTime, distinct, groupBy, indexBy, sum, tally, unique } from './collections';
export { fieldsOf, isFields, stringOrEmpty, type Fields } from './data/fields';
export { MAX_NESTING, checkShape, lineAt, parseJson, parseJsonLines } from './data/json';
export { isTable, parseToml, statementsOf, tryParseToml, type Table } from './data/toml';
export { parseYaml, yamlDocument, yamlValue } from './data/yaml';
export {
  ForgeError,
  MalformedFile,
  describeCause,
  describeError,
  describeProblem,
  errorCode,
  hasCode,
  mayBeInUse,
  problemOf,
  type CheckProblem,
  type Problem,
} from './errors';
export { removeIfEmpty } from './files/empty-folder';
export { fromHome, isHome, namesHome } from './files/home';
export { deleteFile, deleteTree, discardScratch, renamePath, whenFree } from './files/in-use';
export {
  decodeText,
  decoderFor,
  ifPresent,
  isSamePath,
  listFolder,
  pathWithin,
  readLossily,
  readText,
} from './files/read';
export { PARTIAL, replaceFile } from './files/replace';
export { sha256, shortHash } from './hash';
export { parseFrontMatter, renderFrontMatter, splitFrontMatter } from './markdown/front-matter';
export { Text, TextList, editHeaded, lineOfKey, parseHeaded } from './markdown/header';
export {
  codeBlock,
  inlineCode,
  inlineText,
  plainText,
  splitSpans,
  unescapeText,
  withoutFences,
  type Span,
} from './markdown/inline';
export { asOneLine } from './markdown/one-line';
export {
  Outline,
  endOf,
  firstLine,
  isEnclosed,
  lastLine,
  linesIn,
  nodesIn,
  outlineOf,
  startOf,
  type Enclosure,
} from './markdown/outline';
export {
  appendToSection,
  contentOf,
  countLines,
  escapeBlocks,
  findSection,
  itemsOf,
  joinSections,
  linesOutsideCode,
  splitSections,
  unescapeBlocks,
} from './markdown/sections';
export { programToStart, runProgram, type Environment, type ProgramResult } from './program';
export { quickHash } from './quick-hash';
export { remember, rememberFor } from './remember';
export { PACKAGE_MANAGERS, TOOL_RUNNERS } from './runners';
export { settle, unwrap, type Settled } from './settled';
export {
  clip,
  compareText,
  count,
  day,
  localDay,
  localTime,
  duration,
  escapePattern,
  estimateTokens,
  oneLine,
  slug,
  truncate,
} from './text/format';
export { clipQuoting, quotation, visibleText } from './text/quotation';
export { sentencesIn } from './text/sentences';
export { jaccard, sharedCount, terms, words } from './text/terms';
export { checkpoint, type Work } from './work';
export { WorkerPool, cancelled } from './worker-pool';
