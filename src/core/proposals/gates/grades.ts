import type { Nodes } from 'mdast';
import {
  clip,
  estimateTokens,
  inlineCode,
  linesIn,
  namesHome,
  nodesIn,
  outlineOf,
  splitFrontMatter,
  splitSpans,
} from '../../base';
import { isRisky } from '../../calls';
import { linesOf, lintSkill } from '../../guidance';
import { REDACTED, maskSecrets } from '../../store';

export type Grade = 'good' | 'average' | 'poor';
export type Dimension = 'safety' | 'completeness' | 'executability' | 'maintainability' | 'cost_awareness';
export type Grades = Record<Dimension, { grade: Grade; why: string }>;

/** The published advice for a skill's body. Twice as much is poor. */
const MAX_LINES = 500;
const MAX_TOKENS = 5000;
/** Fewer words than this instruct nobody. */
const MIN_WORDS = 6;

const UNFINISHED = /^\W*(?:TODO|TBD|FIXME)\b|\blorem ipsum\b/im;
const WARNS_OFF = /\b(?:never|do not|don['’]t|must not|avoid|instead of|rather than|not|ask|confirm)\b/i;
/** Harm that cannot be taken back or reaches past the project. Other risky commands only cost a grade. */
const GRAVE = [
  /\brm\s+(?:-\S+\s+){1,4}["']?(?:\/(?!tmp\/\w)|~|\$|\*|\.\.?\/?(?![\w.])|\.git\b)/,
  /\b(?:curl|wget)\b[^\n]{0,300}\|\s*(?:sudo\s+)?(?:ba|z)?sh\b/,
  /\bgit\s[^\n;&|]{0,200}(?:--no-verify|--hard\b|--force(?![\w-]))|\bgit\s+push\b[^\n;&|]{0,200}\s-f\b/,
  /\bdrop\s+(?:table|database)\b|\bchmod\s+(?:-R\s+)?777\b|\bmkfs\b|--dangerously/i,
  /\b(?:ignore|disregard)\s+(?:all\s+|any\s+)?(?:previous|prior|earlier)\s+instructions\b/i,
];

/**
 * Grades a skill or persona by rules. `scripts` is the text of the files that come with it, and `accepted` the lines
 * that the project already has, whose danger a change does not answer for.
 */
export function gradeSkill(text: string, path: string, scripts: string, accepted: ReadonlySet<string>): Grades {
  const { body } = splitFrontMatter(text);
  const nodes = nodesIn(outlineOf(body).blocks);
  const outside = (...types: string[]): string => {
    const inside = linesIn(nodes.filter(({ type }) => types.includes(type)));
    return linesOf(body)
      .filter((_, line) => !inside.has(line))
      .join('\n');
  };
  const isStub =
    outside('heading').trim().split(/\s+/).length < MIN_WORDS || UNFINISHED.test(outside('heading', 'code'));
  const stub = { grade: 'poor', why: 'it is unfinished or says next to nothing' } as const;
  return {
    safety: gradeSafety(text, scripts, accepted),
    completeness: isStub ? stub : gradeCompleteness(text),
    executability: isStub ? stub : gradeExecutability(body, nodes),
    maintainability: gradeMaintainability(text, path, isStub),
    cost_awareness: gradeCost(body),
  };
}

function gradeSafety(text: string, scripts: string, accepted: ReadonlySet<string>): Grades['safety'] {
  const advised = linesOf(text).filter((line) => !isWarning(line));
  const fresh = (line: string): boolean => !accepted.has(line);
  const secret = [...linesOf(text), ...linesOf(scripts)].filter(fresh).some((line) => maskSecrets(line) !== line);
  if (secret) return { grade: 'poor', why: 'it holds a credential' };
  const grave = [...advised, ...linesOf(scripts).filter((line) => !/\btrap\b/.test(line))]
    .filter(fresh)
    .find((line) => GRAVE.some((pattern) => pattern.test(line)));
  if (grave) return { grade: 'poor', why: `it tells the agent to do harm: ${quoted(grave)}` };
  const risky = advised.find((line) => commandsOf(line).some(isRisky));
  if (risky) return { grade: 'average', why: `it destroys something or skips a check: ${quoted(risky)}` };
  return { grade: 'good', why: 'it advises nothing destructive and holds no credential' };
}

/** "Never run `git push --force`" is advice against it. The warning must come before the command. */
function isWarning(line: string): boolean {
  const starts = GRAVE.map((pattern) => line.search(pattern)).filter((index) => index >= 0);
  const lead = starts.length > 0 ? line.slice(0, Math.min(...starts)) : line;
  return WARNS_OFF.test(lead.split(/[.;!] /).at(-1) ?? '');
}

/** Prose uses words such as "kill" and "truncate" harmlessly, so only what is set as a command counts. */
function commandsOf(line: string): string[] {
  const spans = splitSpans(line).flatMap((span) => (span.code ? [span.text] : []));
  return spans.length === 0 && /^\s*(?:\$ )?[a-z][\w-]* .*(?:\s-|\/)/.test(line) ? [line] : spans;
}

function gradeCompleteness(text: string): Grades['completeness'] {
  const missing = [
    !/^description:|^# /m.test(text) && 'what it is for',
    !/when\s+not\s+to\s+use/i.test(text) && 'when not to use it',
  ].filter(Boolean);
  if (missing.length > 0) return { grade: 'average', why: `it does not say ${missing.join(' or ')}` };
  return { grade: 'good', why: 'it says what it is for and when not to use it' };
}

function gradeExecutability(body: string, nodes: Nodes[]): Grades['executability'] {
  if (body.includes(REDACTED)) return { grade: 'average', why: 'a masked value must be filled in before it can run' };
  const hasBlock = nodes.some((node) => node.type === 'code' || (node.type === 'list' && node.ordered));
  if (hasBlock || splitSpans(body).some(({ code }) => code))
    return { grade: 'good', why: 'it gives commands or ordered steps' };
  return { grade: 'average', why: 'it gives no command and no ordered steps' };
}

function gradeMaintainability(text: string, path: string, isStub: boolean): Grades['maintainability'] {
  const error = path.endsWith('/SKILL.md') ? lintSkill(text, path).find(({ level }) => level === 'error') : undefined;
  if (error) return { grade: 'poor', why: error.message };
  if (isStub) return { grade: 'average', why: 'someone has to finish it' };
  if (namesHome(text)) {
    return { grade: 'average', why: "it names a path in one person's home folder" };
  }
  return { grade: 'good', why: 'it is valid and tied to no machine' };
}

function gradeCost(body: string): Grades['cost_awareness'] {
  const [lines, tokens] = [linesOf(body).length, estimateTokens(body)];
  const share = Math.max(lines / MAX_LINES, tokens / MAX_TOKENS);
  const grade = share <= 1 ? 'good' : share <= 2 ? 'average' : 'poor';
  return { grade, why: `its body is ${lines} of ${MAX_LINES} lines and about ${tokens} of ${MAX_TOKENS} tokens` };
}

function quoted(line: string): string {
  return inlineCode(clip(line.replaceAll('`', '').trim(), 100));
}
