// What a project has for commands to work on. The editor lists a command only when there is something.
import { join } from 'node:path';
import { readAnswers } from '../../analyst';
import { readText } from '../../base';
import { readProposals } from '../../formats';
import { isOpen, isSure, readLessons, readSuppressed, type Lesson } from '../../learn';
import { readEpisodes } from '../../observe';
import { whyUnshared } from '../../proposals';
import { warrantsMutation } from '../../reflect';
import { localRefs } from '../../team';
import { listGuards } from '../agents/guards';
import { hookHealth } from '../agents/health';
import { hasExchanges } from '../analyst/log';
import type { Context } from '../context';
import { captureConfig } from '../reflections/capture';
import { readPatterns } from '../reflections/patterns';

/** The lessons that each command can be given. */
export const LESSON_CHOICES = {
  all: () => true,
  open: isOpen,
  closed: (lesson) => !isOpen(lesson),
  candidate: (lesson) => isOpen(lesson) && !isSure(lesson),
  confirmed: (lesson) => lesson.confirmed !== undefined,
  shareable: (lesson) => whyUnshared(lesson) === undefined,
  rewordable: (lesson) => isOpen(lesson) && (!isSure(lesson) || lesson.confirmed !== undefined),
} satisfies Record<string, (lesson: Lesson) => boolean>;

/** The manifest's menus know each as `forge.has.NAME`. */
export async function whatApplies(context: Context): Promise<Record<string, boolean>> {
  const { project } = context;
  const { repository, store } = project;
  const [lessons, proposals, patterns] = [readLessons(project), readProposals(project), readPatterns(project)];
  const applied = proposals.filter(({ status }) => status === 'applied');
  const remote =
    repository !== undefined && /^\s*\[remote /m.test(readText(join(repository.commonDir, 'config')) ?? '');
  return {
    store: store.exists('.'),
    lessons: lessons.length > 0,
    candidates: lessons.some(LESSON_CHOICES.candidate),
    confirmed: lessons.some(LESSON_CHOICES.confirmed),
    closed: lessons.some(LESSON_CHOICES.closed),
    shareable: lessons.some(LESSON_CHOICES.shareable),
    rewordable: lessons.some(LESSON_CHOICES.rewordable),
    suppressed: readSuppressed(project).length > 0,
    proposals: proposals.length > 0,
    applied: applied.length > 0,
    rules: applied.some(({ category, lessonId }) => category === 'rule' && lessonId !== undefined),
    connections: hookHealth(project).connected.length > 0,
    guards: listGuards(context).length > 0,
    answers: readAnswers(store).length > 0,
    analystLog: hasExchanges(project),
    episodes: readEpisodes(project).length > 0,
    retrospectives: patterns.total > 0,
    mutation: warrantsMutation(patterns),
    // Closing a sprint brings back what was put off, and sums up its retrospectives.
    sprint: patterns.total > 0 || proposals.some(({ status, postponedIn }) => status === 'pending' && postponedIn),
    trajectories: captureConfig(project) !== undefined,
    remote,
    // Without git, as in Restricted Mode, there is nothing to withdraw with.
    pooled: remote && (await localRefs(project).catch(() => new Map())).size > 0,
  };
}
