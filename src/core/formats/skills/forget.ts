import { isMap, isNode, type Document } from 'yaml';
import { GapRecord, cleanSteps, cleanText } from '../../guidance';
import { findLesson, type Lesson } from '../../learn';
import type { Project, Remainder } from '../../store';
import { GAPS, dropForgottenEncounters, readGaps } from './gap-file';
import { FORGED, RELATIONS, SIMILAR_WHEN_FORGED } from './registry';
import { editRegistry, hasComments, remainderOfRegistry, setFields } from './yaml-file';

const GAP_FIELDS = Object.keys(GapRecord.shape);

/**
 * The gap registry without the gaps that Forge mined or an agent reported, and without what they added to a person's.
 * Of a gap on which somebody has remarked, the name and the remarks stay.
 */
export function remainderOfGaps({ store }: Pick<Project, 'store'>, lessons: readonly Lesson[]): Remainder {
  const isAutomatic = (by: string | null | undefined): boolean => by === 'forge' || by === 'agent';
  return remainderOfRegistry(store, GAPS, (document, entries) => {
    for (const { at, value } of entries.toReversed()) {
      const path = [GAPS.key, at];
      const log = value.encounter_log ?? [];
      const isOwn = isAutomatic(value.recorded_by);
      if (isOwn && log.every(({ by }) => isAutomatic(by)) && !isAnnotated(document.getIn(path))) {
        document.deleteIn(path);
        continue;
      }
      for (const [index, { by }] of [...log.entries()].reverse()) {
        if (isAutomatic(by)) document.deleteIn([...path, 'encounter_log', index]);
      }
      const lesson = lessonOf(lessons, value.mined_from);
      if (isOwn) setFields(document, path, { description: undefined, phrases: undefined });
      else dropPhrases(document, path, value.phrases, lesson);
      if (isOwn || (lesson && String(value.steps) === String(cleanSteps(lesson.steps))))
        setFields(document, path, { steps: undefined });
      setFields(document, path, { mined_from: undefined });
    }
  });
}

/**
 * Takes the encounters in these conversations out of the gaps, and the mined phrases, which do not say where they
 * were typed. The next scan puts back those that it still finds. The caller holds the store's lock.
 */
export function forgetInGaps(
  { store }: Pick<Project, 'store'>,
  conversationIds: readonly string[],
  lessons: readonly Lesson[],
): void {
  if (readGaps({ store }).some((gap) => gap.mined_from && gap.phrases.length > 0)) {
    editRegistry(store, GAPS, (document, entries) => {
      for (const { at, value } of entries)
        dropPhrases(document, [GAPS.key, at], value.phrases, lessonOf(lessons, value.mined_from));
    });
  }
  dropForgottenEncounters(store, (ref) => !conversationIds.includes(ref.split('#')[0] ?? ''));
}

export function remainderOfForged({ store }: Pick<Project, 'store'>): Remainder {
  return remainderOfRegistry(store, FORGED, (document, entries) => {
    for (const { at, value } of entries) {
      const record = document.getIn([FORGED.key, at]);
      if (value.path && !(isNode(record) && hasComments(record))) document.deleteIn([FORGED.key, at]);
    }
  });
}

export function remainderOfRelations({ store }: Pick<Project, 'store'>): Remainder {
  return remainderOfRegistry(store, RELATIONS, (document, entries) => {
    for (const { at } of entries.toReversed()) {
      if (document.getIn([RELATIONS.key, at, 'evidence']) === SIMILAR_WHEN_FORGED)
        document.deleteIn([RELATIONS.key, at]);
    }
  });
}

function isAnnotated(gap: unknown): boolean {
  return isMap(gap) && (hasComments(gap) || gap.items.some(({ key }) => !GAP_FIELDS.includes(String(key))));
}

function lessonOf(lessons: readonly Lesson[], id: string | null | undefined): Lesson | undefined {
  return id ? findLesson(lessons, id) : undefined;
}

function dropPhrases(
  document: Document,
  path: (string | number)[],
  phrases: string[] | null | undefined,
  lesson: Lesson | undefined,
): void {
  const mined = lesson?.phrases?.map(cleanText) ?? [];
  const kept = phrases?.filter((phrase) => !mined.includes(phrase)) ?? [];
  if (phrases && kept.length < phrases.length)
    setFields(document, path, { phrases: kept.length > 0 ? kept : undefined });
}
