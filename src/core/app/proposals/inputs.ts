import { readAnswered } from '../../analyst';
import {
  FORGED,
  GAPS,
  readConfidences,
  readConversationUse,
  readGaps,
  readLimits,
  readProposals,
  readScriptTests,
  readStanding,
  readStoredEvents,
  savedState,
  unwritableReason,
} from '../../formats';
import {
  DEFAULT_BUDGET,
  InstructionFiles,
  SkillVerdict,
  findFaults,
  readAgentSettings,
  readNotes,
  surveyGuidance,
  assessGaps,
  homeOfNewSkills,
  readGuidance,
  readPersonas,
  readSkills,
  usageFrom,
  type Worktree,
} from '../../guidance';
import { readLessons } from '../../learn';
import {
  listConversations,
  memoryFolders,
  readEpisodes,
  readProjectFile,
  readSprints,
  runGit,
  type Agent,
} from '../../observe';
import type { Inputs } from '../../proposals';
import type { Project } from '../../store';
import { ignoredInLessons } from '../audit/ignored';
import { readScanState } from '../scan/state';
import { readSpentRules } from './spent-rules';

/** What the steps of one use case know. Take new inputs under the write lock, since earlier ones may be out of date. */
export function inputsOf(project: Project): Inputs {
  const { store, root } = project;
  const agents = (): Agent[] => inputs.conversations.map(({ agent }) => agent);
  const inputs: Inputs = lazily<Inputs>({
    now: () => project.now().toISOString(),
    tree: () => worktreeOf(project),
    instructions: () => new InstructionFiles(inputs.tree, agents(), readAgentSettings(inputs.tree, project)),
    guidance: () => readGuidance(inputs.tree),
    survey: () => surveyGuidance(inputs.tree),
    faults: async () => findFaults(await inputs.survey, inputs.lessons),
    ignored: () => ignoredInLessons(inputs),
    budget: () => project.contextBudget ?? readScanState(project)?.contextBudget ?? DEFAULT_BUDGET,
    notes: () => readNotes(inputs.tree, memoriesOf(project)),
    skills: () => readSkills(project),
    personas: () => readPersonas(project),
    skillFolder: () => homeOfNewSkills(project, inputs.skills, agents),
    proposals: () => readProposals(project),
    savedState: () => (index, file) => savedState(store, index, file),
    lessons: () => readLessons(project),
    episodes: () => readEpisodes(project),
    sprints: () => readSprints(project),
    conversations: () => listConversations(project),
    uses: () => readConversationUse(store),
    reported: () => readStoredEvents(store, root),
    usageOf: () => usageFrom(inputs.uses, inputs.reported.usage, inputs.reported.frictions),
    gaps: () => readGaps(project),
    assessedGaps: () => {
      const threshold = readLimits(store).forge_threshold;
      const standing = readStanding(store);
      return assessGaps(
        inputs.gaps,
        inputs.skills,
        threshold,
        standing && { ...standing, confidences: readConfidences(store) },
        readAnswered(store, 'skill', SkillVerdict.partial()).flatMap(({ value: { gapId, ...rest } }) =>
          gapId ? { gapId, ...rest } : [],
        ),
      );
    },
    gapRegistry: () => ({
      file: store.path(GAPS.name),
      limit: readLimits(store).max_gaps,
      fault: unwritableReason(store, GAPS),
    }),
    forgedFault: () => unwritableReason(store, FORGED),
    scriptTests: () => readScriptTests(store),
    spentRules: () => readSpentRules(project, inputs),
    facts: () => new Map(),
    queue: () => ({ records: [], frictions: [] }),
  });
  return inputs;
}

/** An agent's own folders are read only once the user has scanned them. */
function memoriesOf(project: Project): string[] {
  return readScanState(project)?.transcriptFolders.length === 0 ? memoryFolders(project) : [];
}

export function worktreeOf(project: Project): Worktree {
  return {
    root: project.root,
    git: project.repository && ((args, options) => runGit(project, args, options)),
    read: (path) => readProjectFile(project, path),
    tolerate: (read) => project.store.tolerate('.', read),
    report: (problem) => project.store.report(problem),
  };
}

/** An object whose members are each read once, when first used, unless they were assigned before. */
function lazily<T extends object>(readers: { [Key in keyof T]: () => T[Key] }): T {
  const values = {} as T;
  for (const key in readers) {
    const set = (value: unknown): T => Object.defineProperty(values, key, { value, writable: true });
    Object.defineProperty(values, key, { configurable: true, set, get: () => set(readers[key]())[key] });
  }
  return values;
}
