import type { z } from 'zod';
import { countLines, listFolder, parseJson, parseJsonLines, problemOf, type CheckProblem } from '../base';
import { REMAINDER_NOTE, type Project } from '../store';
import { ArchiveHeader } from './brain/archive';
import { lintThemes } from './brain/lint';
import { redact } from './capture/record';
import { CycleEvent } from './events';
import { parseHeaded } from './header';
import { JOURNALS, journalsIn, parseFixJournal } from './knowledge/fix-journal';
import { ARCHIVES, LOGS, logName } from './layout';
import { OwnedFiles } from './owned';
import { PATTERNS_CAP, PATTERNS_FILE } from './patterns';
import { RETROSPECTIVES, RETROSPECTIVE_CAP, parseRetrospective } from './retrospectives';
import { readDraft } from './session';
import { FAILED, SUCCEEDED, TRAJECTORY_CONFIG, Trajectory, TrajectoryConfig } from './trajectories';

/** Audits what reflections keep: malformed files, files over their caps, hand edits that Forge will not overwrite, and the themes. */
export function checkReflections(project: Project): CheckProblem[] {
  const { store } = project;
  /** `audit` throws for a file that cannot be read, and gives any lesser problems. */
  const check = (
    name: string,
    code: string,
    audit: (text: string, file: string) => CheckProblem[] | undefined,
  ): CheckProblem[] => {
    const file = store.path(name);
    try {
      const text = store.readText(name);
      return (text !== undefined && audit(text, file)) || [];
    } catch (error) {
      return [{ level: 'error', code: `${code}-malformed`, ...problemOf(file, error) }];
    }
  };
  const checkLog = (name: string, code: string, schema: z.ZodType): CheckProblem[] =>
    check(name, code, (text, file) =>
      parseJsonLines(text, schema, file).problems.map((problem) => ({
        level: 'error',
        code: `${code}-malformed`,
        ...problem,
      })),
    );
  const checkEpisode = (id: string): CheckProblem[] => {
    const files = new OwnedFiles(store, id);
    return [
      ...checkLog(logName(id, 'events.jsonl'), 'events', CycleEvent),
      ...check(logName(id, 'draft.json'), 'draft', () => void readDraft(project, id)),
      ...files.names
        .flatMap((name) => files.objection(name) ?? [])
        .map((problem): CheckProblem => ({ level: 'warning', code: 'hand-edited', ...problem })),
    ];
  };

  return [
    ...store.list(RETROSPECTIVES, '.md').flatMap((name) =>
      check(name, 'retrospective', (text, file) => {
        if (!text.startsWith(REMAINDER_NOTE)) parseRetrospective(text, name, file);
        return overCap(text, file, 'retrospective', RETROSPECTIVE_CAP);
      }),
    ),
    ...check(PATTERNS_FILE, 'patterns', (text, file) => overCap(text, file, 'patterns', PATTERNS_CAP)),
    ...check(
      TRAJECTORY_CONFIG,
      'trajectory-config',
      (text, file) => void redact(project, parseJson(text, TrajectoryConfig, file), ['']),
    ),
    ...[SUCCEEDED, FAILED].flatMap((name) => checkLog(name, 'trajectory', Trajectory)),
    ...journalsIn(store, JOURNALS).flatMap((name) =>
      check(name, 'fix-journal', (text, file) => void parseFixJournal(text, file)),
    ),
    ...store
      .list(ARCHIVES, '.md')
      .flatMap((name) =>
        check(name, 'archive', (text, file) => void (text.startsWith('---') && parseHeaded(text, ArchiveHeader, file))),
      ),
    ...listFolder(store.path(LOGS)).flatMap((entry) => (entry.isDirectory() ? checkEpisode(entry.name) : [])),
    ...lintThemes(project),
  ];
}

function overCap(text: string, file: string, code: string, cap: number): CheckProblem[] {
  const message = `it has ${countLines(text)} lines, and must stay under ${cap}`;
  return countLines(text) < cap ? [] : [{ level: 'warning', code: `${code}-length`, file, line: cap, message }];
}
