import type { Commit } from '../../observe';

const BOOKKEEPING =
  /(?:^|\/)(?:(?:change(?:s|log)|history|news|release[-_]?notes|thanks|authors|contributors|todo|licen[cs]e|version)(?:\.(?:md|rst|txt|adoc))?|[^/]*(?:\.lock|\.lockb|[-.]lock\.json|[-.]lock\.yaml|\.sum|\.snap)|\.mailmap)$|(?:^|\/)\.changeset\//i;
const PROSE = /\.(?:mdx?|rst|adoc|png|jpe?g|gif|svg|ico|[1-8])$|(?:^|\/)(?:docs?\/|readme[^/]*$)/i;
const TESTING =
  /(?:^|\/)(?:tests?|__tests__|specs?|e2e|fixtures?|testdata|examples?|samples?|playground)\/|[._-](?:test|spec)s?\.\w+$|(?:^|\/)test_[^/]*$/i;
const AUTOMATION = /^\.(?:github|circleci|gitlab|azure|[^/]*$)|(?:^|\/)\.?appveyor\./i;

const VERSION = String.raw`v?\d+\.[\dx]+`;
const BUMP = new RegExp(
  String.raw`^\w+\(deps(?:-dev)?\)|\bbump(?:s|ed)?\b.*(?:${VERSION}|\bversion\b|\bdep)|\bbump$|\b(?:update|upgrade|downgrade)\b.*(?:\b(?:to|from) ${VERSION}|\bdep(?:s|endenc\w+)\b)|^(?:\w+(?:\(\w+\))?: )?(?:release\b|(?:version |prepare )?${VERSION}\S*$)|\brelease commit\b|\bversion bump`,
  'i',
);
const FIX = /\b(?:fix(?:e[sd])?|bugfix|hotfix|regression|repair)\b/i;
const COSMETIC =
  /^(?:docs?|style|chore|ci|tests?|feat|refactor|build)\b[^ ]*:|\b(?:typos?|spelling|grammar|wording|lint(?:er|ing)?|format(?:ting)?|indent(?:ation)?|whitespace|comments?|warnings?|links?|docs?|readme|changelog)\b/i;

/** Changelogs, lock files and the like, which change along with everything else. */
export function isBookkeeping(path: string): boolean {
  return BOOKKEEPING.test(path);
}

/** Not bookkeeping, documentation, a test, or the configuration of CI and tools. */
export function isProduct(path: string): boolean {
  return !BOOKKEEPING.test(path) && !PROSE.test(path) && !TESTING.test(path) && !AUTOMATION.test(path);
}

export function isProse(path: string): boolean {
  return PROSE.test(path);
}

/** Made by a bot, or only moving a version. */
export function isRoutine({ bot, subject }: Pick<Commit, 'bot' | 'subject'>): boolean {
  return bot === true || BUMP.test(subject);
}

/** Its subject says that it mends behaviour, rather than words or layout. */
export function isFix(commit: Commit): boolean {
  return commit.parents.length < 2 && FIX.test(commit.subject) && !COSMETIC.test(commit.subject) && !isRoutine(commit);
}
