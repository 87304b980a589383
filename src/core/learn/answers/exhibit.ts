// The items of a dossier of lessons.
import * as z from 'zod';
import { clip, visibleText } from '../../base';
import type { Conversation } from '../../observe';
import { Evidence } from '../evidence';
import type { Lesson } from '../lesson';

/** A cause of failure. Should a later version key it differently, the call at `ref` still leads to it. */
export const Cause = z.object({ key: z.string(), ref: z.string() });
export type Cause = z.infer<typeof Cause>;

/** What an id in the dossier stands for. */
export const Exhibit = z.object({
  /** The lesson of which it is the whole. */
  lessonId: z.string().optional(),
  causes: z.array(Cause),
  /** Each time that people typed it. */
  said: z.array(Evidence),
  /** Of the text that was shown, what people and agents did, what was printed or said about that, and its sources. */
  done: z.string(),
  printed: z.string(),
  refs: z.array(z.string()),
});
export type Exhibit = z.infer<typeof Exhibit>;

/** Lines that are shown together or not at all. */
export interface Block {
  /** `next` gives the next free id that starts with a letter. */
  render(next: (letter: string) => string): { text: string; exhibits: Record<string, Exhibit> };
  /** By which later dossiers know that its evidence was shown. */
  marks: string[];
}

/** What the parts of a dossier are made from. */
export interface Material {
  /** As the person sees them. */
  lessons: readonly Lesson[];
  /** Whether there is nothing to ask about a lesson, since a person has had their say or it no longer holds. */
  isSettled(lesson: Lesson): boolean;
  /** The marks of what answered dossiers held. */
  shown: ReadonlySet<string>;
  /** The one lesson that is asked about, if it is not all of them. */
  only?: Lesson;
  load(conversationId: string): Conversation | undefined;
}

/** A revert's reason is in its commit or nowhere, and a workflow becomes a skill. */
export function isAnswerable({ kind, source }: Pick<Lesson, 'kind' | 'source'>): boolean {
  return source === 'transcript' && kind !== 'workflow';
}

export function joined(parts: readonly Exhibit[]): Exhibit {
  return {
    causes: parts.flatMap(({ causes }) => causes),
    said: parts.flatMap(({ said }) => said),
    done: parts.map(({ done }) => done).join('\n'),
    printed: parts.map(({ printed }) => printed).join('\n'),
    refs: parts.flatMap(({ refs }) => refs),
  };
}

/** Recorded text on one line, so that it cannot pass for an item. */
export function shortened(text: string, limit: number): string {
  return clip(visibleText(text.trim().replace(/\s*\n\s*/g, ' ⏎ ')), limit);
}

/** Forge's view of a lesson. The words of an earlier answer are not repeated until a person has seen them. */
export function standingOf(lesson: Lesson): { label: string; draft?: string } {
  const { answered, confidence, scope, rule, unproposed } = lesson;
  if (answered) return { label: 'answered before', draft: answered.seen ? rule : undefined };
  const label = [confidence, scope, ...(unproposed ? ['not proposed'] : [])].join(', ');
  return { label, draft: lesson.fix === null ? undefined : rule };
}
