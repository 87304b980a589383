import { unique } from '../../base';
import {
  briefingMarkdown,
  composeBriefing,
  projectPath,
  searchKnowledge,
  type Briefing,
  type SearchResult,
  type Sources,
} from '../../brief';
import { FAILED, PATTERNS_FILE, readFailedTrajectories, readProposals } from '../../formats';
import { readHotspots, readLessons, readModules } from '../../learn';
import { listConversations, runGit } from '../../observe';
import type { Project } from '../../store';
import type { Context } from '../context';
import { inputsOf } from '../proposals/inputs';
import { proposalList } from '../proposals/review';
import { captureConfig } from '../reflections/capture';
import { readPatterns } from '../reflections/patterns';
import { readThemes } from '../reflections/themes';

/** The few things that matter for a task, also as `markdown` for an agent. Files may be absolute. */
export function briefFor(
  { project }: Pick<Context, 'project'>,
  { task = '', files = [] }: { task?: string; files?: readonly string[] },
): Briefing & { markdown: string } {
  const { store, root } = project;
  const { all, pending } = proposalList({ project });
  const sources = {
    ...readSources(project, all),
    hotspots: readHotspots(project),
    failed: { trajectories: captureConfig(project) ? readFailedTrajectories(store) : [], file: store.path(FAILED) },
    modules: readModules(project),
    conversations: listConversations(project).length,
  };
  const query = { text: task.trim(), files: unique(files.map((path) => projectPath(root, path))) };
  const briefing = composeBriefing(sources, query, pending.length);
  return { ...briefing, markdown: briefingMarkdown(briefing) };
}

export function searchLessons({ project }: Pick<Context, 'project'>, query: string): SearchResult[] {
  return searchKnowledge(readSources(project), query);
}

/** The tracked files that differ from the last commit. None where git cannot be asked. */
export async function uncommittedFiles({ project, work }: Context): Promise<string[]> {
  if (!project.repository || !project.trusted) return [];
  const status = await runGit(project, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=no'], work);
  return status.split('\0').flatMap((entry) => entry.slice(3) || []);
}

function readSources(project: Project, proposals = readProposals(project)): Sources {
  return {
    lessons: readLessons(project, 'agent'),
    proposals,
    patterns: readPatterns(project),
    patternsFile: project.store.path(PATTERNS_FILE),
    themes: readThemes(project),
    notes: inputsOf(project).notes,
  };
}
