import { isSeq, type Document } from 'yaml';
import * as z from 'zod';
import { ForgeError, clip, day, oneLine, unique } from '../../base';
import type { Evidence } from '../../learn';
import { maskSecrets, type Project } from '../../store';
import { readLimits } from './limits';
import { validName } from './lint/header';
import { readForged } from './registry';
import { Text, editRegistry, readRegistry, setFields, type Registry } from './yaml-file';

const keyword = z.string().trim().toLowerCase();
const amount = z.coerce.number().int().min(0).nullish();

const Encounter = z.object({ date: Text, note: Text, context: Text, phrase: Text, ref: Text, by: Text });

export const GapRecord = z.object({
  id: z.string().min(1),
  procedure_name: Text,
  description: Text,
  status: keyword.nullish(),
  type: keyword.nullish(),
  times_encountered: amount,
  /** Encounters in which the procedure did not get the job done. */
  times_failed: amount,
  estimated_value: keyword.nullish(),
  related_skill: Text,
  category: Text,
  recorded_by: Text,
  /** The id of the workflow lesson that it follows, or `missing:` and the name of a skill that agents asked for. */
  mined_from: Text,
  steps: z.array(z.string()).nullish(),
  phrases: z.array(z.string()).nullish(),
  encounter_log: z.array(z.union([z.string().transform((note) => Encounter.parse({ note })), Encounter])).nullish(),
  forged_into: Text,
  forged_date: Text,
  dismissed_reason: Text,
  dismissed_date: Text,
});
export type GapRecord = z.infer<typeof GapRecord>;

export const GAPS: Registry<GapRecord> = {
  name: 'meta/skill-gaps.yaml',
  key: 'gaps',
  shape: 'list',
  record: GapRecord,
};

