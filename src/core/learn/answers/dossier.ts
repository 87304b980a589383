// Chooses the evidence of a dossier of lessons, and gives each item its id.
import * as z from 'zod';
import { dossierTokens } from '../../analyst';
import { sum, unique } from '../../base';
import type { Checkout } from '../checkout';
import { failuresIn, partOf, type Clues } from '../clues';
import { guidanceFor, scriptsFor, type InstructionFile } from './context';
import { Exhibit, type Block, type Material } from './exhibit';
import { failureBlocks } from './failures';
import { remarkBlocks } from './remarks';

/** Leads from a dossier's ids to its evidence. `own` is what it showed of the project's files and of Forge's drafts. */
export const LessonsKey = z.object({ exhibits: z.record(z.string(), Exhibit), own: z.string() });
export type LessonsKey = z.infer<typeof LessonsKey>;

const HEADINGS = {
  failures: '# Failures, best first. In brackets: the conversations that met it, and what the miner made of it',
  remarks:
    '# What people typed, with like remarks together. c7 is the seventh conversation; ×3 was typed in three. A P is a wish that the miner heard',
  guidance: "# Lines of the project's instruction files and skills today",
  scripts: "# The project's scripts today",
};

/** The most of the room that each part takes. What the remarks or the failures leave goes to the other. */
const SHARES = { guidance: 0.18, scripts: 0.02, remarks: 0.33 };
/** Lessons mostly come from this many of the best failures and of the best remarks, so guidance is chosen for those. */
const LEADING = 35;
/** After this many blocks in a row that do not fit, the part is full. */
const MOST_MISSES = 3;

export interface LessonSources extends Material {
  clues: readonly Clues[];
  checkout: Checkout;
  instructions: readonly InstructionFile[];
  /** It has the full size, so what does not fit is too slight to fill a dossier of its own later. */
  isFull: boolean;
}

/** Undefined when there is nothing to ask. */
export function lessonsEvidence(
  sources: LessonSources,
  tokens: number,
): { evidence: string; key: LessonsKey; shown: string[] } | undefined {
  const { clues, checkout, instructions, only } = sources;
  const room = tokens - sum(Object.values(HEADINGS).map((heading) => dossierTokens(`${heading}\n\n`)));
  const said = remarkBlocks(partOf(clues, 'corrections'), sources);
  const guidanceSize = sum(instructions.map(({ text }) => dossierTokens(text)));
  const left = room - Math.min(room * SHARES.guidance, guidanceSize) - room * SHARES.scripts;
  const failed = failureBlocks(failuresIn(clues), sources);
  const failures = fill(failed, left - fill(said, room * SHARES.remarks).tokens);
  const remarks = fill(said, left - failures.tokens);
  const items = [...failures.texts, ...remarks.texts];
  if (items.length === 0) return undefined;

  const scripts = scriptsFor(checkout, items.join('\n'), room * SHARES.scripts);
  const rest = room - failures.tokens - remarks.tokens - dossierTokens(scripts);
  const leading = [...failures.texts.slice(0, LEADING), ...remarks.texts.slice(0, LEADING)];
  const guidance = guidanceFor(instructions, leading, Math.min(rest, room * SHARES.guidance * (only ? 0.3 : 1.5)));
  const parts = { failures: failures.texts.join('\n'), remarks: remarks.texts.join('\n'), guidance, scripts };
  return {
    evidence: (['failures', 'remarks', 'guidance', 'scripts'] as const)
      .flatMap((part) => (parts[part] ? `${HEADINGS[part]}\n${parts[part]}` : []))
      .join('\n\n'),
    key: {
      exhibits: { ...failures.exhibits, ...remarks.exhibits },
      own: [guidance, scripts, ...(items.join('\n').match(/ Draft: .*/g) ?? [])].join('\n'),
    },
    shown: unique((sources.isFull ? [...failed, ...said] : [failures, remarks]).flatMap(({ marks }) => marks)),
  };
}

function fill(
  blocks: readonly Block[],
  room: number,
): { texts: string[]; exhibits: Record<string, Exhibit>; marks: string[]; tokens: number } {
  const filled = { texts: [] as string[], exhibits: {}, marks: [] as string[], tokens: 0 };
  let [numbers, misses] = [new Map<string, number>(), 0];
  for (const block of blocks) {
    const trial = new Map(numbers);
    const { text, exhibits } = block.render(
      (letter) => letter + trial.set(letter, (trial.get(letter) ?? 0) + 1).get(letter),
    );
    const tokens = filled.tokens + dossierTokens(`${text}\n`);
    if (tokens > room && (misses += 1) >= MOST_MISSES) break;
    if (tokens > room) continue;
    [numbers, misses, filled.tokens] = [trial, 0, tokens];
    filled.texts.push(text);
    filled.marks.push(...block.marks);
    Object.assign(filled.exhibits, exhibits);
  }
  return filled;
}
