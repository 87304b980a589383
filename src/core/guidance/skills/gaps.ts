import * as z from 'zod';
import { ForgeError, clip, oneLine } from '../../base';
import type { Evidence } from '../../learn';
import { maskSecrets } from '../../store';
import { validName } from './lint/header';

/** A field of free text, which YAML reads as a number when it looks like one. */
export const FreeText = z.union([z.string(), z.number().transform(String)], 'expected text').nullish();

const keyword = z.string().trim().toLowerCase();
const amount = z.coerce.number().int().min(0).nullish();

const Encounter = z.object({
  date: FreeText,
  note: FreeText,
  context: FreeText,
  phrase: FreeText,
  ref: FreeText,
  by: FreeText,
});

export type Encounter = z.infer<typeof Encounter>;

/** The registry's name in the store, by which evidence points to an encounter. */
export const GAP_FILE = 'meta/skill-gaps.yaml';

export const GapRecord = z.object({
  id: z.string().min(1),
  procedure_name: FreeText,
  description: FreeText,
  status: keyword.nullish(),
  type: keyword.nullish(),
  times_encountered: amount,
  /** Encounters in which the procedure did not get the job done. */
  times_failed: amount,
  estimated_value: keyword.nullish(),
  related_skill: FreeText,
  category: FreeText,
  recorded_by: FreeText,
  /** The id of the lesson that it follows, or `missing:` and the name of a skill that agents asked for. */
  mined_from: FreeText,
  steps: z.array(z.string()).nullish(),
  phrases: z.array(z.string()).nullish(),
  encounter_log: z.array(z.union([z.string().transform((note) => Encounter.parse({ note })), Encounter])).nullish(),
  forged_into: FreeText,
  forged_date: FreeText,
  dismissed_reason: FreeText,
  dismissed_date: FreeText,
});
export type GapRecord = z.infer<typeof GapRecord>;

/** A procedure that keeps being done by hand. */
export interface Gap extends GapRecord {
  name: string;
  status: string;
  type: string;
  times_encountered: number;
  steps: string[];
  phrases: string[];
  encounter_log: Encounter[];
  line: number;
}

export interface GapSighting {
  name: string;
  description: string;
  /** Commands or instructions, in order. */
  steps?: string[];
  /** What a person typed to ask for it. */
  phrase?: string;
  /** One piece for each encounter. An encounter whose `ref` is already logged is not counted again. */
  evidence?: Evidence[];
  by: 'person' | 'agent' | 'forge';
  value?: 'low' | 'medium' | 'high';
  type?: 'utility' | 'analytical';
  /** The procedure did not get the job done this time. */
  failed?: boolean;
  /** For a mined gap: what it follows, and the totals so far, which replace the earlier ones. */
  mined?: { sources: string[]; encounters: number; phrases: string[] };
}

/** The first is open, the last is paused, and the others are final. */
export const GAP_STATUSES = ['registered', 'forged', 'dismissed', 'satisfied-by-extension', 'deferred-to-goal'];

const MAX_STEPS = 30;
const MAX_TEXT = 500;

export function isOpenGap(gap: Pick<Gap, 'status'>): boolean {
  return gap.status === 'registered';
}

/** Why a gap's proposal may not go ahead. Undefined while the gap is open. */
export function whyClosed(gap: Gap): string | undefined {
  return isOpenGap(gap) ? undefined : `Its gap, ${gap.name}, is ${gap.status.replaceAll('-', ' ')}.`;
}

/** The gap that follows what a sighting was mined from, or else has its name. */
export function gapOf(gaps: readonly Gap[], { name, mined }: GapSighting): Gap | undefined {
  const wanted = validName(name);
  return (
    gaps.find((gap) => mined?.sources.includes(gap.mined_from ?? '')) ??
    gaps.find((gap) => validName(gap.name) === wanted)
  );
}

export function cleanSteps(steps: readonly string[] = []): string[] {
  if (steps.length > MAX_STEPS) throw new ForgeError('wrong_call', `A procedure may have at most ${MAX_STEPS} steps.`);
  return steps.map((step) => maskSecrets(step).trim()).filter(Boolean);
}

export function cleanText(text: string | undefined): string | undefined {
  return clip(oneLine(maskSecrets(text ?? '')), MAX_TEXT) || undefined;
}

export function loggedEvidence({ id, name, encounter_log: log }: Gap): Evidence[] {
  return log.map(({ ref, date, note, context, phrase, by }, index) => ({
    ref: ref ?? `store:${GAP_FILE}#${id}/${index + 1}`,
    timestamp: date ?? '',
    excerpt: [note ?? context ?? name, phrase && `"${phrase}"`].filter(Boolean).join('\n'),
    label: by === 'agent' ? 'Recorded by an agent' : 'Encountered',
  }));
}
