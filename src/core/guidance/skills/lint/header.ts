import { slug } from '../../../base';
import { linesOfKey, setKey, type SkillProblem, type Source } from './source';

/** The limits of the Agent Skills format, in characters. */
const MAX_NAME = 64;
const MAX_COMPATIBILITY = 500;
const RESERVED = /anthropic|claude/g;
const MODES = ['reader', 'assistant', 'autonomous'];

/** The keys of the Agent Skills format, those that agents add to it, and those of forged skills. */
export const KNOWN_KEYS = new Set(
  `name description license compatibility metadata allowed-tools
  user-invocable disable-model-invocation argument-hint arguments when_to_use model effort context agent hooks paths shell
  forged forged_by forged_date forged_from triggers parameters tools_used companion_scripts conventions minimum_mode
  compose_with`.split(/\s+/),
);

/** The nearest name that every agent accepts. Empty when the text has no ASCII letter or digit to keep. */
export function validName(text: string): string {
  return slug(slug(text, Infinity).replace(RESERVED, 'agent'), MAX_NAME);
}

/** The name that a skill in this folder must have. Empty when none will do until the folder is renamed. */
export function nameFor(folder: string, current = ''): string {
  return folder === '.' ? validName(current) : isLegal(folder) ? folder : '';
}

export function lintName(source: Source): SkillProblem[] {
  const { header, folder } = source;
  const name = typeof header.name === 'number' ? String(header.name) : header.name;
  const current = typeof name === 'string' ? name : '';
  const better = nameFor(folder, current);
  const example = validName(current) || validName(folder);
  const advice =
    better || folder === '.'
      ? ''
      : ` Rename the folder first${example && `, such as to "${example}"`}, since its name is no valid one.`;
  const at = {
    line: linesOfKey(source, 'name').line,
    fix: better && better !== name ? { title: `Name it ${better}`, ...setKey(source, 'name', better) } : undefined,
  };
  const error = (code: string, message: string): SkillProblem[] => [
    { code, level: 'error', message: message + advice, ...at },
  ];
  if (typeof name !== 'string' || name.trim() === '') return error('name-missing', 'The skill has no name.');
  return [
    ...(name.length > MAX_NAME
      ? error('name-too-long', `The name has ${name.length} characters; the limit is ${MAX_NAME}.`)
      : []),
    ...(isLegal(name.slice(0, MAX_NAME).replace(/(?<=.{63})-$/, ''))
      ? []
      : error('name-invalid', 'A name is lower-case letters and digits, joined by single hyphens.')),
    ...(name.normalize() === folder.normalize() || folder === '.'
      ? []
      : error('name-folder-mismatch', `The name differs from its folder, "${folder}", so some agents skip the skill.`)),
    ...(name.toLowerCase().match(RESERVED) ?? []).slice(0, 1).map((word): SkillProblem => ({
      code: 'name-reserved',
      level: 'warning',
      message: `"${word}" is reserved, and may not be part of a name.`,
      line: at.line,
    })),
  ];
}

export function lintKeys(source: Source): SkillProblem[] {
  return Object.entries(source.header).flatMap(([key, value]) => {
    const found = lintKey(source, key, value);
    return found ? [{ ...found, line: linesOfKey(source, key).line }] : [];
  });
}

function lintKey(source: Source, key: string, value: unknown): Omit<SkillProblem, 'line'> | undefined {
  const hyphenated = key.replaceAll('_', '-');
  if (!KNOWN_KEYS.has(key) && KNOWN_KEYS.has(hyphenated) && !(hyphenated in source.header)) {
    const { line, remove } = linesOfKey(source, key);
    const insert = [(source.lines[line - 1] ?? '').replace(key, hyphenated)];
    const fix = remove > 0 ? { title: `Rename to ${hyphenated}`, line, remove: 1, insert } : undefined;
    return { code: 'key-misspelt', level: 'warning', message: `Agents ignore "${key}". Write "${hyphenated}".`, fix };
  }
  if (!KNOWN_KEYS.has(key)) {
    const message = `"${key}" is not a key of the Agent Skills format. Strict validators want it under "metadata".`;
    return { code: 'key-unknown', level: 'hint', message };
  }
  if (key === 'compatibility' && (typeof value !== 'string' || value === '' || value.length > MAX_COMPATIBILITY)) {
    const message = `"compatibility" must be text of 1 to ${MAX_COMPATIBILITY} characters.`;
    return { code: 'compatibility-invalid', level: 'error', message };
  }
  if (key === 'metadata' && !isTextMap(value)) {
    return { code: 'metadata-invalid', level: 'warning', message: '"metadata" must map keys to text.' };
  }
  if (key === 'allowed-tools' && typeof value !== 'string') {
    const fix = Array.isArray(value) ? { title: 'Join the tools', ...setKey(source, key, value.join(' ')) } : undefined;
    const message = '"allowed-tools" is one line of names with spaces between them.';
    return { code: 'allowed-tools-invalid', level: 'warning', message, fix };
  }
  if (key === 'minimum_mode' && !MODES.includes(String(value))) {
    return { code: 'mode-invalid', level: 'warning', message: `"minimum_mode" is one of ${MODES.join(', ')}.` };
  }
  return undefined;
}

function isLegal(name: string): boolean {
  return name.length <= MAX_NAME && /^[\p{Ll}\p{Lo}\p{M}\p{N}]+(?:-[\p{Ll}\p{Lo}\p{M}\p{N}]+)*$/u.test(name);
}

function isTextMap(value: unknown): boolean {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  return Object.values(value).every((each) => typeof each === 'string');
}
