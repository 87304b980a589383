// Takes out of a message whatever differs between two occurrences of one cause. It knows no language.
import { PATH, baseOf, isGenerated } from './paths';

/** A severity, a tag in brackets, a file or program, or a mark, in any number and order. */
const LABELS =
  /^(?:(?:\S+ hook )?(?:(?:command )?blocked by \w+ hook|error|fatal|failed|blocked|warning)(?:\[\w+\]| [A-Z]+\d+)?: +|error (?=\S+: )|npm (?:error|err!) |ERR_\w+ +|\[[^\]]*\]:? +|(?:\S+ )?\S*[/.]\S*: +|[a-z][^\s:]*:(?:\d+:)* +|\S+\(\d+,\d+\): |[✖✗×!>*]+ +)+/i;

/** The parts of a message that name the particulars of one occasion. */
const PARTICULARS: Record<string, RegExp> = {
  quoted: /(?<!\w)['"`‘“„«「](?!-)[^'"`’”“»」]{0,200}['"`’”“»」](?!\w)/g,
  address: /\bhttps?:\/\/\S+/g,
  versionedPackage: /(?<![\w.-])[\w.-]+[ @]v?\d+\.\d+\.\d+(?![.\d]*\d)/g,
  path: PATH,
  file: /(?<![\w.-])[\w.-]+\.[a-z]{1,4}\b/g,
};

/** A message without its numbers, hashes and folders. Names stay. */
export function signatureOf(line: string): string {
  return line
    .replace(/\bhttps?:\/\/([^/\s'"]+)[^\s'"]*/g, '$1')
    .replace(PATH, baseOf)
    .replace(/[\w-]+/g, (word) => (isGenerated(word) ? '#' : word))
    .replace(/\d+(?:[.,:]\d+)*(?:\s?m?s\b)?/g, '#')
    .replace(/[^\p{L}#._-]+/gu, ' ')
    .replace(/(# (?:\w+ )?\w{3,})s\b/g, '$1')
    .trim()
    .toLowerCase()
    .slice(0, 140);
}

/** A message without its names either, among them those that the call itself `supplied`. */
export function templateOf(line: string, supplied: readonly string[] = []): string {
  const bare = Object.values(PARTICULARS)
    .reduce((text, pattern) => text.replace(pattern, '#'), line)
    .replace(/[\w.-]*\w/g, (word) => (supplied.includes(word) ? '#' : word));
  const template = signatureOf(bare).replace(/#(?:[\s.-]*#)+/g, '#');
  return template.replace(/\P{L}/gu, '').length < 6 ? signatureOf(line) : template;
}

/** The reason in an error line, without the labels and locations that programs put before it. */
export function reasonIn(line: string): string {
  const reason = line.replace(LABELS, '');
  // In "undefined: total" the last label is the reason.
  return reason.includes(' ') ? reason : (/[\w ]+: \S+$/.exec(line)?.[0].trim() ?? line);
}
