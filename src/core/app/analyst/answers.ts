// What a person can do with the answers: read them, let agents have their words, and drop them.
import { readAnswers, removeAnswer, saveAnswer, type Answer } from '../../analyst';
import { ForgeError } from '../../base';
import { describeSupport, isSure, readLessons, recordDecision, seenIds, type Lesson } from '../../learn';
import type { Context } from '../context';
import { change } from '../publish';
import { KINDS } from './dossiers';
import { changeAnswers } from './exchange';

export interface ListedAnswer extends Omit<Answer, 'items' | 'shown'> {
  items: (Omit<Answer['items'][number], 'value' | 'refs'> & {
    /** The lesson that has its words today. */
    lessonId?: string;
    title?: string;
    /** Such as "12 conversations · not proposed". */
    standing?: string;
    /** Its words wait for a person before they reach agents. */
    isUnread: boolean;
  })[];
}

/** Newest first. */
export function listAnswers({ project }: Pick<Context, 'project'>): ListedAnswer[] {
  const lessons = new Map(readLessons(project).map((lesson) => [lesson.answered?.itemId, lesson]));
  const seen = seenIds(project);
  return readAnswers(project.store)
    .reverse()
    .map(({ shown, ...answer }) => ({
      ...answer,
      items: answer.items.map(({ value, refs, ...item }) => {
        const lesson = lessons.get(item.id);
        const isUnread = lesson
          ? lesson.status === 'active' && !lesson.answered?.seen
          : answer.kind === 'reflection' && !seen.has(item.id);
        return { ...item, lessonId: lesson?.id, ...(lesson?.status === 'active' && describe(lesson)), isUnread };
      }),
    }));
}

function describe(lesson: Lesson): { title: string; standing: string } {
  const { title, scope, unproposed } = lesson;
  const limit = !isSure(lesson)
    ? 'candidate'
    : scope !== 'repository'
      ? `${scope} only`
      : unproposed && 'no rule proposed';
  return { title, standing: [describeSupport(lesson), limit].filter(Boolean).join(' · ') };
}

/** The person has read these items. Only the editor calls this; at a terminal, `confirm` releases one lesson. */
export function shareAnswered({ project }: Context, itemIds: readonly string[]): Promise<void> {
  return change(project, () => itemIds.forEach((lessonId) => recordDecision(project, { lessonId, decision: 'seen' })));
}

/** Drops a whole answer, whose evidence is then new again, or one item of it. Gives how many items went. */
export function dropAnswer(context: Context, id: string): Promise<number> {
  const { project, work } = context;
  const { store } = project;
  const run = async (): Promise<number> => {
    const answer = readAnswers(store).find((each) => each.id === id || each.items.some((item) => item.id === id));
    if (!answer) throw new ForgeError('not_found', `Forge holds no answer ${id}.`);
    const items = answer.id === id ? [] : answer.items.filter((item) => item.id !== id);
    await changeAnswers(context, KINDS[answer.kind], answer.subject, () =>
      answer.id === id ? removeAnswer(store, id) : saveAnswer(store, { ...answer, items }),
    );
    return answer.items.length - items.length;
  };
  return store.withLock(run, 'scan', work.signal);
}
