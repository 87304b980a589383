import { MalformedFile, parseFrontMatter } from '../../base';
import { isSkillFile, nameFromPath } from './library';
import { lintBody, lintForged, lintSecrets } from './lint/body';
import { lintDescription } from './lint/description';
import { brokenFrontMatter, lintOpening, missingFrontMatter } from './lint/front-matter';
import { lintKeys, lintName } from './lint/header';
import { applyEdit, splitLines, type SkillProblem } from './lint/source';

/** While one of these stands, no other rule has been run. */
const HIDES_OTHERS = /^front-matter-(?:missing|invalid)$/;

/** The problems of one skill's text, in line order. Reads no file: the path only gives the skill's folder and kind. */
export function lintSkill(text: string, path: string): SkillProblem[] {
  const problems = withSoundFixes(text, path, findProblems(text, path));
  const isBroken = problems.some(({ code }) => code === 'front-matter-invalid');
  return [...problems, ...(isBroken ? [] : lintSecrets(splitLines(text)))].sort(
    (left, right) => left.line - right.line,
  );
}

function findProblems(text: string, path: string): SkillProblem[] {
  const lines = splitLines(text);
  const folder = nameFromPath(path);
  let parsed;
  try {
    parsed = parseFrontMatter(text, path);
  } catch (error) {
    if (!(error instanceof MalformedFile)) throw error;
    return [brokenFrontMatter(text, error.problem)];
  }
  if (!isSkillFile(path)) return [];
  if (!parsed.data) return [missingFrontMatter(folder)];
  const source = { lines, header: parsed.data, body: parsed.body, bodyLine: parsed.bodyLine, folder };
  return [
    ...lintOpening(lines),
    ...[lintName, lintDescription, lintKeys, lintBody, lintForged].flatMap((rules) => rules(source)),
  ];
}

/**
 * Fixes edit lines, which goes wrong in YAML that is indented or has anchors. So each is tried, and is offered only if it
 * mends its problem and adds no error. Of problems that one edit mends, the first offers it.
 */
function withSoundFixes(text: string, path: string, problems: SkillProblem[]): SkillProblem[] {
  const known = new Set(problems.map(({ code }) => code));
  const offered = new Set<string>();
  return problems.map(({ fix, ...problem }) => {
    const fixed = fix && applyEdit(text, fix);
    if (fixed === undefined || offered.has(fixed)) return problem;
    const isHarm = ({ code, level, message }: SkillProblem): boolean =>
      message === problem.message || (level === 'error' && !known.has(code) && !HIDES_OTHERS.test(problem.code));
    if (findProblems(fixed, path).some(isHarm)) return problem;
    offered.add(fixed);
    return { ...problem, fix };
  });
}
