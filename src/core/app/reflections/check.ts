import type { z } from 'zod';
import {
  countLines,
  parseHeaded,
  parseJson,
  parseJsonLines,
  problemOf,
  type CheckProblem,
  type Problem,
} from '../../base';
import {
  ARCHIVES,
  ArchiveHeader,
  FAILED,
  JOURNALS,
  PATTERNS_CAP,
  PATTERNS_FILE,
  RETROSPECTIVES,
  RETROSPECTIVE_CAP,
  SUCCEEDED,
  TRAJECTORY_CONFIG,
  blamingPatterns,
  journalsIn,
  logName,
  loggedEpisodes,
  parseFixJournal,
  parseRetrospective,
} from '../../formats';
import { CycleEvent, Trajectory, TrajectoryConfig, redactStrictly } from '../../reflect';
import { OwnedFiles, REMAINDER_NOTE, type Project } from '../../store';
import { readDraft } from './sessions';
import { themeProblems } from './themes';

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
      return [malformed(code, problemOf(file, error))];
    }
  };
  const checkLog = (name: string, code: string, schema: z.ZodType): CheckProblem[] =>
    check(name, code, (text, file) =>
      parseJsonLines(text, schema, file).problems.map((problem) => malformed(code, problem)),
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
    ...check(TRAJECTORY_CONFIG, 'trajectory-config', (text, file) => {
      const patterns = parseJson(text, TrajectoryConfig, file).additional_redact_patterns;
      return void blamingPatterns(store, () => redactStrictly([''], patterns, project));
    }),
    ...[SUCCEEDED, FAILED].flatMap((name) => checkLog(name, 'trajectory', Trajectory)),
    ...journalsIn(store, JOURNALS).flatMap((name) =>
      check(name, 'fix-journal', (text, file) => void parseFixJournal(text, file)),
    ),
    ...store
      .list(ARCHIVES, '.md')
      .flatMap((name) =>
        check(name, 'archive', (text, file) => void (text.startsWith('---') && parseHeaded(text, ArchiveHeader, file))),
      ),
    ...loggedEpisodes(store).flatMap(checkEpisode),
    ...themeProblems({ project }),
  ];
}

function overCap(text: string, file: string, code: string, cap: number): CheckProblem[] {
  const message = `it has ${countLines(text)} lines, and must stay under ${cap}`;
  return countLines(text) < cap ? [] : [{ level: 'warning', code: `${code}-length`, file, line: cap, message }];
}

function malformed(code: string, problem: Problem): CheckProblem {
  return { level: 'error', code: `${code}-malformed`, ...problem };
}
