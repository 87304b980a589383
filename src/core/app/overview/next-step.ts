// What to type after a scan. The editor has its steps, which also hold what needs a page.
import { count } from '../../base';
import { isAdvisable, isOpen, isSure, lacksRule, readLessons } from '../../learn';
import type { Project } from '../../store';
import { agentsReached, isReached } from '../agents/reach';
import { pendingProposals } from '../proposals/review';
import { readScanState } from '../scan/state';

export interface NextStep {
  kind: 'scan' | 'checkpoints' | 'review' | 'audit' | 'confirm' | 'lessons' | 'connect' | 'report';
  /** Why, in a sentence. Only code spans are markdown. */
  reason: string;
  /** The step on the command line, as the arguments of `forge-reflect`. */
  args: string[];
  /** The candidate to confirm. */
  lessonId?: string;
}

/** The one thing that is most worth doing now. */
export function nextStep(project: Project): NextStep {
  const step = (kind: NextStep['kind'], reason: string, args: string[] = [kind]): NextStep => ({ kind, reason, args });
  const state = readScanState(project);
  if (!state) return step('scan', 'Forge has not read this project yet.');
  if (state.conversations === 0 && state.unreadCheckpoints)
    return step('checkpoints', 'Forge has no conversations to learn from but those in git.', ['scan', '--checkpoints']);

  const pending = pendingProposals(project).length;
  if (pending > 0) return step('review', `${count(pending, 'proposal waits', 'proposals wait')} for your decision.`);
  if (state.conversations === 0)
    return step('audit', 'Forge found no transcripts, and can check the instruction files without any.');

  const open = readLessons(project).filter(isOpen);
  const candidates = open.filter((lesson) => !isSure(lesson));
  if (!agentsReached(project).some(isReached) && (candidates.length === 0 || open.some(isAdvisable)))
    return step('connect', 'No agent is connected, so none is warned when it repeats a mistake.');

  // Whether the lesson of a machine holds on this one is the harder question.
  const worded = candidates.filter((lesson) => lesson.status === 'active' && !lacksRule(lesson));
  const best = worded.find(({ scope }) => scope === 'repository') ?? worded[0];
  const waiting = `${count(candidates.length, 'candidate reaches', 'candidates reach')} no agent until you confirm`;
  if (best) return { ...step('confirm', `${waiting}, such as: ${best.rule}`, ['confirm', best.id]), lessonId: best.id };
  if (candidates.length > 0) return step('lessons', `${waiting} a line that says what to do.`);
  return step('report', 'No proposal or candidate waits for you.');
}
