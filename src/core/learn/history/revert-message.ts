import { unique } from '../../base';

/** The ways in which a message points at earlier commits. */
export interface Citations {
  /** Often abbreviated. */
  hashes: string[];
  pullRequests: string[];
}

/** What a commit's message says that it reverts. */
export interface RevertClaim extends Citations {
  /** The subjects that it may be quoting. */
  subjects: string[];
  /** It speaks of "the previous commit". */
  previous: boolean;
  partial: boolean;
  /** It is a revert even when the commit that it names cannot be found. */
  certain: boolean;
  /** The subject is about reverting, rather than about what the commit does instead. */
  announced: boolean;
}

const PARTLY = String.raw`(?:partial(?:ly)?|partly|mostly|temporarily|temp|re-)`;
const UNDO = String.raw`(?:undo(?:es)?|undid|roll(?:s|ed|ing)?[ -]?back|back(?:s|ed|ing)?[ -]?out)`;
/** Such as `fix(css)!: `, `http2: `, `[ci] ` or an emoji. */
const PREFIX = /^(?:[^\s"']{1,40}(?: [^\s"':]{1,20})?: +|\[[^\]]{1,40}\]:? *|:\w+: *|[^\p{L}\p{N}"'`[]+)/u;
const OPENING = new RegExp(
  String.raw`^(?:${PARTLY} ?)?(revert(?:s|ed|ing)?|${UNDO})(?:\([^)]*\))?!?(?:[:,.]? +|[:.]?$)`,
  'i',
);
/** Inside a sentence the word is a verb about this commit only with an object such as these. */
const IN_SENTENCE =
  /(?:(?<!\b(?:to|can|not|n't|should|may|will|would) )\brevert(?:s|ing)?|\b(?:I|we|now|and) reverted) (?:my|th(?:e|is|at)|previous|last|yesterday|part|changes?)\b|[,;] (?:so )?revert(?:ed|ing|s)?\b|\((?:partial )?revert(?:ed)?\)/i;
const HASH = String.raw`(?=[a-f]*\d|[a-f]{40})[0-9a-f]{7,64}\b`;
const CITATION = String.raw`(?:https?://\S+/(?:commit/${HASH}|(?:pull|merge_requests)/\d+)|${HASH}|(?:[\w.-]{1,40}/[\w.-]{1,60})?[#!]\d+\b)`;
const FILLER = String.raw`(?:of|from|the|my|most|main|parts?|changes?|commits?|changeset|patch|PR|MR|pull request|in|made|introduced|by)`;
const CITING = new RegExp(
  String.raw`(?<!\b(?:was|were|been|later|got|not|to|can|may|should|could) |\bthe (?=revert ))\b(?:revert(?:s|ing|ed(?! (?:in|by)\b))?|${UNDO})\b:?(?:\s+${FILLER}:?){0,5}\s+\(?(${CITATION}(?:,? (?:and |& )?${CITATION}){0,9})`,
  'gi',
);
const CLAIM = new RegExp(
  String.raw`^\W*(?:(?:this|also) )?(?:${PARTLY} )?reverts?:?(?:\s+${FILLER}:?)*\s+${CITATION}(?:,? \(?(?:from |and )?${CITATION}\)?)*[.,:;]?`,
  'gim',
);

/** Undefined when the message does not claim to revert anything. */
export function parseRevert(subject: string, body: string): RevertClaim | undefined {
  if (!/revert|undo|undid|back/i.test(subject + body)) return undefined;
  const opening = openingOf(subject);
  // A squashed pull request lists its own commits, and a revert among them never reached this history.
  const ownBody = body.replace(/^\* Revert .*\n+This reverts commit \w+\.?/gm, '');
  const inSubject = citedAsReverted(opening?.rest.startsWith('"') ? '' : subject);
  const cited = citationsIn(`${inSubject} ${citedAsReverted(ownBody)}`);
  const quoted = opening && /^(?:commit )?["“'‘](.+)["”'’]/.exec(opening.rest)?.[1];
  // "feat: revert button" and "rollback on error" describe features.
  const plain = opening?.saysRevert && (quoted !== undefined || !/^feat\b/i.test(subject));
  const inSentence = !opening && IN_SENTENCE.test(subject) && !/^(?:feat|add)\b/i.test(subject);
  const listed = /^Revert "(.+)"$/gm;
  const certain =
    Boolean(plain || quoted) ||
    inSentence ||
    /^(?:This (?:\w+ly )?reverts commit \w{7}|Reverts [\w.-]+\/[\w.-]+#\d)/m.test(ownBody) ||
    /revert/i.test(inSubject);
  if (!certain && !opening && cited.hashes.length + cited.pullRequests.length === 0) return undefined;

  const rest = opening?.rest ?? subject.replace(/ *\(revert\)/i, '');
  // Of "revert x (#12) (#15)", the last number is the revert's own.
  const numbers = [...(opening ? rest : '').matchAll(/\(#(\d+)\)(?=.*\(#\d+\)$|["”])/g)].map(
    ([, number = '']) => number,
  );
  return {
    hashes: cited.hashes,
    pullRequests: unique([...cited.pullRequests, ...numbers]),
    subjects: [
      ...(rest === subject ? [] : [quoted || rest]),
      ...[...ownBody.matchAll(listed)].map(([, each = '']) => each),
    ],
    previous:
      /\b(?:previous|last|prev) (?:commit|change|patch|fix)\b/i.test(subject) && (certain || opening !== undefined),
    partial: /\b(?:partial(?:ly)?|partly|mostly)\s+revert|\brevert\w*\s+(?:(?:the main )?parts?|some|most)\b/i.test(
      `${subject}\n${ownBody}`,
    ),
    certain,
    announced: opening !== undefined || inSentence,
  };
}

/** A body without the words that only name what it reverts. */
export function withoutClaims(body: string): string {
  return body
    .replace(/,\s+reversing\s+changes\s+made\s+to\s+\w+|^(?:\S+: |[^\w\n]*)Revert ".*"$/gm, '')
    .replace(CLAIM, '\n');
}

export function citationsIn(text: string): Citations {
  return {
    hashes: unique(text.match(new RegExp(String.raw`\b${HASH}`, 'g')) ?? []),
    // "abc1234 #56" names one commit twice, and the hash is the surer name.
    pullRequests: unique(
      [...text.matchAll(/(?<![0-9a-f]{7} )(?:[#!]|\/pull\/|\/merge_requests\/)(\d+)/g)].map(
        ([, number = '']) => number,
      ),
    ),
  };
}

/** What a subject says after its word for reverting, or undefined when it does not open with one. */
export function openingOf(subject: string): { rest: string; saysRevert: boolean } | undefined {
  for (let text = subject, prefixes = 0; prefixes < 4; prefixes += 1) {
    const opening = OPENING.exec(text);
    if (opening) return { rest: text.slice(opening[0].length), saysRevert: /^revert/i.test(opening[1] ?? '') };
    text = text.replace(PREFIX, '');
  }
  return undefined;
}

/** A subject without the pull request numbers at its end. */
export function withoutNumbers(subject: string): string {
  return subject.replace(/(?: ?\((?:fix(?:es)? |close[sd]? )?[#!]\d+\)){1,5}\.?$/, '').trim();
}

/** A subject without its `fix(css): ` or `http2: `. */
export function withoutPrefix(subject: string): string {
  return subject.replace(PREFIX, '') || subject;
}

function citedAsReverted(text: string): string {
  return [...text.matchAll(CITING)].map(([whole]) => whole).join('; ');
}
