import { MalformedFile, describeProblem } from '../../base';
import type { Project } from '../../store';
import { emitEvents } from '../events';
import { archiveName } from '../layout';
import type { OwnedFiles } from '../owned';
import type { Theme } from '../themes';
import { renderArchive } from './archive';
import { themeDrafts, type Concluded } from './findings';
import { lintThemes } from './lint';
import { withdrawFromThemes } from './withdraw';
import { writeTheme } from './write';

/** The fourth stage: writes the episode's themes and its archive, then lints what it wrote. */
export async function updateBrain(
  project: Project,
  concluded: Concluded,
  files: OwnedFiles,
): Promise<{ themes: Theme[]; notes: string[] }> {
  const { judgement } = concluded;
  const { review } = concluded.session;
  const themes: Theme[] = [];
  const notes: string[] = [];
  const archive = (): boolean =>
    files.write(archiveName(review.episodeId), renderArchive(project, review, judgement, themes));
  // Themes cite the archive, so it is there before any of them.
  if (!project.store.exists(archiveName(review.episodeId))) archive();
  for (const finding of themeDrafts(concluded)) {
    try {
      const theme = await writeTheme(project, finding, review);
      if (!themes.some(({ file }) => file === theme.file)) themes.push(theme);
    } catch (error) {
      if (!(error instanceof MalformedFile)) throw error;
      notes.push(`A theme was left as it is: ${error.message}.`);
    }
  }
  await withdrawFromThemes(project, review.episodeId, themes);
  archive();

  const faults =
    themes.length > 0 ? lintThemes(project).filter(({ file }) => themes.some((theme) => theme.file === file)) : [];
  emitEvents(project, review.episodeId, [
    ...themes.map(({ name, category, brain }) => ({
      name: 'theme-emitted' as const,
      outputs: [name],
      metadata: { category, brain },
    })),
    ...(faults.some(({ level }) => level === 'error')
      ? []
      : [{ name: 'lint-pass-clean' as const, metadata: { themes: themes.length } }]),
  ]);
  return { themes, notes: [...notes, ...faults.map(describeProblem)] };
}
