// What a model is asked about the instruction files: the repeats and contradictions that only their meaning shows.
import * as z from 'zod';
import {
  fitting,
  groundsIn,
  refuse,
  refuseUnknown,
  requireDescriptive,
  requireQuotation,
  type Checking,
  type Finding,
  type Form,
} from '../../analyst';
import { clip, inlineCode, shortHash, visibleText } from '../../base';
import { maskSecrets } from '../../store';
import { passagesOf, type Passage } from '../instructions/passages';
import type { Surveyed } from '../instructions/survey';
import { describeSpot, findingAt, spotAt, type AuditFinding, type Spot } from './finding';

const LONGEST_PASSAGE = 700;

const Cited = z.object({ id: z.string(), quote: z.string() });
const Pair = z.object({ first: Cited, second: Cited, why: z.string().trim().min(10).max(240) });

export const INSTRUCTIONS_FORM: Form = {
  questions: [
    "Each L is a passage of this project's instructions for coding agents, under its file and headings. Find pairs of passages:",
    '- contradictions: an agent cannot follow both, or they state different facts about one thing. A rule and its stated exception, or rules for different folders or cases, are none.',
    '- duplicates: the second says nothing that the first does not, in other words, so that it could be deleted. A summary of a longer text, or a step that two procedures share, is none. Files for different agents repeat each other on purpose, so a duplicate lies within one file.',
    'Quote the words of each passage that show it, and say why in one sentence. Leave out the pairs under "Known", and any that you doubt. Empty lists are a good answer.',
  ].join('\n'),
  shape: z.object({ contradictions: z.array(Pair), duplicates: z.array(Pair) }),
};

/** A passage, known by its words, so that a finding lasts while it moves and ends when it is reworded. */
const Marked = z.object({ file: z.string(), mark: z.string() });
type Marked = z.infer<typeof Marked>;

export const InstructionsKey = z.array(Marked.extend({ id: z.string(), line: z.number(), text: z.string() }));
export type InstructionsKey = z.infer<typeof InstructionsKey>;

export const Paired = z.object({
  code: z.enum(['contradiction', 'duplicate']),
  first: Marked,
  second: Marked,
  why: z.string(),
});
export type Paired = z.infer<typeof Paired>;

/** The `files` come in the order of their weight, and the last are cut when there is no room. */
export function instructionsEvidence(
  files: readonly Surveyed[],
  known: readonly AuditFinding[],
  room: number,
): { evidence: string; key: InstructionsKey } {
  const passages = files.flatMap((file) =>
    passagesOf(file).flatMap((passage) =>
      passage.isExample || !/\p{L}/u.test(passage.text) || isSource(passage) ? [] : { file, passage },
    ),
  );
  const blocks = passages.map(({ file, passage }, index) => {
    const [id, text] = [`L${index + 1}`, clip(maskSecrets(passage.text), LONGEST_PASSAGE)];
    const place = [file.path, ...passage.headings].join(' > ');
    return { place, entry: { id, file: file.path, mark: markOf(passage), line: passage.line + 1, text } };
  });
  const idAt = ({ file, line }: Spot): string | undefined =>
    blocks.find(({ entry }) => entry.file === file && entry.line === line)?.entry.id;
  const pairs = known.flatMap((finding) => {
    const ids = finding.other ? [idAt(finding.other), idAt(finding)] : [];
    return ids.length > 0 && ids.every(Boolean) ? `${ids.join(' and ')} (${finding.code})` : [];
  });
  const tail = pairs.length > 0 ? `\nKnown: ${clip(pairs.join('; '), room / 4)}` : '';
  const lineOf = ({ place, entry }: (typeof blocks)[number], previous?: { place: string }): string =>
    `${place === previous?.place ? '' : `# ${maskSecrets(place)}\n`}${entry.id} (line ${entry.line}) ${entry.text}`;
  const rows = blocks.map((block, index) => ({ ...block, row: lineOf(block, blocks[index - 1]) }));
  const fits = new Set(fitting(rows, ({ row }) => row, room - tail.length));
  const cut = rows.findIndex((row) => !fits.has(row));
  const kept = cut < 0 ? rows : rows.slice(0, cut);
  return { evidence: kept.map(({ row }) => row).join('\n') + tail, key: kept.map(({ entry }) => entry) };
}

export function checkPairs(checking: Checking, key: InstructionsKey): Finding[] {
  const cited = ({ id, quote }: z.infer<typeof Cited>): InstructionsKey[number] => {
    const entry = key.find((each) => each.id === id) ?? refuseUnknown(id);
    requireQuotation(quote, entry.text, id);
    return entry;
  };
  return (['contradiction', 'duplicate'] as const).flatMap((code) =>
    checking.passing(checking.items(`${code}s`, Pair), (pair) => {
      const [first, second] = [cited(pair.first), cited(pair.second)];
      if (first === second) refuse('It cites one passage twice.');
      requireDescriptive(pair.why, groundsIn({ done: key.map(({ text }) => text).join('\n') }));
      // Ids mean nothing outside the dossier, and line numbers move.
      const names = new Map([
        [first.id, 'the first'],
        [second.id, 'the second'],
      ]);
      const why = visibleText(pair.why).replace(/\bL\d+\b/g, (id) => names.get(id) ?? 'another line');
      const places = [first, second].map(({ file, line }) => `${inlineCode(file)} line ${line}`).join(' and ');
      const value: Paired = { code, first: Marked.parse(first), second: Marked.parse(second), why };
      return { change: `Found a ${code}`, text: `${places}: ${why}`, before: [], refs: [], value };
    }),
  );
}

/** The answered pairs whose two passages still stand. */
export function answeredFindings(files: readonly Surveyed[], pairs: readonly Paired[]): AuditFinding[] {
  const spotsOf = ({ file: path, mark }: Marked): ReturnType<typeof spotAt>[] =>
    files.flatMap((file) =>
      file.path === path
        ? passagesOf(file).flatMap((each) => (markOf(each) === mark ? spotAt(file, each.line) : []))
        : [],
    );
  return pairs.flatMap(({ code, first, second, why }) => {
    const [other] = spotsOf(first);
    const spot = spotsOf(second).find(({ file, line }) => file !== other?.file || line !== other.line);
    if (!spot || !other) return [];
    const verb = code === 'duplicate' ? 'repeats' : 'contradicts';
    return findingAt(spot, code, `A model found that this ${verb} ${describeSpot(other, spot.file)}: ${why}`, {
      other,
      about: other.text,
    });
  });
}

function markOf({ text }: Passage): string {
  return shortHash(text);
}

function isSource({ kind, language = '' }: Passage): boolean {
  return kind === 'code' && !/sh$|shell|console/.test(language);
}
