// The cures that are work in the repository or in an agent's settings. Forge hands them over, and edits no code.
import * as z from 'zod';
import { ForgeError, count, localDay } from '../../base';
import { taskPrompt } from '../../brief';
import { readLessons, requireLesson, type Lesson } from '../../learn';
import { listConversations } from '../../observe';
import type { Project } from '../../store';
import { scoreTask, type Score } from '../../verify';
import type { Context } from '../context';
import { chancesOf } from '../insights/chances';
import { change } from '../publish';

const LOG = 'lessons/tasks.jsonl';
const Handover = z.object({ lessonId: z.string(), handedAt: z.string() });

export interface Task {
  lessonId: string;
  kind: NonNullable<Lesson['task']>['kind'];
  /** What to do, in a sentence or two. */
  text: string;
  /** Such as "12 conversations, last on 2026-03-01". */
  support: string;
  /** The task with its evidence, for an agent. */
  prompt: string;
  /** When the person first copied or sent it, and how often the mistake happened before and since. */
  handedAt?: string;
  score?: Score;
}

/** One that was handed over stays listed when its lesson no longer holds, since that is its result. */
export function listTasks({ project }: Pick<Context, 'project'>): Task[] {
  const handovers = project.store.readLines(LOG, Handover);
  const handedAt = ({ id, aliases }: Lesson): string | undefined =>
    handovers.find(({ lessonId }) => lessonId === id || aliases.includes(lessonId))?.handedAt;
  const lessons = readLessons(project).filter(
    (lesson) => lesson.status === 'active' || (lesson.status !== 'dismissed' && handedAt(lesson)),
  );
  const handed = lessons.filter((lesson) => lesson.task && handedAt(lesson));
  const conversations = handed.length > 0 ? listConversations(project) : [];
  const hadChance = chancesOf(project, handed, conversations);
  return lessons.flatMap((lesson) => {
    const [task, at] = [taskOf(lesson), handedAt(lesson)];
    return task
      ? { ...task, handedAt: at, score: at ? scoreTask(lesson, at, conversations, hadChance) : undefined }
      : [];
  });
}

/** Gives the task's prompt, and starts its scorecard. */
export function handOverTask({ project }: Context, lessonId: string): Promise<string> {
  return change(project, () => {
    const task = taskOf(requireLesson(project, lessonId));
    if (!task) throw new ForgeError('not_found', 'This lesson has no task.');
    note(project, task.lessonId);
    return task.prompt;
  });
}

function note({ store, now }: Project, lessonId: string): void {
  if (!store.readLines(LOG, Handover).some((each) => each.lessonId === lessonId))
    store.appendLines(LOG, [{ lessonId, handedAt: now().toISOString() }]);
}

function taskOf(lesson: Lesson): Task | undefined {
  const { id, task, occurrences, lastSeen } = lesson;
  const support = `${count(occurrences, 'conversation')}, last on ${localDay(lastSeen)}`;
  return task && !lesson.imported
    ? { lessonId: id, ...task, support, prompt: taskPrompt(task.text, support, lesson.evidence) }
    : undefined;
}
