import { listFolder } from '../../base';
import type { Store } from '../../store';

export const LOGS = '_logs';
export const ARCHIVES = 'brain/cycles/_raw';

type LogFile =
  | 'events.jsonl'
  | 'brain-gaps.jsonl'
  | 'user-questions.md'
  | 'user-questions.json'
  | 'user-feedback.md'
  | 'retro.md'
  | 'pr-description.md'
  | 'decisions.log'
  /** The findings and questions that the form shows. */
  | 'reflection.json'
  /** What a person has entered. It is there until the reflection has finished. */
  | 'draft.json'
  /** The text of each file as Forge last wrote it. */
  | 'written.json'
  /** What Forge added to files in which people also write. */
  | 'added.json'
  /** How far the work had got when it was last reflected on, and when it was skipped. */
  | 'reflected.json'
  | 'skipped.json';

export function logName(episodeId: string, file: LogFile): string {
  return `${LOGS}/${episodeId}/${file}`;
}

export function archiveName(episodeId: string): string {
  return `${ARCHIVES}/${episodeId}.md`;
}

/** The ids of the episodes that have logs. */
export function loggedEpisodes(store: Store): string[] {
  return listFolder(store.path(LOGS)).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
}
