import { isSeq, type Document } from 'yaml';
import { ForgeError, day, unique } from '../../base';
import {
  GAP_FILE,
  GapRecord,
  cleanSteps,
  cleanText,
  gapOf,
  isOpenGap,
  validName,
  type Encounter,
  type Gap,
  type GapSighting,
} from '../../guidance';
import { maskSecrets, type Project, type Store } from '../../store';
import { readLimits } from './limits';
import { readForged } from './registry';
import { editRegistry, readRegistry, setFields, type Registry } from './yaml-file';

export const GAPS: Registry<GapRecord> = {
  name: GAP_FILE,
  key: 'gaps',
  shape: 'list',
  record: GapRecord,
};

export function readGaps({ store }: Pick<Project, 'store'>): Gap[] {
  const forged = readForged(store);
  return readRegistry(store, GAPS).map(({ value, line }) => {
    const gap = toGap(value, line);
    // The registry of forged skills overrides a status that was never updated.
    const skill = isOpenGap(gap) && forged.find((each) => each.gap_ref === gap.id);
    return skill ? { ...gap, status: 'forged', forged_into: skill.name } : gap;
  });
}

export function requireGap(store: Store, id: string): Gap {
  const gap = readGaps({ store }).find((each) => each.id === id);
  if (!gap) throw new ForgeError('wrong_call', `There is no skill gap ${id}.`);
  return gap;
}

/**
 * Registers each gap or counts another encounter of it, in one edit, since YAML is slow. Gives their ids, and throws
 * when the registry is full. The caller holds the store's lock, here and below.
 */
export function recordGaps(store: Store, sightings: readonly GapSighting[], now: string): string[] {
  const named = sightings.map((sighting) => ({ ...sighting, name: validName(maskSecrets(sighting.name)) }));
  if (named.some(({ name }) => !name)) {
    throw new ForgeError('wrong_call', 'A skill gap needs a name with some Latin letters or digits in it.');
  }
  const limits = readLimits(store);

  const gaps = readGaps({ store });
  const fresh = named.filter((sighting) => !gapOf(gaps, sighting)).length;
  if (fresh > 0 && gaps.filter(isOpenGap).length + fresh > limits.max_gaps) {
    throw new ForgeError(
      'too_many_gaps',
      `${limits.max_gaps} skill gaps are open, which is the limit. Forge or dismiss one first.`,
    );
  }
  return editRegistry(store, GAPS, (document, entries) => {
    let highest = fresh > 0 ? highestNumber(JSON.stringify(document)) : 0;
    const nextId = (): string => `gap-${String((highest += 1)).padStart(3, '0')}`;
    return named.map((sighting) => {
      const gap = gapOf(gaps, sighting) ?? toGap({ id: nextId(), procedure_name: sighting.name }, 0);
      const at = entries.find(({ value }) => value.id === gap.id)?.at ?? addGap(document, gap, sighting);
      const path = [GAPS.key, at];
      const record = (): string => JSON.stringify(document.getIn(path));
      const before = record();
      const encounters = encountersOf(now, gap, sighting);
      setFields(document, path, fieldsAfter(gap, sighting, encounters.length));
      appendToLog(document, [...path, 'encounter_log'], encounters, limits.encounter_log_limit);
      if (record() !== before) document.set('last_updated', day(now));
      return gap.id;
    });
  });
}

/** Sets fields of a gap, if it exists; an undefined value removes one. */
export function changeGap(store: Store, id: string, fields: Partial<GapRecord>, now: string): void {
  editRegistry(store, GAPS, (document, entries) => {
    const entry = entries.find(({ value }) => value.id === id);
    if (!entry) return;
    setFields(document, [GAPS.key, entry.at], fields);
    document.set('last_updated', day(now));
  });
}

/** Removes what was mined from conversations that Forge has since been told to forget. */
export function dropForgottenEncounters(store: Store, isKnown: (ref: string) => boolean): void {
  const isGone = ({ by, ref }: Encounter): boolean => by === 'forge' && Boolean(ref) && !isKnown(ref ?? '');
  if (!readGaps({ store }).some((gap) => gap.encounter_log.some(isGone))) return;
  editRegistry(store, GAPS, (document, entries) => {
    for (const { at, value } of entries) {
      const gone = (value.encounter_log ?? []).flatMap((encounter, index) => (isGone(encounter) ? index : []));
      for (const index of gone.toReversed()) document.deleteIn([GAPS.key, at, 'encounter_log', index]);
      if (gone.length > 0 && value.recorded_by === 'forge') document.deleteIn([GAPS.key, at, 'phrases']);
    }
  });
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

function encountersOf(now: string, gap: Gap, sighting: GapSighting): Encounter[] {
  const { evidence = [], by, mined } = sighting;
  if (evidence.length === 0) {
    return mined
      ? []
      : [{ date: day(now), note: cleanText(sighting.description), phrase: cleanText(sighting.phrase), by }];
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
