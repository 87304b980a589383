import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { agentName, outlineOf, splitSpans, sum, tally, unique } from '../../base';
import { Agent } from '../../observe';
import { locateTarget, tryReadTarget } from '../files/targets';
import { linesOf } from '../files/text';
import type { Worktree } from '../files/worktree';
import { CLAUDE_FILES, LOADING } from './loaded';

/** Where a rule may go. The file that most agents read comes first, and wins a tie. */
const RULE_FILES = [
  'AGENTS.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'AGENTS.override.md',
  '.github/copilot-instructions.md',
  'GEMINI.md',
  '.cursorrules',
];

/** The instruction files at a project's root, and which of its agents load them. Read once and then kept. */
export class InstructionFiles {
  /** The agents that have worked here, with their numbers of conversations. Empty before the first scan. */
  private readonly inUse: [Agent, number][];
  private readonly texts = new Map<string, string | null>();
  private readonly reals = new Map<string, string | undefined>();
  private readonly loaded = new Map<Agent, string[]>();

  /** `agents` has the agent of each conversation. */
  constructor(
    private readonly tree: Worktree,
    agents: readonly Agent[],
  ) {
    this.inUse = tally(agents);
  }

  get agents(): Agent[] {
    return this.inUse.length > 0 ? this.inUse.map(([agent]) => agent) : Agent.options;
  }

  /** The file that reaches the most conversations. With none that an agent loads, the one to create. */
  ruleFile(): string {
    const weights = this.inUse.length > 0 ? this.inUse : Agent.options.map((agent) => [agent, 1] as const);
    const reach = (path: string): number =>
      sum(weights.map(([agent, weight]) => (this.loads(agent, path) ? weight : 0)));
    const loaded = RULE_FILES.filter((path) => this.text(path) !== null && reach(path) > 0);
    const candidates = loaded.length > 0 ? loaded : ['AGENTS.md', 'GEMINI.md', 'CLAUDE.md'];
    return candidates.reduce((best, path) => (reach(path) > reach(best) ? path : best));
  }

  /** The existing files that an agent reads at the start of every conversation, with links followed. */
  loadedBy(agent: Agent): string[] {
    return this.wouldLoad(agent).filter((path) => this.text(path) !== null);
  }

  loads(agent: Agent, path: string): boolean {
    return this.wouldLoad(agent).includes(this.real(path) ?? '');
  }

  /** What a reviewer should know about who would read a line in this file. */
  remarksOn(path: string): string[] {
    if (!RULE_FILES.includes(path)) return [];
    return this.inUse.flatMap(([agent]) => {
      const { imports, files } = LOADING[agent];
      const own = files((each) => this.has(each));
      if (this.loads(agent, path)) {
        if (agent !== 'claude-code' || !own.includes('AGENTS.md')) return [];
        return ['Claude Code reads `AGENTS.md` from version 2.1.277. Older ones need `@AGENTS.md` in a `CLAUDE.md`.'];
      }
      const read = own.find((each) => this.has(each)) ?? own[0];
      const remedy = imports ? `Add the line \`@${path}\` to \`${read}\`.` : `It reads \`${read}\`.`;
      return [`${agentName(agent)} works in this project and would not load \`${path}\`. ${remedy}`];
    });
  }

  text(path: string): string | null {
    if (!this.texts.has(path)) this.texts.set(path, this.real(path) ? tryReadTarget(this.tree, path) : null);
    return this.texts.get(path) ?? null;
  }

  private wouldLoad(agent: Agent): string[] {
    const known = this.loaded.get(agent);
    if (known) return known;
    const { files, imports } = LOADING[agent];
    const paths = new Set(files((path) => this.has(path)).flatMap((path) => this.real(path) ?? []));
    // A set's loop also visits what is added during it, which follows imports of imports.
    for (const path of imports ? paths : []) {
      const pages = importsOf(path, this.text(path)).filter((imported) => imported.endsWith('.md'));
      for (const imported of pages) paths.add(this.real(imported) ?? path);
    }
    this.loaded.set(agent, [...paths]);
    return [...paths];
  }

  private has(path: string): boolean {
    return existsSync(join(this.tree.root, path));
  }

  /** Undefined for a link that leaves the project, which is a usual way to share one file and no fault. */
  private real(path: string): string | undefined {
    try {
      if (!this.reals.has(path)) this.reals.set(path, locateTarget(this.tree.root, path));
    } catch {
      this.reals.set(path, undefined);
    }
    return this.reals.get(path);
  }
}

/** Claude Code reads `AGENTS.md` only while there is no `CLAUDE.md`, so a new one must import it. */
export function hidesAgentsFile(
  change: { path: string; before: string | null; after: string | null },
  exists: (path: string) => boolean,
): boolean {
  const isFirst = change.before === null && change.after !== null && !CLAUDE_FILES.some(exists);
  if (!isFirst || !CLAUDE_FILES.includes(change.path) || !exists('AGENTS.md')) return false;
  return !importsOf(change.path, change.after).includes('AGENTS.md');
}

/** The files that a text loads with `@`, from the project's root. Agents take none from code or a comment. */
export function importsOf(path: string, text: string | null): string[] {
  if (!text || !/(?:^|\s)@[\w.]/.test(text)) return [];
  const { quotedLines } = outlineOf(text);
  const prose = linesOf(text)
    .flatMap((line, index) => (quotedLines.has(index) ? [] : splitSpans(line)))
    .flatMap((span) => (span.code ? [] : span.text));
  const names = prose.join(' ').match(/(?<=(?:^|\s)@)[\w.][\w./-]*\w/g) ?? [];
  return unique(names.map((name) => posix.join(posix.dirname(path), name)));
}
