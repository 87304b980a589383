import { MalformedFile, parseFrontMatter } from '../../base';
import { headerOf, isSkillFile, nameFromPath } from './library';
import { lintBody, lintForged, lintSecrets } from './lint/body';
import { lintDescription } from './lint/description';
import { lintKeys, lintName, validName } from './lint/header';
import { applyEdit, splitLines, type SkillProblem } from './lint/source';

/** The problems of one skill's text, in line order. Reads no file: the path only gives the skill's folder and kind. */
export function lintSkill(text: string, path: string): SkillProblem[] {
  const lines = splitLines(text);
  const folder = nameFromPath(path);
  let parsed;
  try {
    parsed = parseFrontMatter(text, path);
  } catch (error) {
    if (!(error instanceof MalformedFile)) throw error;
    const { line = 1, message } = error.problem;
    const sentence = `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
    return [{ code: 'front-matter-invalid', level: 'error', message: sentence, line, fix: quoteValue(text, line) }];
  }
  if (!isSkillFile(path)) return lintSecrets(lines);
  if (!parsed.data) {
    const insert = ['---', `name: ${validName(folder)}`, 'description: ""', '---', ''];
    const fix = { title: 'Add front matter', line: 1, remove: 0, insert };
    const message = 'There is no front matter, so agents see no name or description.';
    return [{ code: 'front-matter-missing', level: 'error', message, line: 1, fix }, ...lintSecrets(lines)];
  }
  const source = { lines, header: parsed.data, body: parsed.body, bodyLine: parsed.bodyLine, folder };
  return [
    ...lintOpening(lines),
    ...[lintName, lintDescription, lintKeys, lintBody, lintForged].flatMap((rules) => rules(source)),
    ...lintSecrets(lines),
  ].sort((left, right) => left.line - right.line);
}

function lintOpening(lines: string[]): SkillProblem[] {
  const remove = lines.findIndex((line) => line.trim() !== '');
  if (remove === 0) return [];
  const fix = { title: 'Remove the blank lines', line: 1, remove, insert: [] };
  const message = 'Agents look for front matter on the first line, and blank lines come before it.';
  return [{ code: 'front-matter-late', level: 'warning', message, line: 1, fix }];
}

/** The usual cause of broken front matter is a colon or bracket in a value without quotes. */
function quoteValue(text: string, line: number): SkillProblem['fix'] {
  const [, key, value] = /^([\w-]+):\s+([^"'\s].*)$/.exec(splitLines(text)[line - 1] ?? '') ?? [];
  if (!key || !value) return undefined;
  const fix = { title: `Quote the ${key}`, line, remove: 1, insert: [`${key}: ${JSON.stringify(value.trim())}`] };
  return key in headerOf(applyEdit(text, fix)) ? fix : undefined;
}
