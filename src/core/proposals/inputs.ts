import type {
  AssessedGap,
  AuditFinding,
  Faults,
  Note,
  Survey,
  ConversationUse,
  FileState,
  Gap,
  Guidance,
  InstructionFiles,
  ReportedFriction,
  Skill,
  SkillSeen,
  UsageOf,
  Worktree,
} from '../guidance';
import type { Friction, Lesson } from '../learn';
import type { ConversationSummary, Episode, Sprint } from '../observe';
import type { Effect, Proposal, SavedFile } from './proposal';
import type { ScriptTest } from './skills/script-test';
import type { Fact } from './sources/project-facts';

/**
 * All that sources, gates and plans may know. `app/` reads each member when it is first used and then keeps it, so
 * name a large one only where it is needed, and never spread the whole.
 */
export interface Inputs {
  /** An ISO timestamp. */
  now: string;
  tree: Worktree;
  instructions: InstructionFiles;
  guidance: Guidance[];
  /** All that agents are given, at any depth, with the checkout's files. */
  survey: Promise<Survey>;
  faults: Promise<Faults>;
  /** The lines that give a lesson's cure, and that agents break all the same. */
  ignored: Promise<AuditFinding[]>;
  /** The tokens that agents may be given at the start. */
  budget: number;
  notes: Note[];
  /** The project's skills, then the user's. */
  skills: Skill[];
  personas: Skill[];
  /** Where a new skill goes. */
  skillFolder: string;
  proposals: Proposal[];
  /** A file as a snapshot holds it: null when it did not exist, and undefined when the snapshot is lost. */
  savedState: (index: number, file: SavedFile) => FileState | null | undefined;
  lessons: Lesson[];
  /** Newest first. */
  episodes: Episode[];
  /** Oldest first, as are the conversations. */
  sprints: Sprint[];
  conversations: ConversationSummary[];
  uses: ConversationUse[];
  /** What other tools recorded, oldest first. */
  reported: { frictions: ReportedFriction[]; usage: SkillSeen[] };
  usageOf: UsageOf;
  gaps: Gap[];
  assessedGaps: AssessedGap[];
  /** `fault` says why the registry cannot be written, if it cannot. */
  gapRegistry: { file: string; limit: number; fault?: string };
  /** Why the registry of forged skills cannot be written, if it cannot. */
  forgedFault: string | undefined;
  scriptTests: ScriptTest[];
  /** The approved rules that their scorecards no longer support, each with the reason. */
  spentRules: { proposal: Proposal; why: string }[];
  /** What fills each placeholder. Only a scan finds these. */
  facts: ReadonlyMap<string, Fact>;
  /** The queue's new records, and the frictions in conversations if any record cites one. */
  queue: { records: HandedIn[]; frictions: (Friction & { episodeId: string })[] };
}

/** A change that an agent or a script handed in. */
export interface HandedIn {
  /** Two with one key are the same proposal. */
  key: string;
  effect: Effect;
  path: string;
  /** A diff, a whole file, or text to append. */
  body: string;
  rationale: string;
  frictionIds: string[];
  recurrence?: number;
  taskIds?: string[];
  notes: string[];
}
