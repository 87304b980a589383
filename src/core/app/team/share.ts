import { approvedLine, verdictsOf } from '../../brief';
import { requireLesson } from '../../learn';
import { ON_REQUEST } from '../../proposals';
import type { Context } from '../context';
import { inputsOf } from '../proposals/inputs';
import { submitProposals } from '../proposals/submit';
import { change } from '../publish';

/** Proposes the file that gives a lesson to every clone, and gives the proposal's id. */
export function proposeSharing({ project }: Context, lessonId: string): Promise<string | undefined> {
  return change(project, async () => {
    const [lesson, inputs] = [requireLesson(project, lessonId), inputsOf(project)];
    const draft = ON_REQUEST.share(inputs, { lesson, line: approvedLine(lesson, verdictsOf(inputs.proposals)) });
    return (await submitProposals(project, [draft]))[0]?.id;
  });
}
