import * as z from 'zod';
import { FreeText } from '../../guidance';
import type { Store } from '../../store';
import { editRegistry, readRegistry, setFields, type Registry } from './yaml-file';

const ForgedRecord = z.object({
  parent: FreeText,
  type: FreeText,
  forged_date: FreeText,
  forged_by: FreeText,
  gap_ref: FreeText,
  /** Its node in the knowledge tree. Forge leaves that to the gap, or to whoever keeps the tree. */
  category: FreeText,
  triggers: z.array(z.string()).nullish(),
  /** Of its SKILL.md. Records that other tools wrote have none. */
  path: FreeText,
  /** When an approved deletion took the skill out of the project. */
  archived_date: FreeText,
});
type ForgedRecord = z.infer<typeof ForgedRecord>;
export type ForgedSkill = ForgedRecord & { name: string; line: number };

const Relation = z.object({ source: z.string(), target: z.string(), type: z.string() });
type Relation = z.infer<typeof Relation>;

export const FORGED: Registry<ForgedRecord> = {
  name: 'world/forged-skills.yaml',
  key: 'skills',
  shape: 'map',
  record: ForgedRecord,
};

export const RELATIONS: Registry<Relation> = {
  name: 'world/skill-relations.yaml',
  key: 'forged_relations',
  shape: 'list',
  record: Relation,
};

/** The evidence of the relations that Forge itself records. */
export const SIMILAR_WHEN_FORGED = 'Found similar when it was forged.';

export function readForged(store: Store): ForgedSkill[] {
  return readRegistry(store, FORGED).map(({ at, line, value }) => ({ ...value, name: String(at), line }));
}

/** Adds or changes a skill's record, or with null removes it. The caller holds the store's lock, here and below. */
export function setForged(store: Store, name: string, fields: ForgedRecord | null): void {
  editRegistry(store, FORGED, (document) => {
    if (fields) setFields(document, [FORGED.key, name], fields);
    else document.deleteIn([FORGED.key, name]);
  });
}

export function readRelations(store: Store): Relation[] {
  return readRegistry(store, RELATIONS).map((entry) => entry.value);
}

/** Makes `targets` the skills that `source` composes with. Relations of other types stay. */
export function setCompositions(store: Store, source: string, targets: string[], evidence?: string): void {
  editRegistry(store, RELATIONS, (document, entries) => {
    for (const { at, value } of entries.toReversed()) {
      if (value.source === source && value.type === 'compose_with') document.deleteIn([RELATIONS.key, at]);
    }
    for (const target of targets) {
      document.addIn([RELATIONS.key], document.createNode({ source, target, type: 'compose_with', evidence }));
    }
  });
}