/** A procedure that keeps being done by hand. */
export interface Gap extends GapRecord {
  name: string;
  status: string;
  type: string;
  times_encountered: number;
  steps: string[];
  phrases: string[];
  encounter_log: z.infer<typeof Encounter>[];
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

export function readGaps(project: Project): Gap[] {
  const forged = readForged(project);
  return readRegistry(project.store, GAPS).map(({ value, line }) => {
    const gap = toGap(value, line);
    // The registry of forged skills overrides a status that was never updated.
    const skill = isOpenGap(gap) && forged.find((each) => each.gap_ref === gap.id);
    return skill ? { ...gap, status: 'forged', forged_into: skill.name } : gap;
  });
}

export function requireGap(project: Project, id: string): Gap {
  const gap = readGaps(project).find((each) => each.id === id);
  if (!gap) throw new ForgeError('wrong_call', `There is no skill gap ${id}.`);
  return gap;
}

export function isOpenGap(gap: Pick<Gap, 'status'>): boolean {
  return gap.status === 'registered';
}

/** Registers a gap, or counts one more encounter of the gap with that name. Throws when the registry is full. */
export async function recordGap(project: Project, sighting: GapSighting): Promise<Gap> {
  const [id = ''] = await recordGaps(project, [sighting]);
  return requireGap(project, id);
}

/** Like {@link recordGap} for sightings of different gaps, in one edit, since YAML is slow. Gives their ids. */
export async function recordGaps(project: Project, sightings: readonly GapSighting[]): Promise<string[]> {
  const named = sightings.map((sighting) => ({ ...sighting, name: validName(maskSecrets(sighting.name)) }));
  if (named.some(({ name }) => !name)) {
    throw new ForgeError('wrong_call', 'A skill gap needs a name with some Latin letters or digits in it.');
  }
  const limits = readLimits(project);
  return project.store.withLock(() => {
    const gaps = readGaps(project);
    const fresh = named.filter((sighting) => !gapOf(gaps, sighting)).length;
    if (fresh > 0 && gaps.filter(isOpenGap).length + fresh > limits.max_gaps) {
      throw new ForgeError(
        'too_many_gaps',
        `${limits.max_gaps} skill gaps are open, which is the limit. Forge or dismiss one first.`,
      );
    }
    return editRegistry(project.store, GAPS, (document, entries) => {
      let highest = fresh > 0 ? highestNumber(JSON.stringify(document)) : 0;
      const nextId = (): string => `gap-${String((highest += 1)).padStart(3, '0')}`;
      return named.map((sighting) => {
        const gap = gapOf(gaps, sighting) ?? toGap({ id: nextId(), procedure_name: sighting.name }, 0);
        const at = entries.find(({ value }) => value.id === gap.id)?.at ?? addGap(document, gap, sighting);
        const path = [GAPS.key, at];
        const record = (): string => JSON.stringify(document.getIn(path));
        const before = record();
        const encounters = encountersOf(project, gap, sighting);
        setFields(document, path, fieldsAfter(gap, sighting, encounters.length));
        appendToLog(document, [...path, 'encounter_log'], encounters, limits.encounter_log_limit);
        if (record() !== before) document.set('last_updated', today(project));
        return gap.id;
      });
    });
  });
}

/** The gap that follows what a sighting was mined from, or else has its name. */
export function gapOf(gaps: readonly Gap[], { name, mined }: GapSighting): Gap | undefined {
  const wanted = validName(name);
  return (
    gaps.find((gap) => mined?.sources.includes(gap.mined_from ?? '')) ??
    gaps.find((gap) => validName(gap.name) === wanted)
  );
}

/** The gap stays in the registry, and is never forged. */
export async function dismissGap(project: Project, id: string, reason?: string): Promise<void> {
  await project.store.withLock(() => {
    const { name, status } = requireGap(project, id);
    if (status !== 'registered' && status !== 'deferred-to-goal') {
      throw new ForgeError('refused', `${name} is already ${status.replaceAll('-', ' ')}.`);
    }
    const dismissed_reason = cleanText(reason) ?? 'dismissed by hand';
    changeGap(project, id, { status: 'dismissed', dismissed_reason, dismissed_date: today(project) });
  });
}

/** Sets fields of a gap, if it exists; an undefined value removes one. The caller holds the store's lock. */
export function changeGap(project: Project, id: string, fields: Partial<GapRecord>): void {
  editRegistry(project.store, GAPS, (document, entries) => {
    const entry = entries.find(({ value }) => value.id === id);
    if (!entry) return;
    setFields(document, [GAPS.key, entry.at], fields);
    document.set('last_updated', today(project));
  });
}

/** Removes what was mined from conversations that Forge has since been told to forget. The caller holds the lock. */
export function dropForgottenEncounters(project: Project, isKnown: (ref: string) => boolean): void {
  const isGone = ({ by, ref }: z.infer<typeof Encounter>): boolean =>
    by === 'forge' && Boolean(ref) && !isKnown(ref ?? '');
  if (!readGaps(project).some((gap) => gap.encounter_log.some(isGone))) return;
  editRegistry(project.store, GAPS, (document, entries) => {
    for (const { at, value } of entries) {
      const gone = (value.encounter_log ?? []).flatMap((encounter, index) => (isGone(encounter) ? index : []));
      for (const index of gone.toReversed()) document.deleteIn([GAPS.key, at, 'encounter_log', index]);
      if (gone.length > 0 && value.recorded_by === 'forge') document.deleteIn([GAPS.key, at, 'phrases']);
    }
  });
}

export function cleanSteps(steps: readonly string[] = []): string[] {
  if (steps.length > MAX_STEPS) throw new ForgeError('wrong_call', `A procedure may have at most ${MAX_STEPS} steps.`);
  return steps.map((step) => maskSecrets(step).trim()).filter(Boolean);
}

export function today(project: Project): string {
  return day(project.now().toISOString());
}

function toGap(record: GapRecord, line: number): Gap {
  const log = record.encounter_log ?? [];
  return {
    ...record,
    name: record.procedure_name || record.id,
    status: record.status || 'registered',
    type: record.type || 'analytical',
    times_encountered: record.times_encountered ?? log.length,
    steps: record.steps ?? [],
    phrases: unique([...(record.phrases ?? []), ...log.flatMap((encounter) => encounter.phrase ?? [])]),
    encounter_log: log,
    line,
  };
}

/** Looks at the whole file, so that the id of a record that cannot be read is not given out again. */
function highestNumber(file: string): number {
  return [...file.matchAll(/"id":"gap-(\d{1,9})"/g)].reduce((most, id) => Math.max(most, Number(id[1])), 0);
}

function addGap(document: Document, gap: Gap, { by, type = 'utility' }: GapSighting): number {
  const record = { id: gap.id, procedure_name: gap.name, status: gap.status, type, recorded_by: by };
  document.addIn([GAPS.key], document.createNode(record));
  const list = document.get(GAPS.key);
  return isSeq(list) ? list.items.length - 1 : 0;
}

function fieldsAfter(gap: Gap, sighting: GapSighting, added: number): Partial<GapRecord> {
  const { mined, by } = sighting;
  const steps = cleanSteps(sighting.steps);
  // What an agent or the miner says never replaces what someone else wrote.
  const mayReplace = by === 'person' || (gap.recorded_by ?? by) === by;
  const choose = <T>(old: T | null | undefined, given: T | undefined): T | undefined =>
    (mayReplace ? (given ?? old) : (old ?? given)) ?? undefined;
  const failures = (gap.times_failed ?? 0) + (sighting.failed ? added : 0);
  const phrases = unique(
    [...(mined?.phrases ?? []), ...gap.phrases, sighting.phrase].flatMap((each) => cleanText(each) ?? []),
  );
  return {
    description: choose(gap.description, cleanText(sighting.description)),
    times_encountered: mined ? Math.max(mined.encounters, gap.times_encountered) : gap.times_encountered + added,
    times_failed: failures || undefined,
    estimated_value: choose(gap.estimated_value, sighting.value) ?? 'medium',
    mined_from: mined?.sources[0] ?? gap.mined_from ?? undefined,
    steps: choose(gap.steps.length > 0 ? gap.steps : undefined, steps.length > 0 ? steps : undefined),
    phrases: phrases.length > 0 ? phrases.slice(0, 10) : undefined,
  };
}

function encountersOf(project: Project, gap: Gap, sighting: GapSighting): z.infer<typeof Encounter>[] {
  const { evidence = [], by, mined } = sighting;
  if (evidence.length === 0) {
    return mined
      ? []
      : [{ date: today(project), note: cleanText(sighting.description), phrase: cleanText(sighting.phrase), by }];
  }
  // Mined evidence is given again at every scan, and what the log has since dropped must not come back.
  if (mined && mined.encounters <= gap.times_encountered && gap.mined_from) return [];
  return evidence
    .filter(({ ref }) => !gap.encounter_log.some((logged) => logged.ref === ref))
    .map(({ ref, timestamp, excerpt }) => ({ date: day(timestamp), note: cleanText(excerpt), ref, by }));
}

function appendToLog(document: Document, path: (string | number)[], encounters: unknown[], limit: number): void {
  if (!isSeq(document.getIn(path))) document.setIn(path, document.createNode([]));
  const log = document.getIn(path);
  if (!isSeq(log) || encounters.length === 0) return;
  log.items = [...log.items, ...encounters.map((encounter) => document.createNode(encounter))].slice(-limit);
}

export function cleanText(text: string | undefined): string | undefined {
  return clip(oneLine(maskSecrets(text ?? '')), MAX_TEXT) || undefined;
}
