// The few lessons that a person should see first, and what all of them cost.
import { verdictsOf, wordingOf } from '../../brief';
import { readProposals } from '../../formats';
import {
  describeDoubt,
  describeSupport,
  isAdvisable,
  isOpen,
  isSure,
  readLessons,
  wasteOf,
  type Lesson,
} from '../../learn';
import { draftedFrom, targetOf, type Proposal } from '../../proposals';
import type { Project } from '../../store';

export interface BestFinding extends Pick<Lesson, 'id' | 'title' | 'rule'> {
  /** Such as "12 conversations". */
  support: string;
}

export interface Finding extends BestFinding, Pick<Lesson, 'source' | 'lastSeen'> {
  lost: ReturnType<typeof wasteOf>;
  /** The rule or repair that was drafted of it, while it waits or stands. */
  proposal?: Pick<Proposal, 'id' | 'status' | 'category'> & { path: string };
  isShared: boolean;
  /** Why it is only a candidate. */
  doubt?: string;
}

export interface Toll extends ReturnType<typeof wasteOf> {
  mistakes: number;
}

const MOST_AT_A_TERMINAL = 3;

/** The first few sure lessons, and how many there are. */
export function bestFindings(project: Project): { best: BestFinding[]; sure: number } {
  const sure = readLessons(project).filter((lesson) => isOpen(lesson) && isSure(lesson));
  const best = worthTelling(sure, readProposals(project)).slice(0, MOST_AT_A_TERMINAL);
  return { best: best.map(briefly), sure: sure.length };
}

/** The lessons that agents can be told, in the words that a person approved. A rejected rule is not among them. */
export function worthTelling(lessons: readonly Lesson[], proposals: readonly Proposal[]): Lesson[] {
  const verdicts = verdictsOf(proposals);
  return lessons.filter(isAdvisable).flatMap((lesson) => {
    const { untold, withheld, action } = wordingOf(lesson, verdicts);
    return untold ? [] : { ...lesson, rule: withheld ? lesson.rule : action };
  });
}

export function findingOf(lesson: Lesson, proposals: readonly Proposal[]): Finding {
  const proposal = draftedFrom(lesson, proposals);
  return {
    ...briefly(lesson),
    source: lesson.source,
    lastSeen: lesson.lastSeen,
    lost: wasteOf(lesson),
    proposal: proposal && {
      id: proposal.id,
      status: proposal.status,
      category: proposal.category,
      path: targetOf(proposal).path,
    },
    doubt: describeDoubt(lesson),
    isShared: lesson.shared !== undefined,
  };
}

/** What the sure landmines of conversations cost in all. A call that ran into two of them counts once. */
export function tollOf(lessons: readonly Lesson[]): Toll {
  const mistakes = lessons.filter(
    (lesson) => lesson.kind === 'landmine' && lesson.sightings.length > 0 && isOpen(lesson) && isSure(lesson),
  );
  const all = mistakes.flatMap(({ sightings }) => sightings);
  const sightings = [...new Map(all.map((each) => [`${each.conversationId} ${each.eventId}`, each])).values()];
  return { mistakes: mistakes.length, ...wasteOf({ sightings }) };
}

function briefly(lesson: Lesson): BestFinding {
  return { id: lesson.id, title: lesson.title, rule: lesson.rule, support: describeSupport(lesson) };
}
