// What a person wants the next agent to know becomes a lesson, since nothing else on the form reaches an agent as surely.
import { posix } from 'node:path';
import { clip, oneLine, sentencesIn, unique } from '../base';
import type { LandmineRecord } from '../learn';
import type { Account } from './account/account';

/** A note is told when one of its files is touched, and must not follow a large episode all over the project. */
const MAX_PATHS = 20;
const LONGEST_TITLE = 100;
const NOTHING =
  /^\P{L}*(?:(?:no(?:pe|ne|thing)?|n\/?a|not really|all good|ok(?:ay)?|thanks|else|more|to add|here)\P{L}*)*$/iu;

/** The paragraphs of a person's notes, without those that only say that there is nothing to say. */
export function notesIn(freeForm: string): string[] {
  const paragraphs = freeForm.replace(/^#+ .*/gm, '').split(/\n\s*\n/);
  return unique(paragraphs.map(oneLine)).filter((note) => !NOTHING.test(note));
}

/** A note as a lesson on the episode's files, those that it names first. `ref` leads to where it was written. */
export function lessonOfNote(note: string, { files, endedAt }: Account, ref: string): LandmineRecord {
  const named = files.filter((file) => note.includes(posix.basename(file)));
  return {
    title: clip(note.slice(0, sentencesIn(note)[0]?.end).trim().replace(/\.$/, ''), LONGEST_TITLE),
    rule: note,
    paths: unique([...named, ...files]).slice(0, MAX_PATHS),
    recordedBy: 'person',
    evidence: [{ ref, timestamp: endedAt, excerpt: note, label: 'Noted in a reflection' }],
  };
}
