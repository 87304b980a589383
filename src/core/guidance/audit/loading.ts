// Guidance that the agent for which it was written never sees.
import { posix } from 'node:path';
import { count, inlineCode, lineAt, splitFrontMatter, sum } from '../../base';
import { listOf } from '../../calls';
import { linesOf } from '../files/text';
import type { InstructionFiles } from '../instructions/files';
import { readByCodex } from '../instructions/loaded';
import type { Survey, Surveyed } from '../instructions/survey';
import { findingAt, spotAt, type AuditFinding } from './finding';

const NAMES = ['AGENTS.md', 'AGENTS.override.md', 'CLAUDE.md', 'CLAUDE.local.md', 'GEMINI.md', 'SKILL.md'];

export function findUnloaded(survey: Survey, instructions: InstructionFiles): AuditFinding[] {
  const whole = survey.files.flatMap((file) => {
    const reason = whyUnloaded(file, survey, instructions);
    return reason ? findingAt(spotAt(file, 0), 'not_loaded', reason) : [];
  });
  return [...whole, ...survey.files.flatMap((file) => pastTheCut(file, survey, instructions) ?? [])];
}

/** The zero-based line in which Codex stops reading a text, with `room` bytes left for it. */
export function cutLineOf(text: string, room: number): number | undefined {
  const whole = text.trimEnd();
  if (Buffer.byteLength(whole) <= room) return undefined;
  const kept = readByCodex(whole, room);
  return lineAt(kept, kept.length) - 1;
}

/** Before the first scan, any agent may be in use. */
export function mayUseCodex(instructions: InstructionFiles): boolean {
  return instructions.agents.includes('codex') || instructions.has('.codex');
}

function whyUnloaded(
  { path, text, importer }: Surveyed,
  { listing }: Survey,
  instructions: InstructionFiles,
): string | undefined {
  const [folder, name] = [posix.dirname(path), posix.basename(path)];
  const hasBeside = (other: string): boolean => listing.named(other).includes(posix.join(folder, other));
  const { geminiFiles, excludedIn } = instructions.settings;
  const excluding = /^CLAUDE\.|^\.claude\/rules\//.test(name.startsWith('CLAUDE') ? name : path) && excludedIn(path);
  if (excluding)
    return `Claude Code does not load this file: \`claudeMdExcludes\` in ${inlineCode(excluding)} leaves it out.`;
  if (importer || text.trim() === '') return undefined;

  const proper = NAMES.find((each) => each !== name && each.toLowerCase() === name.toLowerCase());
  if (proper && !hasBeside(proper))
    return `Agents look for ${inlineCode(proper)}, and miss this file where letter case counts, as on Linux. Rename it with ${inlineCode(`git mv ${path} ${posix.join(folder, proper)}`)}.`;
  if (name === 'GEMINI.md' && geminiFiles && !geminiFiles.names.includes(name))
    return `Gemini does not load this file: ${inlineCode(geminiFiles.source)} has it read ${listOf(geminiFiles.names.map(inlineCode), 'and')}.`;
  if (name === 'AGENTS.md' && mayUseCodex(instructions) && instructions.has(posix.join(folder, 'AGENTS.override.md')))
    return 'Codex reads `AGENTS.override.md` instead of this file, and not beside it.';
  if (/^\.cursor\/rules\/.*\.md$/.test(path) && name !== 'RULE.md' && !/^readme/i.test(name))
    return 'Cursor loads only `.mdc` files from `.cursor/rules`. Rename this one, and give it `globs`, a `description` or `alwaysApply`.';
  const isUnscoped =
    path.endsWith('.instructions.md') && !/^["']?(?:applyTo|description)["']? *:/m.test(splitFrontMatter(text).header);
  return isUnscoped ? 'Copilot applies this file by itself only when its front matter has `applyTo`.' : undefined;
}

/** Codex joins one file from each folder, from the root down to where it is started. */
function pastTheCut(file: Surveyed, { listing }: Survey, instructions: InstructionFiles): AuditFinding | undefined {
  const readIn = (folder: string): string =>
    posix.join(folder, instructions.has(posix.join(folder, 'AGENTS.override.md')) ? 'AGENTS.override.md' : 'AGENTS.md');
  const folder = posix.dirname(file.path);
  if (
    !mayUseCodex(instructions) ||
    !listing.named('AGENTS.md').length ||
    instructions.text(readIn(folder)) !== file.text
  )
    return undefined;
  const above =
    folder === '.' ? [] : folder.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/') || '.');
  const { codexBytes } = instructions.settings;
  const room = codexBytes - sum(above.map((each) => Buffer.byteLength(instructions.text(readIn(each)) ?? '')));
  const line = cutLineOf(file.text, Math.max(0, room));
  if (line === undefined) return undefined;
  const lost = count(linesOf(file.text).length - line, 'line');
  const shared = above.length > 0 ? ', counting the files of the folders above' : '';
  const message = `Codex stops reading here, after ${count(codexBytes, 'byte')}${shared}, and never sees the last ${lost}. Shorten the file, or raise \`project_doc_max_bytes\`.`;
  return findingAt(spotAt(file, line), 'not_loaded', message);
}
