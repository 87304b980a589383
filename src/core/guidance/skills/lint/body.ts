import { count, estimateTokens, unique } from '../../../base';
import { maskSecrets } from '../../../store';
import { readLevels } from '../levels';
import { addSection, locateSection, linesOfKey, proseLines, setKey, type SkillProblem, type Source } from './source';

/** The published advice for a body, all of which an agent loads with the skill. */
const MAX_BODY_LINES = 500;
const MAX_BODY_TOKENS = 5000;

const MONTH = 'January|February|March|April|May|June|July|August|September|October|November|December';
const DATED = new RegExp(String.raw`\b(?:[Bb]efore|[Aa]fter|[Uu]ntil|[Aa]s of) (?:the )?(?:${MONTH}|20\d\d)\b`);
const SUGGESTION = /\b(?:you (?:might|could|may) (?:want|wish|like|consider)|it might be (?:good|worth)|perhaps)\b/i;
const NESTED_LINK = /\]\(((?:\.\/)?references?\/[^)\s/]+\/[^)\s]+\.md)/;

export const RETURN_PROTOCOL = [
  '## Return Protocol',
  '',
  'End with the tool call of the last step, not with a summary, so that the parent skill carries on.',
];

export function lintBody({ lines, body, bodyLine }: Source): SkillProblem[] {
  const problems: SkillProblem[] = [];
  const add = (level: SkillProblem['level'], code: string, message: string, line: number): void => {
    problems.push({ code, level, message, line: Math.min(line, lines.length) });
  };
  const length = body.trimEnd().split('\n').length;
  const tokens = estimateTokens(body);
  if (body.trim() === '') add('warning', 'body-empty', 'The skill has no instructions.', bodyLine);
  if (length > MAX_BODY_LINES) {
    const message = `The body has ${count(length, 'line')}. Keep it to ${MAX_BODY_LINES}, and move the rest to reference files.`;
    add('warning', 'body-too-long', message, bodyLine + MAX_BODY_LINES);
  } else if (tokens > MAX_BODY_TOKENS) {
    add('hint', 'body-too-large', `The body costs about ${count(tokens, 'token')} a use. Aim for 5,000.`, bodyLine);
  }
  const levels = readLevels(lines);
  const history = new Set(levels.map(({ line }) => line));
  // Most skills have nothing to remark on, and are spared the parsing.
  const isSuspect = [DATED, SUGGESTION, NESTED_LINK].some((pattern) => pattern.test(body));
  for (const { line, text } of isSuspect ? proseLines(lines, bodyLine) : []) {
    if (history.has(line)) continue;
    const [dated, suggestion, nested] = [DATED.exec(text), SUGGESTION.exec(text), NESTED_LINK.exec(text)];
    if (dated) add('hint', 'time-sensitive', `"${dated[0]}" will go out of date.`, line);
    if (suggestion) add('hint', 'not-imperative', `"${suggestion[0]}" suggests. Say what to do.`, line);
    if (nested) add('hint', 'reference-nested', `Keep reference files one level deep: ${nested[1]}`, line);
  }
  levels.forEach(({ level, line }, index) => {
    if (level > (levels[index - 1]?.level ?? -1)) return;
    add('warning', 'level-order', 'The level history only grows: each entry needs a higher level than the last.', line);
  });
  return problems;
}

/** What only a skill tagged `forged: true` has to satisfy. */
export function lintForged(source: Source): SkillProblem[] {
  const { header, body, lines } = source;
  if (header.forged !== true) return [];
  const problems: SkillProblem[] = [];
  const add = (code: string, message: string, fix?: SkillProblem['fix']): void => {
    problems.push({ code, level: 'warning', message, line: linesOfKey(source, 'forged').line, fix });
  };
  for (const key of ['forged_by', 'forged_date']) {
    if (!header[key]) add('forged-tag-missing', `A forged skill needs "${key}".`);
  }
  if (!/when\s+not\s+to\s+use/i.test(body)) {
    const section = ['## When NOT to use', '', '- The user asks about the procedure, rather than for it.'];
    const fix = { title: 'Add "When NOT to use"', ...addSection(lines, section, /level history|return protocol/i) };
    add('when-not-missing', 'A forged skill needs a "When NOT to use" section.', fix);
  }
  if (header['user-invocable'] === false && !locateSection(lines, /^##+ Return Protocol/i)) {
    const fix = { title: 'Add "Return Protocol"', ...addSection(lines, RETURN_PROTOCOL, /^$/) };
    add('return-protocol-missing', 'A sub-skill needs a "Return Protocol" section.', fix);
  }
  const mentions = {
    companion_scripts: /\bscripts\/[\w.-]+\.(?:sh|py|[cm]?js)\b/g,
    conventions: /\b(?:references\/conventions|conventions\/[\w-]+)\.md\b/g,
  };
  for (const [key, pattern] of Object.entries(mentions)) {
    const listed = [header[key] ?? []].flat().map(String);
    // Commands are left out, since the project's own scripts are not the skill's companions.
    const links = [...body.matchAll(/\]\(([^)\s]+)\)/g)].map((link) => link[1]).join(' ');
    const unlisted = unique(links.match(pattern) ?? []).filter(
      (path) => !listed.some((each) => path.includes(each) || each.endsWith(path)),
    );
    if (unlisted.length === 0) continue;
    const fix = { title: `Add to ${key}`, ...setKey(source, key, [...listed, ...unlisted]) };
    add('file-unlisted', `"${key}" does not list ${unlisted.join(', ')}.`, fix);
  }
  if ([header.companion_scripts ?? []].flat().length > 0 && !/MUST use/.test(body)) {
    add('scripts-optional', 'Say that the agent "MUST use" the companion scripts, never the raw commands.');
  }
  return problems;
}

export function lintSecrets(lines: string[]): SkillProblem[] {
  const message = 'This looks like a credential. Read it from the environment instead.';
  return lines.flatMap((text, index): SkillProblem[] =>
    maskSecrets(text) === text || /your|example|xxx|\.\.\./i.test(text)
      ? []
      : [{ code: 'credential', level: 'warning', message, line: index + 1 }],
  );
}
