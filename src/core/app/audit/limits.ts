import { describeError } from '../../base';
import { runGit } from '../../observe';
import type { Project } from '../../store';

const UNSEEN = 'so the audit cannot see what the history removed.';

/** Why the audit finds less here than in a whole clone. It goes on without git, and a job should not pass unawares. */
export async function auditLimit(project: Project): Promise<string | undefined> {
  if (!project.repository) return undefined;
  try {
    const isShallow = (await runGit(project, ['rev-parse', '--is-shallow-repository'])).trim() === 'true';
    return isShallow ? `This is a shallow clone, ${UNSEEN}` : undefined;
  } catch (error) {
    return `Git could not be asked, ${UNSEEN} ${describeError(error)}`;
  }
}
