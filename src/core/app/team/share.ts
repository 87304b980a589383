import { unique } from '../../base';
import { approvedLine, verdictsOf } from '../../brief';
import { requireAmong } from '../../learn';
import { ON_REQUEST } from '../../proposals';
import type { Context } from '../context';
import { inputsOf } from '../proposals/inputs';
import { submitProposals } from '../proposals/submit';
import { change } from '../publish';

/** Proposes for each lesson the file that gives it to every clone, or none if one cannot be shared. Gives the proposals' ids. */
export function proposeSharing({ project }: Context, lessonIds: readonly string[]): Promise<string[]> {
  return change(project, async () => {
    const inputs = inputsOf(project);
    const verdicts = verdictsOf(inputs.proposals);
    const drafts = unique(lessonIds)
      .map((id) => requireAmong(inputs.lessons, id))
      .map((lesson) => ON_REQUEST.share(inputs, { lesson, line: approvedLine(lesson, verdicts) }));
    return (await submitProposals(project, drafts)).map(({ id }) => id);
  });
}
