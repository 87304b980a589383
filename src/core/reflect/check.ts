import type { Project } from '../project/project';
import { problemOf, type Finding } from '../store/errors';
import { PATTERNS_CAP, PATTERNS_FILE } from './patterns';
import { RETROSPECTIVES, RETROSPECTIVE_CAP, parseRetrospective } from './retrospectives';
import { countLines } from './sections';
import { lintThemes } from './brain/lint';

/** Audits what reflections keep. */
export function checkReflections(project: Project): Finding[] {
  const { store } = project;
  const check = (name: string, code: string, cap: number, parse?: (text: string) => unknown): Finding[] => {
    const file = store.path(name);
    try {
      const text = store.readText(name) ?? '';
      parse?.(text);
      const message = `it has ${countLines(text)} lines, and must stay under ${cap}`;
      return countLines(text) < cap ? [] : [{ level: 'warning', code: `${code}-length`, file, line: cap, message }];
    } catch (error) {
      return [{ level: 'error', code: `${code}-malformed`, ...problemOf(file, error) }];
    }
  };
  return [
    ...store
      .list(RETROSPECTIVES, '.md')
      .flatMap((name) =>
        check(name, 'retrospective', RETROSPECTIVE_CAP, (text) => parseRetrospective(text, name, store.path(name))),
      ),
    ...check(PATTERNS_FILE, 'patterns', PATTERNS_CAP),
    ...lintThemes(project),
  ];
}
