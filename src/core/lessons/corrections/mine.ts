import { sum, tally, unique } from '../../text/collections';
import { clip } from '../../text/format';
import { shortHash } from '../../text/hash';
import { plainText } from '../../text/markdown';
import { jaccard, terms } from '../../text/terms';
import { placeholdersFor, withPlaceholders } from '../../calls/placeholders';
import { isRisky } from '../../calls/risk';
import type { Found, Lesson } from '../lesson';
import { countConversations, recencyCounter, recurrenceOf, type Occasion } from '../recurrence';
import { eventRef } from '../refs';
import type { CorrectionFindings, Statement } from './findings';

type Said = Statement & Occasion & { signature: Set<string> };
type Cluster = [first: Said, ...later: Said[]];

/** The share of their terms that two instructions must have in common to be the same one. */
const ALIKE = 0.5;
/** Only this many clusters are compared for each term, which keeps a common word from making the work quadratic. */
const RECENT_CLUSTERS = 40;
/** A term speaks for a wording when more than this share of the statements have it. */
const SHARED_BY = 0.6;
/** What it is worth that a wording says "always" or "never", or says what to do as well as what not to. */
const PREFERENCE = 0.5;
const SHOWN = 5;

/** One lesson for each instruction that people gave in two conversations, or said once was to last. */
export function mineCorrections(findings: Found<CorrectionFindings>[]): Lesson[] {
  const byTerm = new Map<string, Cluster[]>();
  const clusters: Cluster[] = [];
  for (const { conversation, found } of findings) {
    for (const statement of found.statements) {
      const said = { ...statement, conversation, signature: new Set(statement.terms) };
      const known = closest(byTerm, said.signature);
      const cluster = known ?? [said];
      if (known) known.push(said);
      else clusters.push(cluster);
      for (const term of known ? [] : said.terms)
        byTerm.set(term, [...(byTerm.get(term) ?? []).slice(1 - RECENT_CLUSTERS), cluster]);
    }
  }
  const countRecent = recencyCounter(findings);
  return clusters
    .filter((cluster) => countConversations(cluster) >= 2 || cluster.some(({ standing }) => standing))
    .map((cluster) => lessonOf(cluster, countRecent(cluster), closest(byTerm, opposite(cluster[0].terms))));
}

/** Each is compared by its first statement, so that a chain of near matches cannot drift to another subject. */
function closest(byTerm: ReadonlyMap<string, Cluster[]>, signature: ReadonlySet<string>): Cluster | undefined {
  let best: { cluster: Cluster; likeness: number } | undefined;
  for (const cluster of unique([...signature].flatMap((term) => byTerm.get(term) ?? []))) {
    const likeness = jaccard(signature, cluster[0].signature);
    if (likeness >= ALIKE && likeness > (best?.likeness ?? 0)) best = { cluster, likeness };
  }
  return best?.cluster;
}

function opposite(signed: readonly string[]): Set<string> {
  return new Set(signed.map((term) => (term.startsWith('+') ? '-' : '+') + term.slice(1)));
}

function lessonOf(cluster: Cluster, recent: number, contrary: Cluster | undefined): Lesson {
  const typical = mostTypical(cluster);
  const alternative = agreedAlternative(cluster);
  const rule = withoutLiterals(alternative ? `${typical.rule} ${alternative}` : typical.rule);
  const occasions = [...new Map(cluster.map((said) => [`${said.conversation.id} ${said.eventId}`, said])).values()];
  const recurrence = recurrenceOf(occasions);
  const shown = occasions.slice(-SHOWN).reverse();
  const overruling = contrary?.findLast(({ at }) => at > recurrence.lastSeen);
  return {
    id: `correction-${shortHash(...cluster[0].terms.toSorted())}`,
    aliases: [],
    confidence: 'sure',
    kind: 'correction',
    source: 'transcript',
    status: overruling ? 'challenged' : 'active',
    statusReason: overruling && `Later the user said: "${clip(overruling.words, 160)}"`,
    title: withoutLiterals(typical.rule).replace(/\.$/, ''),
    rule,
    failing: cluster.findLast(({ refused }) => refused)?.refused ?? null,
    error: null,
    fix: alternative ? withoutLiterals(alternative) : rule,
    riskyFix: isRisky(rule.replace(/\b(?:never|do not|avoid)\b(?:(?![,;.] ).)*/gi, '')) || undefined,
    scope: 'repository',
    ...recurrence,
    score: Number(recent.toFixed(2)),
    paths: unique(cluster.flatMap(({ paths }) => paths)).slice(0, SHOWN),
    evidence: shown.map(({ conversation, eventId, at, words }) => ({
      ref: eventRef(conversation.id, eventId),
      timestamp: at,
      excerpt: words,
      label: 'Said',
    })),
    phrases: unique(shown.map(({ words }) => words)),
  };
}

/** The values that a person's sentence gives to options and variables are judged as a command's are. */
function withoutLiterals(rule: string): string {
  const settings = plainText(rule).match(/(?:(?<!\S)--?[a-z][\w-]*[ =]|\b[A-Z][A-Z\d_]+=)\S*[^\s.,]/gi) ?? [];
  return withPlaceholders(rule, placeholdersFor(settings.join('; ')));
}

/** The sentence after a prohibition may be the way round it or just the next task. Said twice, it is the former. */
function agreedAlternative(cluster: Cluster): string | undefined {
  const offers = cluster.filter(({ alternative }) => alternative).slice(-SHOWN);
  const wishes = offers.map(({ conversation, alternative = '' }) => ({
    conversation,
    alternative,
    wanted: terms(alternative),
  }));
  return wishes.findLast(
    ({ wanted }) => countConversations(wishes.filter((other) => jaccard(wanted, other.wanted) >= ALIKE)) >= 2,
  )?.alternative;
}

/** The wording with most of what the others say too. A typing error or an aside is in no other, and counts against it. */
function mostTypical(cluster: Cluster): Said {
  const uses = new Map(tally(cluster.flatMap(({ terms }) => terms)));
  const merit = ({ terms, standing }: Said): number => {
    const givesAlternative = unique(terms.map((term) => term.charAt(0))).length === 2;
    const agreement = sum(terms.map((term) => (uses.get(term) ?? 0) / cluster.length - SHARED_BY));
    return agreement + (Number(standing) + Number(givesAlternative)) * PREFERENCE;
  };
  return cluster.reduce((best, said) => (merit(said) >= merit(best) ? said : best));
}
