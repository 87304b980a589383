import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { agentName, listFolder, outlineOf, splitSpans, sum, tally, unique } from '../../base';
import { holdsWord } from '../../calls';
import { Agent } from '../../observe';
import { locateTarget, tryReadTarget } from '../files/targets';
import { linesOf } from '../files/text';
import type { Worktree } from '../files/worktree';
import { CLAUDE_FILES, LOADING } from './loaded';
import { readAgentSettings, type AgentSettings } from './settings';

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

/** Who may work in a project that has no conversations. The other two make do with these agents' files, and sway no choice. */
const ASSUMED = Agent.options.filter((agent) => agent !== 'opencode' && agent !== 'pi');
/** A file that says no more than this, and names another, is only a pointer to that. */
const LONGEST_POINTER = 400;
const GENERATED = /^.{0,40}\b(?:(?:auto-?)?generated (?:by|from|file)|do not edit (?:this file|directly|manually))\b/im;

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
    readonly settings: AgentSettings = readAgentSettings(tree),
  ) {
    this.inUse = tally(agents);
  }

  get agents(): Agent[] {
    return this.inUse.length > 0 ? this.inUse.map(([agent]) => agent) : ASSUMED;
  }

  /** The file that reaches the most conversations. With none that an agent loads, the one to create. */
  ruleFile(): string {
    const weights = this.inUse.length > 0 ? this.inUse : ASSUMED.map((agent) => [agent, 1] as const);
    const reach = (path: string): number =>
      sum(weights.map(([agent, weight]) => (this.loads(agent, path) ? weight : 0)));
    const loaded = RULE_FILES.filter((path) => this.text(path) !== null && reach(path) > 0);
    // The team's file is still theirs when only a Mac would load it. The audit says to rename it.
    const misspelt = this.misspelt();
    if (misspelt && !loaded.some((path) => reach(path) >= reach(misspelt.proper))) return misspelt.path;
    const candidates = loaded.length > 0 ? loaded : ['AGENTS.md', 'GEMINI.md', 'CLAUDE.md'];
    return this.masterOf(candidates.reduce((best, path) => (reach(path) > reach(best) ? path : best)));
  }

  /** The agents in use that load a file at the start. */
  readersOf(path: string): Agent[] {
    return this.agents.filter((agent) => this.loads(agent, path));
  }

  /** The existing files that an agent reads at the start of every conversation, with links followed. */
  loadedBy(agent: Agent): string[] {
    return this.wouldLoad(agent).filter((path) => this.text(path) !== null);
  }

  loads(agent: Agent, path: string): boolean {
    return this.wouldLoad(agent).includes(this.real(path) ?? '');
  }

  /** What a reviewer should know about who would read a line in this file. Who would miss it matters only for a new rule. */
  remarksOn(path: string, isNewRule = true): string[] {
    if (GENERATED.test(this.text(path)?.slice(0, LONGEST_POINTER) ?? ''))
      return [`\`${path}\` says that it is generated. Make the change in its source too, or it will be lost.`];
    const misspelt = this.misspelt();
    if (path === misspelt?.path)
      return [`Where letter case counts, agents load this only once it is named \`${misspelt.proper}\`.`];
    if (!isNewRule || !RULE_FILES.includes(path)) return [];
    return this.inUse.flatMap(([agent]) => {
      const [{ imports }, own] = [LOADING[agent], this.namesFor(agent)];
      if (this.loads(agent, path)) {
        if (agent !== 'claude-code' || !own.includes('AGENTS.md')) return [];
        return ['Claude Code reads `AGENTS.md` from version 2.1.277. Older ones need `@AGENTS.md` in a `CLAUDE.md`.'];
      }
      const read = own.find((each) => this.has(each)) ?? own[0] ?? '';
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
    const { imports } = LOADING[agent];
    const paths = new Set(this.namesFor(agent).flatMap((path) => this.real(path) ?? []));
    // A set's loop also visits what is added during it, which follows imports of imports.
    for (const path of imports ? paths : []) {
      const pages = importsOf(path, this.text(path)).filter((imported) => imported.endsWith('.md'));
      for (const imported of pages) paths.add(this.real(imported) ?? path);
    }
    this.loaded.set(agent, [...paths]);
    return [...paths];
  }

  private misspelt(): { path: string; proper: string } | undefined {
    const [found] = ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'].flatMap((proper) => {
      const folder = posix.dirname(proper);
      const entries = this.has(proper)
        ? []
        : (this.tree.tolerate(() => listFolder(join(this.tree.root, folder))) ?? []);
      const path = entries
        .map(({ name }) => posix.join(folder, name))
        .find((each) => each.toLowerCase() === proper.toLowerCase());
      return path ? { path, proper } : [];
    });
    return found;
  }

  private namesFor(agent: Agent): string[] {
    const names =
      (agent === 'gemini' && this.settings.geminiFiles?.names) || LOADING[agent].files((path) => this.has(path));
    return names.filter((path) => agent !== 'claude-code' || !this.settings.excludedIn(path));
  }

  /** The file that holds the instructions, when this one does no more than import it or point to it. */
  private masterOf(path: string, seen: string[] = []): string {
    const said = linesOf(this.text(path)).filter((line) => !/^\s*(?:#|<!--.*-->\s*$|$)/.test(line));
    if (
      said.length === 0 ||
      said.join('').length > LONGEST_POINTER ||
      said.some((line) => /^\s*(?:[-*+] [^@[]|```|\d+\.)/.test(line))
    )
      return path;
    const named = RULE_FILES.filter((other) => other !== path && said.some((line) => holdsWord(line, other)));
    const [master, ...others] = unique([...importsOf(path, this.text(path)), ...named]);
    const isMaster =
      master?.endsWith('.md') && !/readme/i.test(master) && others.length === 0 && this.text(master) !== null;
    return master && isMaster && !seen.includes(master) ? this.masterOf(master, [...seen, path]) : path;
  }

  has(path: string): boolean {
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
