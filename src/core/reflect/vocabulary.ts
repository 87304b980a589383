// The form loads this too, so it imports nothing.

export const OUTCOMES = ['success', 'partial', 'failure'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const DEVIATION_TYPES = [
  'none',
  'wrong-assumption',
  'missed-edge-case',
  'misread-intent',
  'rabbit-hole',
  'over-engineering',
  'under-scoping',
  'scope-creep',
] as const;
export type DeviationType = (typeof DEVIATION_TYPES)[number];

export const DEVIATION_MEANINGS: Record<DeviationType, string> = {
  none: 'It went as planned',
  'wrong-assumption': 'Something taken for granted was false',
  'missed-edge-case': 'A case was overlooked and surfaced later',
  'misread-intent': 'The request was understood wrongly',
  'rabbit-hole': 'One problem took attempt after attempt',
  'over-engineering': 'More was built than was needed',
  'under-scoping': 'Part of the work was left out',
  'scope-creep': 'The work spread beyond the request',
};

export const CATEGORIES = ['pattern', 'antipattern', 'operation', 'decision', 'reference'] as const;
export type Category = (typeof CATEGORIES)[number];

/** The brain that holds a theme: the project's own, or the one that all projects share. */
export const BRAINS = ['project', 'shared'] as const;
export type Brain = (typeof BRAINS)[number];

/**
 * Where a reflection's lesson is kept as a theme. Unless told, only one is that a person wrote, or that a model wrote
 * and a person has read, and for this project. What the rules suggest, Forge knows already.
 */
export function lessonHome(
  chosen: { brain?: Brain | 'none'; category?: Category },
  { lesson, deviationType }: { lesson: string; deviationType: DeviationType },
  { suggested, story }: { suggested: { lesson: string }; story?: { hasLesson?: boolean; isUnread?: boolean } },
): { brain: Brain | 'none'; category: Category } {
  const isModels = story?.hasLesson && lesson.trim() === suggested.lesson;
  const isNews = lesson.trim() !== '' && (isModels || lesson.trim() !== suggested.lesson);
  return {
    brain: isModels && story.isUnread ? 'none' : (chosen.brain ?? (isNews ? 'project' : 'none')),
    category: chosen.category ?? (deviationType === 'none' ? 'pattern' : 'antipattern'),
  };
}
