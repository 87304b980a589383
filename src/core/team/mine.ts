// Counts mistakes across people.
import { compareText, distinct, unique } from '../base';
import { eventRef, isSure, mineLandmines, type Checkout, type FailureClues, type Found, type Lesson } from '../learn';
import { isPooled, type TeamEvidence } from './evidence';

/**
 * The person's `own` lessons, with the landmines that show when the team's conversations are mined with theirs.
 * Colleagues' evidence adds to what a person knows. It can challenge a lesson about the repository, and takes away no other.
 */
export function withTeamLandmines(
  own: readonly Lesson[],
  clues: readonly Found<FailureClues>[],
  team: TeamEvidence,
  checkout: Checkout,
): Lesson[] {
  if (team.people.size === 0) return [...own];
  const all = [...clues, ...team.conversations].sort((left, right) =>
    compareText(left.conversation.startedAt, right.conversation.startedAt),
  );
  // Whose a conversation from git is, only their findings can tell.
  const mine = clues.flatMap(({ conversation: { id, fromGit } }) =>
    fromGit ? [] : [[id, team.self ?? 'self'] as const],
  );
  const people = new Map([...team.people, ...mine]);
  const everyone = { of: new Set(people.values()).size, among: all.length };
  const joint = mineLandmines(all, checkout).lessons.map((lesson) => counted(lesson, people, everyone));

  const byCause = new Map(
    joint.flatMap((lesson) => lesson.trigger?.causes.map((key) => [key, lesson] as const) ?? []).reverse(),
  );
  const overruled = new Set<Lesson | undefined>();
  const kept = own.filter((lesson) => {
    const twin = joint.find(({ id }) => id === lesson.id) ?? byCause.get(lesson.trigger?.causes[0] ?? '');
    if (!twin || lesson.kind !== 'landmine') return true;
    const holds = isSure(twin) && twin.status === 'active';
    // What cures another's machine need not cure this one.
    const isOutweighed =
      lesson.scope === 'machine'
        ? holds && twin.fix === lesson.fix
        : holds || (lesson.scope === 'repository' && twin.status === 'challenged');
    const stands = isSure(lesson) && lesson.status === 'active' && !isOutweighed;
    if (stands && (twin.id === lesson.id || lesson.trigger?.causes.includes(twin.trigger?.causes[0] ?? '')))
      overruled.add(twin);
    return stands;
  });
  return [...kept, ...joint.filter((lesson) => !overruled.has(lesson))];
}

/** Sightings stay the person's own, since scorecards, replay and backtests hold them against this store's conversations. */
function counted(
  lesson: Lesson,
  personOf: ReadonlyMap<string, string>,
  everyone: { of: number; among: number },
): Lesson {
  const people = unique(lesson.sightings.flatMap(({ conversationId }) => personOf.get(conversationId) ?? [])).length;
  const theirs = lesson.sightings.filter(({ conversationId }) => isPooled(conversationId));
  if (theirs.length === 0 && people < 2) return lesson;
  const sightings = lesson.sightings.filter(({ conversationId }) => !isPooled(conversationId));
  const met = distinct(theirs, ({ conversationId }) => conversationId).map((each) =>
    eventRef(each.conversationId, each.eventId),
  );
  const isTheirs = sightings.length === 0 && lesson.scope !== 'repository';
  return {
    ...lesson,
    sightings,
    team: { people, ...everyone, met },
    ...(isTheirs && { unproposed: `It depends on the ${lesson.scope}, and only colleagues have met it.` }),
  };
}
