import { takesOperands } from '../../calls';
import { CallEvent } from '../../observe';
import type { Lesson } from '../lesson';

/** The subjects of a lesson that a task can foretell. An agent reads, searches and runs `cat` whatever it is asked. */
export function commandsOfLesson({ trigger }: Lesson): string[] {
  const isAction = (subject: string): boolean => CallEvent.shape.action.options.some((action) => action === subject);
  return (trigger?.subjects ?? []).filter((subject) => !isAction(subject) && !takesOperands(subject.split(' ', 1)));
}
