// Which file a new rule belongs in, and where in it.
import { posix } from 'node:path';
import { unique } from '../../base';
import { codeIn, cutLineOf, homeFor, mayUseCodex, type Home, type InstructionFiles } from '../../guidance';
import type { Lesson } from '../../learn';
import type { Inputs } from '../inputs';
import type { RuleChange } from '../proposal';
import { sectionFor } from './heading';

export const LOCAL_FILE = 'CLAUDE.local.md';

const MANIFESTS = [
  'package.json',
  'Cargo.toml',
  'go.mod',
  'pyproject.toml',
  'composer.json',
  'Gemfile',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
  'Package.swift',
  'CLAUDE.md',
  'AGENTS.md',
];

/** A rule with such words is needed outside the package that it names. */
const BEYOND = /\b(?:other|outside|every\w*|any\w*|all|whatever|always|root|import|before)\b/i;

export function placeRule(
  inputs: Inputs,
  text: string,
  lesson: Lesson | undefined,
): { path: string; rule: RuleChange } {
  const { instructions: files } = inputs;
  const { path, opening } = homeOf(inputs, text, lesson);
  const file = files.text(path) ?? '';
  const within = mayUseCodex(files) && files.loads('codex', path) ? files.settings.codexBytes : undefined;
  const lastRead = within === undefined ? undefined : cutLineOf(file, within - Buffer.byteLength(text) * 2);
  const { under, text: styled } = sectionFor(file, text, lesson, lastRead);
  const place = { under, within: lastRead === undefined ? undefined : within, opening };
  return { path, rule: { text: styled, ...Object.fromEntries(Object.entries(place).filter(([, value]) => value)) } };
}

/** Whether a rule could hold the lesson. Only Claude Code has a file that adds one person's instructions to the team's. Codex's override replaces them. */
export function hasHome({ scope, agents }: Lesson, files: InstructionFiles): boolean {
  return (
    scope === 'repository' ||
    (scope === 'machine' && agents.includes('claude-code') && files.loads('claude-code', LOCAL_FILE))
  );
}

function homeOf({ instructions: files, guidance }: Inputs, text: string, lesson: Lesson | undefined): Home {
  const path = files.ruleFile();
  if (lesson?.scope === 'machine' && hasHome(lesson, files)) {
    // Claude Code stops reading AGENTS.md by itself once it finds a file of its own.
    const hides =
      (path === 'AGENTS.md' || files.has('AGENTS.md')) && !files.has('CLAUDE.md') && !files.has('.claude/CLAUDE.md');
    return { path: LOCAL_FILE, opening: hides ? '@AGENTS.md' : undefined };
  }
  const folder = files.has(path) ? packageOf(files, text, lesson) : undefined;
  const home = folder === undefined ? undefined : homeFor([folder], path, files, guidance);
  // One line is no reason to bring in a kind of file that the team does not use, or one that Codex would not read.
  const isUsual =
    (path.endsWith('CLAUDE.md') || files.has('.claude/rules')) && !files.readersOf(path).includes('codex');
  return home && (isUsual || files.has(home.path)) ? home : { path };
}

/** The one package in which everything lies that the rule names and that its mistake was made in. */
function packageOf(files: InstructionFiles, text: string, lesson: Lesson | undefined): string | undefined {
  if (BEYOND.test(text.replace(/`[^`]*`|;.*/g, '')) || /^(?:directory|shell):/.test(lesson?.trigger?.causes[0] ?? ''))
    return undefined;
  const named = codeIn(text)
    .flatMap((code) => code.split(' '))
    .filter((word) => /^(?:\.\/)?\w[\w.@-]*\/[\w./@-]*$/.test(word))
    .map((word) => posix.normalize(word.replace(/\/\.\.\.$/, '')))
    .filter((path) => files.has(path.replace(/\/.*/, '')));
  const attempts = lesson?.trigger?.attempts ?? [];
  const ranIn = attempts.map(({ has }) => has.find((mark) => mark.startsWith('in:'))?.slice('in:'.length));
  const paths = [...named, ...(ranIn.every(Boolean) ? (ranIn as string[]) : [])];
  if (paths.length === 0) return undefined;
  const packageAt = (path: string): string =>
    path === '.' || /^(?:\.\.|\/|~)/.test(path)
      ? '.'
      : MANIFESTS.some((name) => files.has(posix.join(path, name)))
        ? path
        : packageAt(posix.dirname(path));
  const [folder, ...others] = unique(
    [...paths, ...(lesson?.paths ?? [])].map((path) => packageAt(path.replace(/\/$/, ''))),
  );
  return others.length === 0 && folder !== '.' ? folder : undefined;
}
