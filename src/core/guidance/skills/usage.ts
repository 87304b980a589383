import * as z from 'zod';
import { byTime, groupBy, unique } from '../../base';
import { SkillUse, eventRef } from '../../learn';
import { isCalled, type Skill } from './library';
import { callsIdle, type ReportedFriction } from './reports';

/** A skill may be deleted once it has gone unused for this many sprints, spanning this many days. */
export const IDLE_SPRINTS = 3;
export const IDLE_DAYS = 30;
const DAY_MS = 86_400_000;

export const ConversationUse = SkillUse.extend({ conversationId: z.string(), sprintId: z.string(), at: z.string() });
export type ConversationUse = z.infer<typeof ConversationUse>;

/** One time that a skill was seen, in a conversation or in an imported event. */
export interface SkillSeen {
  name: string;
  outcome: 'offered' | 'loaded' | 'succeeded' | 'failed';
  sprintId: string;
  at: string;
  ref: string;
  /** An event that calls it unused, stale or redundant. */
  friction?: { id: string; subkind: string };
}

/** A skill that agents were offered lately and did not take. */
export interface Idleness {
  /** Since it was last loaded. */
  observations: SkillSeen[];
  sprints: number;
  days: number;
  /** The history is too short to propose deleting it. */
  advisory: boolean;
}

export interface Usage {
  /** Oldest first. */
  observations: SkillSeen[];
  offered: number;
  loaded: number;
  used: number;
  failed: number;
  idle?: Idleness;
}

export type UsageOf = (skill: Pick<Skill, 'name' | 'path'>) => Usage;

/** Gives the means to ask about each skill, from conversations and from what other tools reported. */
export function usageFrom(
  uses: readonly ConversationUse[],
  reported: readonly SkillSeen[],
  frictions: readonly ReportedFriction[],
): UsageOf {
  const all = byTime([...uses.flatMap(fromConversation), ...reported, ...frictions.flatMap(fromFriction)]);
  const recent = new Set(unique(all.map((each) => each.sprintId).reverse()).slice(0, IDLE_SPRINTS));
  const byName = [...groupBy(all, (each) => each.name)];
  return (skill) => {
    const observations = byTime(byName.flatMap(([name, seen]) => (isCalled(skill, name) ? seen : [])));
    const tally = (...outcomes: SkillSeen['outcome'][]): number =>
      observations.filter((each) => outcomes.includes(each.outcome)).length;
    return {
      observations,
      offered: tally('offered'),
      loaded: tally('loaded', 'succeeded', 'failed'),
      used: tally('succeeded', 'failed'),
      failed: tally('failed'),
      idle: idlenessOf(observations, recent),
    };
  };
}

/** A skill that no recent sprint saw may simply be new, so nothing is said of it. */
function idlenessOf(all: SkillSeen[], recentSprints: Set<string>): Idleness | undefined {
  const recent = all.filter((each) => recentSprints.has(each.sprintId));
  if (recent.length === 0 || recent.some((each) => each.outcome !== 'offered')) return undefined;
  const observations = all.slice(all.findLastIndex((each) => each.outcome !== 'offered') + 1);
  const times = observations.map((each) => Date.parse(each.at)).filter(Number.isFinite);
  const days = Math.floor(((times.at(-1) ?? 0) - (times[0] ?? 0)) / DAY_MS);
  const sprints = unique(observations.map((each) => each.sprintId)).length;
  return { observations, sprints, days, advisory: sprints < IDLE_SPRINTS || days < IDLE_DAYS };
}

function fromConversation({ conversationId, sprintId, at, offered, spans }: ConversationUse): SkillSeen[] {
  return [
    ...offered.map((name): SkillSeen => ({ name, outcome: 'offered', sprintId, at, ref: conversationId })),
    ...spans.flatMap(({ name, kind, outcome, eventId, at }) =>
      kind === 'persona' || outcome === 'missing'
        ? []
        : { name, outcome, sprintId, at, ref: eventRef(conversationId, eventId) },
    ),
  ];
}

function fromFriction(friction: ReportedFriction): SkillSeen[] {
  const { id, subkind, skill, isOpen, sprintId, timestamp: at, ref } = friction;
  return skill && isOpen && callsIdle(friction)
    ? [{ name: skill, outcome: 'offered', sprintId, at, ref, friction: { id, subkind } }]
    : [];
}
