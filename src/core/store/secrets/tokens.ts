// Credentials that their shape gives away, wherever they stand.
import { patternOf, placesOf, type Finder } from './place';
import { isPath, looksChosen, looksRandom } from './values';

const PREFIXES = [
  'gh[pousr]_|github_pat_|gl(?:pat|ptt|rt|dt|cbt|oas)-|npm_|pypi-AgE|rubygems_|dckr_(?:pat|oat)_|hf_|gsk_|r8_|xai-|pplx-',
  'sk-|[sr]k_(?:live|test)_|whsec_|sq0(?:atp|csp)-|shp(?:at|pa|ca|ss)_|xox[abeoprs]-|xapp-|lin_api_|ntn_|figd_|ATATT|PMAK-',
  String.raw`AIza|ya29\.|GOCSPX-|do[opr]_v1_|hv[sbr]\.|ops_ey|vc[piark]_|glsa_|glc_|sntry[su]_|sbp_|nfp_|tskey-|dp\.(?:st|pt|sa)\.|pul-|AGE-SECRET-KEY-`,
].join('|');

const KNOWN = patternOf(
  `(?<value>${[
    String.raw`-----BEGIN ?[A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END ?[A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----|$)`,
    String.raw`\b(?:${PREFIXES})(?=[\w-]{0,80}[A-Z\d])[\w+/-]{16,}(?:\.[\w-]{8,})*={0,2}`,
    String.raw`\b(?:A3T[A-Z\d]|AKIA|ASIA|AGPA|AIDA|AROA|AIPA|ANPA|ANVA)[A-Z\d]{16}\b`,
    String.raw`\b(?:dapi|key-|SK|sq[pua]_)[\da-fA-F]{32,40}\b(?:-\d)?|\b[\da-f]{32}-us\d{1,2}\b`,
    String.raw`\bSG\.[\w-]{16,}\.[\w-]{16,}`,
    String.raw`(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*){1,3}`,
    String.raw`(?:\b|(?<=bot))\d{8,10}:AA[\w-]{30,}`,
    String.raw`hooks\.slack\.com/(?:services|workflows|triggers)/[\w/]{20,}`,
    String.raw`\$(?:2[aby]|apr1|argon2i?d?|[156y])\$[\w./$=,+]{20,}`,
  ].join('|')})`,
);

const LONG_RUN = patternOf(String.raw`(?<![\w+/~%-])(?://)?(?<value>[\w+/~%-]{20,4096}={0,2})`);
/** What stands before a checksum, a public key, embedded data or an id, which are random and no secret. */
const PUBLIC_LEAD =
  /(?:\bsha\d*[:=] ?|\bh1:|base64,|\b(?:ssh|ecdsa)-[\w-]+ |(?:[\W_]id|Id|ID|integrity|checksum|digest|etag|boundary|nonce|cursor|[Pp]ublic[_ ]?[Kk]ey)\W{1,5})$/i;
const PUBLIC_START =
  /^(?:sha\d+-|(?:toolu|call|msg|req|resp|run|pk|price|prod|cus|sub|pi|evt)_|[A-Z]{1,8}_[kl][wAg]|0x[\da-fA-F]{40}$|--?[a-z]+-)/;

export const KNOWN_TOKENS: Finder = {
  cue: new RegExp(
    String.raw`\b(?:${PREFIXES}|A[3KSGIRN][TIPDOV][A-Z\d]{17}|dapi|key-|SK[\da-f]|sq[pua]_|SG\.|eyJ)|-us\d|:AA|PRIVATE KEY|hooks\.slack|\$\w{1,8}\$`,
  ),
  find: (text) => placesOf(text, KNOWN),
};

/** Long runs of both cases and digits. Hexadecimal ones are left to their context, since most are hashes of commits. */
export const RANDOM_RUNS: Finder = {
  cue: /[a-z]\d+[A-Z]|[A-Z]\d+[a-z]|[a-z][A-Z]\d|\d[a-z][A-Z]/,
  find: (text) =>
    placesOf(text, LONG_RUN, isRandomRun).filter(
      ([start, end]) =>
        !PUBLIC_LEAD.test(text.slice(Math.max(0, start - 24), start)) &&
        !/^\.[a-z]{1,5}\b/.test(text.slice(end, end + 7)),
    ),
};

const HEX_SETTING = patternOf(
  String.raw`(?:\b[A-Z][A-Z\d_]{1,60}(?:=|: )["']?|[?&]\w{1,30}=| --?[\w-]{1,30}[ =]["']?)(?<value>[\da-f]{20,39}|[\da-f]{41,128}|[\da-f]{8,32}:[\da-f]{8,64})(?![\w-])`,
);
const NAMES_HASH =
  /(?:sha\d*|md5|hash|sum|digest|commit|rev\w*|etag|version|fingerprint|[\W_](?:\w*_)?(?:id|ID|v))\W{1,3}$/i;

/** A long hexadecimal value of a variable or an option, or in an address, unless its name says that it is a hash or an id. */
export const HEX_SETTINGS: Finder = {
  cue: /[= "'][\da-f]{8}[\da-f:]{9}/,
  find: (text) =>
    placesOf(text, HEX_SETTING, looksRandom).filter(
      ([start]) => !NAMES_HASH.test(text.slice(Math.max(0, start - 30), start)),
    ),
};

const STRONG = patternOf(
  String.raw`(?<![^\s"'\x60=:])(?<value>[\w-]{0,40}[!@#$%^&*]+[\w!@#$%^&*?+-]{0,40})(?![^\s"'\x60,.;)])(?!\.\w)`,
);

/** A word with both cases, a digit and a symbol, which is what rules for passwords demand and little else has. */
export const STRONG_PASSWORDS: Finder = {
  cue: /[!@#$%^&*](?<!>&)(?:(?<=\d[\w-]{0,40}.)|[\w!@#$%^&*?+-]{0,40}\d)/,
  find: (text) =>
    placesOf(
      text,
      STRONG,
      (word) =>
        word.length >= 8 &&
        [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(word)) &&
        // A version, an issue, a percent escape, emphasis and a pointer have such symbols too.
        !/^\*|\*\d?$|^[&$]|\^-?\d$|^[\w-]+(?:@v?\d{1,2}|#L?\d+(?:-L\d+)?|\$\d)$|%[\dA-F]{2}/.test(word) &&
        looksChosen(word),
    ),
};

function isRandomRun(run: string): boolean {
  if (PUBLIC_START.test(run) || isPath(run)) return false;
  const [longest = ''] = (run.match(/[A-Za-z\d]+/g) ?? []).sort((left, right) => right.length - left.length);
  // In a path or a name, a short random part is a temporary folder or a build's hash.
  const words = run.split(/[/_-]/).filter((part) => /^[A-Z]?[a-z]{3,}$/.test(part)).length;
  if (longest.length < (words > 0 ? 20 : 10) || (words > 1 && run.includes('/'))) return false;
  return (
    [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(run)) && looksRandom(longest) && !/^[\da-f]+$/i.test(longest)
  );
}
