import * as z from 'zod';
import { compareText, groupBy, unique } from '../../base';
import { SkillUse, eventRef } from '../../learn';
import type { Project } from '../../store';
import { readStoredEvents, type StoredEvents } from './events';
import { isCalled, type Skill } from './library';

const FILE = 'meta/skill-usage.jsonl';

/** A skill may be deleted once it has gone unused for this many sprints, spanning this many days. */
export const IDLE_SPRINTS = 3;
export const IDLE_DAYS = 30;
const DAY_MS = 86_400_000;

export const ConversationUse = SkillUse.extend({ conversationId: z.string(), sprintId: z.string(), at: z.string() });
export type ConversationUse = z.infer<typeof ConversationUse>;

/** One time that a skill was seen, in a conversation or in an imported event. */
export interface Observation {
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
  observations: Observation[];
  sprints: number;
  days: number;
  /** The history is too short to propose deleting it. */
  advisory: boolean;
}

export interface Usage {
  /** Oldest first. */
  observations: Observation[];
  offered: number;
  loaded: number;
  used: number;
  failed: number;
  idle?: Idleness;
}

export function saveConversationUse(project: Project, uses: readonly ConversationUse[]): void {
  const lines = uses
    .filter((use) => use.offered.length + use.spans.length > 0)
    .map((use) => `${JSON.stringify(use)}\n`);
  if (lines.length > 0 || project.store.exists(FILE)) project.store.writeIfChanged(FILE, lines.join(''));
}

export function readConversationUse(project: Project): ConversationUse[] {
  return project.store.readLines(FILE, ConversationUse);
}

/** Reads all that was observed once, and gives the means to ask about each skill. */
export function readUsage(
  project: Project,
  events = readStoredEvents(project),
): (skill: Pick<Skill, 'name' | 'path'>) => Usage {
  const all = [...readConversationUse(project).flatMap(fromConversation), ...fromEvents(events)].sort(byTime);
  const recent = new Set(unique(all.map((each) => each.sprintId).reverse()).slice(0, IDLE_SPRINTS));
  const byName = [...groupBy(all, (each) => each.name)];
  return (skill) => {
    const observations = byName.flatMap(([name, seen]) => (isCalled(skill, name) ? seen : [])).sort(byTime);
    const tally = (...outcomes: Observation['outcome'][]): number =>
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
function idlenessOf(all: Observation[], recentSprints: Set<string>): Idleness | undefined {
  const recent = all.filter((each) => recentSprints.has(each.sprintId));
  if (recent.length === 0 || recent.some((each) => each.outcome !== 'offered')) return undefined;
  const observations = all.slice(all.findLastIndex((each) => each.outcome !== 'offered') + 1);
  const times = observations.map((each) => Date.parse(each.at)).filter(Number.isFinite);
  const days = Math.floor(((times.at(-1) ?? 0) - (times[0] ?? 0)) / DAY_MS);
  const sprints = unique(observations.map((each) => each.sprintId)).length;
  return { observations, sprints, days, advisory: sprints < IDLE_SPRINTS || days < IDLE_DAYS };
}

function fromConversation({ conversationId, sprintId, at, offered, spans }: ConversationUse): Observation[] {
  return [
    ...offered.map((name): Observation => ({ name, outcome: 'offered', sprintId, at, ref: conversationId })),
    ...spans.flatMap(({ name, kind, outcome, eventId, at }) =>
      kind === 'persona' || outcome === 'missing'
        ? []
        : { name, outcome, sprintId, at, ref: eventRef(conversationId, eventId) },
    ),
  ];
}

function fromEvents({ usage, frictions }: StoredEvents): Observation[] {
  return [
    ...usage.map(({ skillId, used, retrieved, tool_call_success_rate: rate = 1, sprintId, at, ref }): Observation => {
      const outcome = used ? (rate >= 0.5 ? 'succeeded' : 'failed') : retrieved ? 'loaded' : 'offered';
      return { name: skillId, outcome, sprintId, at, ref };
    }),
    ...frictions.flatMap(({ id, issue, subkind = issue, evidence, resolution, sprintId, at, ref }): Observation[] =>
      evidence?.skillId &&
      /^skill_(?:unused|stale|redundant)$/.test(subkind) &&
      (resolution?.status ?? 'open') === 'open'
        ? [{ name: evidence.skillId, outcome: 'offered', sprintId, at, ref, friction: { id, subkind } }]
        : [],
    ),
  ];
}

function byTime(left: Observation, right: Observation): number {
  return compareText(left.at, right.at);
}
