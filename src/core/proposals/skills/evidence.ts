import { sharedCount, terms } from '../../base';
import { readLessons, type Evidence } from '../../learn';
import type { Project } from '../../store';

const MAX_PIECES = 3;
const SHARED_WORDS = 0.6;

/** What the history has to show for something that a person asks for: the excerpts of the lesson nearest to it. */
export function evidenceFor(project: Project, request: string): Evidence[] {
  const asked = terms(request);
  const lesson = readLessons(project).find(({ rule, steps }) => {
    const said = terms(steps?.join(' ') ?? rule);
    return sharedCount(asked, said) >= Math.max(3, Math.min(asked.size, said.size) * SHARED_WORDS);
  });
  return lesson?.evidence.slice(0, MAX_PIECES) ?? [];
}
