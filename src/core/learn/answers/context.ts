// The project's own words that bear on a dossier's evidence: lines of its instruction files, and its scripts.
// Unlike digests they come unmasked, and are masked before they are cut.
import { fitting } from '../../analyst';
import { indexBy, sentencesIn, terms, unique } from '../../base';
import { holdsWord } from '../../calls';
import { maskSecrets } from '../../store';
import type { Checkout } from '../checkout';
import { shortened } from './exhibit';

export interface InstructionFile {
  path: string;
  text: string;
  /** Agents load it only on demand, so only those of its lines are shown that bear on something. */
  isSkill?: boolean;
}

const LONGEST_LINE = 240;
const LONGEST_BODY = 70;
/** For each item of evidence. */
const MOST_LINES = 4;

/** The lines that have most in common with each of the `items`, and then the others while there is room. */
export function guidanceFor(files: readonly InstructionFile[], items: readonly string[], room: number): string {
  const all = files
    .flatMap(({ path, text, isSkill }) =>
      maskSecrets(text)
        .split('\n')
        .flatMap(inPieces)
        .map((line) => ({ path, isSkill, text: shortened(line, LONGEST_LINE) })),
    )
    .map((line) => ({ ...line, terms: [...terms(line.text)] }))
    .filter((line) => line.terms.length > 1);
  const distinct = new Map(all.toReversed().map((line) => [line.text, line]));
  // A line that stands in several files is shown in the first.
  const lines = all.filter((line) => distinct.get(line.text) === line);
  const users = indexBy(lines, (line) => line.terms);
  const nearest = items.map((item) => {
    const wanted = [...terms(item)];
    const bearing = new Map<(typeof lines)[number], number>();
    for (const same of wanted.map((term) => users.get(term) ?? [])) {
      const rarity = Math.log(lines.length / same.length) ** 2;
      for (const line of same) bearing.set(line, (bearing.get(line) ?? 0) + rarity / Math.sqrt(line.terms.length + 4));
    }
    return [...bearing].sort((left, right) => right[1] - left[1]).slice(0, MOST_LINES);
  });
  const ranked = Array.from({ length: MOST_LINES }, (_, round) =>
    nearest.flatMap((own) => own[round]?.[0] ?? []),
  ).flat();
  const named = new Set<string>();
  const costOf = ({ path, text }: (typeof lines)[number]): string =>
    `${named.has(path) || !named.add(path) ? '' : `In ${path}:\n`}G123 ${text}`;
  const wanted = unique([...ranked, ...lines.filter(({ isSkill }) => !isSkill)]);
  const taken = new Set(fitting(wanted, costOf, room));
  return lines
    .filter((line) => taken.has(line))
    .flatMap(({ path, text }, index, all) => [
      ...(all[index - 1]?.path === path ? [] : [`In ${path}:`]),
      `G${index + 1} ${text}`,
    ])
    .join('\n');
}

/** The end of a long paragraph may be the part that matters. */
function inPieces(line: string): string[] {
  return line.length <= LONGEST_LINE ? [line] : sentencesIn(line).map(({ start, end }) => line.slice(start, end));
}

/** Those that the evidence names come first. */
export function scriptsFor({ scripts }: Checkout, evidence: string, room: number): string {
  const listed = [...scripts]
    .map(([name, { body, runner = 'package.json' }]) => ({
      isNamed: holdsWord(evidence, name),
      text: `${runner} ${name}: ${shortened(maskSecrets(body), LONGEST_BODY)}`,
    }))
    .sort((left, right) => Number(right.isNamed) - Number(left.isNamed));
  return fitting(listed, ({ text }) => `R12 ${text}`, room)
    .map(({ text }, index) => `R${index + 1} ${text}`)
    .join('\n');
}
