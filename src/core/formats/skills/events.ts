import * as z from 'zod';
import { byTime, checkShape, clip, listFolder, oneLine, shortHash, slug } from '../../base';
import type { ReportedFriction, Skill, SkillSeen, SkillWarning } from '../../guidance';
import { Store, maskSecrets } from '../../store';

const EVENTS = '.forge/store/events';
const UNSTAMPED = '.forge/cache';
/** The name of a file from {@link recordSkillWarning}. */
const OWN_EVENT = /\/forge_skill_(?:stale|redundant)_[0-9a-f]{12}\.json$/;

/** Older events name their id and time differently, and unstamped ones have neither. */
const Stamp = z.object({
  eventId: z.string().optional(),
  id: z.string().optional(),
  sprintId: z.string().optional(),
  taskId: z.string().optional(),
  startTimestamp: z.string().optional(),
  timestamp: z.string().optional(),
  notes: z.string().nullish(),
});

const FrictionRecord = Stamp.extend({
  workflow: z.string(),
  persona: z.string(),
  issue: z.string(),
  subkind: z.string().optional(),
  evidence: z
    .object({
      skillId: z.string().optional(),
      trajectory_excerpt: z.string().optional(),
      tool_errors: z.array(z.string()).optional(),
    })
    .optional(),
  resolution: z.object({ status: z.string() }).optional(),
});

const UsageRecord = Stamp.extend({
  skillId: z.string(),
  retrieved: z.boolean(),
  used: z.boolean(),
  tool_call_success_rate: z.number().min(0).max(1).optional(),
});

interface Placed {
  id: string;
  /** The evidence reference of its file. */
  ref: string;
  /** Empty when the event does not say. */
  at: string;
  sprintId: string;
}

type FrictionEvent = z.infer<typeof FrictionRecord> & Placed;
type UsageEvent = z.infer<typeof UsageRecord> & Placed;

const Typed = z.looseObject({ type: z.unknown().optional() });

/**
 * The friction and skill-usage events that another tool recorded, in the project or imported into the store, oldest
 * first. A bad one costs only itself. Forge's own are left out, or its findings would come back as evidence for themselves.
 */
export function readStoredEvents(store: Store, root: string): { frictions: ReportedFriction[]; usage: SkillSeen[] } {
  const checkout = new Store(root);
  const [imported, live] = [eventsIn(store, 'store'), eventsIn(checkout, 'file')];
  for (const problem of checkout.problems) store.report(problem);
  const joined = <T extends Placed>(copies: T[], originals: T[]): T[] => {
    const ids = new Set(originals.map(({ id }) => id));
    return byTime([...copies.filter(({ id }) => !ids.has(id)), ...originals]);
  };
  return {
    frictions: joined(imported.frictions, live.frictions).map(toFriction),
    usage: joined(imported.usage, live.usage).map(toSeen),
  };
}

/** Writes a finding about a skill as a friction event, unless the sprint has it. The caller holds the store's lock. */
export function recordSkillWarning(
  store: Store,
  skill: Pick<Skill, 'name'>,
  { subkind, detail }: SkillWarning,
  { sprintId, at }: { sprintId: string; at: string },
): void {
  const eventId = `forge_${subkind}_${shortHash(sprintId, skill.name)}`;
  const name = `${EVENTS}/${slug(sprintId, 120)}/${eventId}.json`;
  if (store.exists(name)) return;
  store.writeJson(name, {
    eventId,
    sprintId,
    role: 'enhancement-agent',
    action: 'skill-reviewed',
    startTimestamp: at,
    endTimestamp: at,
    durationMinutes: 0,
    model: 'rules',
    provider: 'forge',
    type: 'friction',
    workflow: 'enhance',
    persona: 'enhancement-agent',
    issue: subkind,
    subkind,
    evidence: { skillId: maskSecrets(skill.name) },
    notes: maskSecrets(detail),
  });
}

function toFriction(event: FrictionEvent): ReportedFriction {
  const { id, ref, at, sprintId, taskId, persona, workflow, issue, evidence, notes } = event;
  const said =
    evidence?.tool_errors?.[0] || notes || evidence?.trajectory_excerpt || (issue.includes(' ') ? issue : '');
  return {
    ...{ id, ref, sprintId, taskId, persona, workflow },
    timestamp: at,
    summary: issue,
    excerpt: clip(oneLine(maskSecrets(said)), 160),
    subkind: event.subkind ?? issue,
    skill: evidence?.skillId,
    isOpen: (event.resolution?.status ?? 'open') === 'open',
  };
}

function toSeen({
  skillId,
  used,
  retrieved,
  tool_call_success_rate: rate = 1,
  sprintId,
  at,
  ref,
}: UsageEvent): SkillSeen {
  const outcome = used ? (rate >= 0.5 ? 'succeeded' : 'failed') : retrieved ? 'loaded' : 'offered';
  return { name: skillId, outcome, sprintId, at, ref };
}

function eventsIn(store: Store, scheme: 'store' | 'file'): { frictions: FrictionEvent[]; usage: UsageEvent[] } {
  const folders = listFolder(store.path(EVENTS)).filter((entry) => entry.isDirectory());
  const records = [
    ...[EVENTS, ...folders.map((folder) => `${EVENTS}/${folder.name}`)]
      .flatMap((folder) => store.list(folder, '.json'))
      .filter((name) => !OWN_EVENT.test(name))
      .map((name) => ({ name, fallbackId: name, value: store.tryReadJson(name, Typed) })),
    ...store
      .list(UNSTAMPED, '.jsonl')
      .filter((name) => name.startsWith(`${UNSTAMPED}/FRICTION-`))
      .flatMap((name) =>
        store.readLines(name, Typed).map((value, index) => ({ name, fallbackId: `${name}:${index}`, value })),
      ),
  ];
  const ofType = <T extends z.infer<typeof Stamp>>(type: string, schema: z.ZodType<T>): (T & Placed)[] =>
    records
      .filter(({ value }) => value?.type === type)
      .flatMap(({ name, fallbackId, value }) => {
        const event = store.tolerate(name, () => checkShape(value, schema, { file: store.path(name) }));
        if (!event) return [];
        const time = Date.parse((event.startTimestamp ?? event.timestamp ?? '').replace(/T[\d:.]+$/, '$&Z'));
        return {
          ...event,
          id: event.eventId ?? event.id ?? fallbackId,
          ref: `${scheme}:${name}`,
          at: Number.isNaN(time) ? '' : new Date(time).toISOString(),
          sprintId: event.sprintId ?? name.split('/').at(-2) ?? '',
        };
      });
  return { frictions: ofType('friction', FrictionRecord), usage: ofType('skill_usage', UsageRecord) };
}
