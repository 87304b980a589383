import { MalformedFile, describeProblem, type CheckProblem } from '../../base';
import {
  archiveName,
  auditThemes,
  emitEvents,
  indexBrains,
  loadThemes,
  logBrainGaps,
  profileName,
  renderArchive,
  rewordUntouched,
  saveTheme,
  wikiFor,
  withdrawFromTheme,
  type Brains,
  type ReflectorEvent,
} from '../../formats';
import {
  lookUp,
  themeDrafts,
  type Account,
  type Concluded,
  type Session,
  type Theme,
  type ThemeDraft,
} from '../../reflect';
import type { OwnedFiles, Project } from '../../store';
import type { Context } from '../context';

export function brainsOf({ store, home }: Project): Brains {
  return { project: store, shared: home };
}

/** The project's themes and then the shared ones. Those that cannot be read are added to the store's problems. */
export function readThemes(project: Project): Theme[] {
  const { themes, problems } = loadThemes(brainsOf(project));
  problems.forEach((problem) => project.store.report(problem));
  return themes;
}

export function themeProblems({ project }: Pick<Context, 'project'>): CheckProblem[] {
  return auditThemes(brainsOf(project), project.root);
}

/** Looks the episode up in the brain, and logs the roadblocks of which that says nothing. An empty brain still counts as read. */
export function consultBrain(
  project: Project,
  account: Account,
): { known: Session['known']; events: ReflectorEvent[] } {
  const { store } = project;
  const [profile, all] = [profileName(store), readThemes(project)];
  const lookups = lookUp(account, all, (profile && store.tolerate(profile, () => store.readText(profile))) || '');
  const gaps = lookups.slice(1).flatMap(({ query, answered }) => (answered ? [] : query));
  logBrainGaps(store, account.episodeId, gaps);
  const found = all.filter((theme) => lookups.some(({ themes }) => themes.includes(theme)));
  return {
    known: { profile: profile && store.path(profile), themes: found.map(({ title, file }) => ({ title, file })) },
    events: lookups.map(({ query, themes, answered }) => ({
      name: 'brain-query',
      inputs: [profile ?? 'brain/', ...themes.map(({ name }) => name)],
      metadata: { query, answered },
    })),
  };
}

/** The fourth stage: writes the episode's themes and its archive, then lints what it wrote. */
export async function updateBrain(
  project: Project,
  concluded: Concluded,
  files: OwnedFiles,
): Promise<{ themes: Theme[]; notes: string[] }> {
  const { store } = project;
  const { account } = concluded.session;
  const { episodeId } = account;
  const themes: Theme[] = [];
  const notes: string[] = [];
  const archive = (): void => {
    const facts = { outcome: concluded.judgement.outcome, project: project.name, at: project.now().toISOString() };
    files.write(archiveName(episodeId), renderArchive(store, account, facts, themes));
  };

  // Themes cite the archive, so it is there before any of them.
  if (!store.exists(archiveName(episodeId))) archive();
  for (const draft of themeDrafts(concluded)) {
    try {
      const theme = await writeTheme(project, draft, account);
      if (!themes.some(({ file }) => file === theme.file)) themes.push(theme);
    } catch (error) {
      if (!(error instanceof MalformedFile)) throw error;
      notes.push(`A theme was left as it is: ${error.message}.`);
    }
  }
  const written = themes.map(({ file }) => file);
  await withdrawFromThemes(project, episodeId, { except: written });
  archive();

  const faults = written.length > 0 ? auditThemes(brainsOf(project), project.root, written) : [];
  const events = themes.map(({ name, category, brain }): ReflectorEvent => ({
    name: 'theme-emitted',
    outputs: [name],
    metadata: { category, brain },
  }));
  if (faults.every(({ level }) => level !== 'error'))
    events.push({ name: 'lint-pass-clean', metadata: { themes: themes.length } });
  emitEvents(store, episodeId, project.now(), events);
  return { themes, notes: [...notes, ...faults.map(describeProblem)] };
}

export function writeTheme(project: Project, draft: ThemeDraft, account: Account): Promise<Theme> {
  const wiki = wikiFor(project, draft.brain, draft.category);
  return withBrains(project, (brains) => saveTheme(brains, wiki, draft, account, project.now().toISOString()));
}

export function rewordThemes(project: Project, change: (text: string) => string): Promise<void> {
  return withBrains(project, (brains) => rewordUntouched(brains, change));
}

/** Takes an episode out of the themes that it wrote or extended, `except` those in the given files. */
export async function withdrawFromThemes(
  project: Project,
  episodeId: string,
  { except = [], forgotten = false }: { except?: string[]; forgotten?: boolean } = {},
): Promise<void> {
  const isAffected = ({ episodeIds, file }: Theme): boolean => episodeIds.includes(episodeId) && !except.includes(file);
  if (!loadThemes(brainsOf(project)).themes.some(isAffected)) return;
  await withBrains(project, (brains) => {
    const { themes } = loadThemes(brains);
    for (const theme of themes.filter(isAffected)) withdrawFromTheme(brains, theme, themes, episodeId, forgotten);
  });
}

/** For themes that reached the store by another way. */
export function indexThemes(project: Project): Promise<void> {
  return withBrains(project, () => undefined);
}

/** The lock is in Forge's home, since other projects write to the shared brain too. */
function withBrains<T>(project: Project, work: (brains: Brains) => T): Promise<T> {
  return project.home.withLock(() => {
    const result = work(brainsOf(project));
    indexBrains(brainsOf(project));
    return result;
  }, 'brain');
}
