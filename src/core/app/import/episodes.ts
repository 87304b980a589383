import { posix } from 'node:path';
import * as z from 'zod';
import { compareText, groupBy, oneLine, parseFrontMatter, unique } from '../../base';
import type { Episode, Sprint } from '../../observe';
import type { Store } from '../../store';
import { segment, type Recognised } from './recognise';

const Time = z
  .string()
  .refine((text) => !Number.isNaN(Date.parse(text)), 'not a date')
  .transform((text) => new Date(text).toISOString());
const Maybe = Time.optional().catch(undefined);

const CycleEvent = z.object({
  started_at: Time,
  initiative_id: z.string().optional(),
  event_type: z.string().optional(),
  message: z.string().optional(),
  metadata: z.object({ path: z.string().optional() }).optional().catch(undefined),
});
const Archive = z.object({ cycle_id: z.string(), initiative_id: z.string().optional(), ingested_at: Time });
const SprintRecord = z.object({
  sprintId: z.string(),
  status: z.string().optional(),
  taskIds: z.array(z.string()),
  createdAt: Time,
  completedAt: Maybe,
});
const TaskRecord = z.object({ taskId: z.string(), title: z.string() });
const TaskEvent = z.object({
  taskId: z.string().optional(),
  type: z.string().optional(),
  startTimestamp: Maybe,
  endTimestamp: Maybe,
});

/** Turns the cycles, sprints and tasks among the imported files into Forge's episodes and sprints. */
export function importedHistory(
  store: Store,
  files: readonly Recognised[],
): { episodes: Episode[]; sprints: Sprint[] } {
  const named = (kind: string): string[] => unique(files.filter((file) => file.kind === kind).map(({ name }) => name));
  const read = <T>(kind: string, schema: z.ZodType<T>): T[] =>
    named(kind).flatMap((name) => store.tryReadJson(name, schema) ?? []);
  const titles = new Map(read('task', TaskRecord).map(({ taskId, title }) => [taskId, title]));
  const events = groupBy(read('event', TaskEvent), ({ taskId }) => taskId);
  const records = read('sprint', SprintRecord);

  const tasks = records.flatMap(({ sprintId, taskIds, createdAt }) =>
    taskIds.map((id) => {
      const own = events.get(id) ?? [];
      const times = own.flatMap(({ startTimestamp, endTimestamp }) =>
        [startTimestamp ?? [], endTimestamp ?? []].flat(),
      );
      const friction = own.filter(({ type }) => type === 'friction').length;
      return { ...episodeOf(id, titles.get(id) ?? id, times.length > 0 ? times : [createdAt], [], friction), sprintId };
    }),
  );
  const sprints = records.map(({ sprintId, taskIds, createdAt, completedAt }): Sprint => {
    // Only Forge's own latest sprint is open, so one that was left unfinished closes at its last activity.
    const ends = [createdAt, ...tasks.filter((task) => task.sprintId === sprintId).map(({ endedAt }) => endedAt)];
    return {
      id: sprintId,
      startedAt: createdAt,
      closedAt: completedAt ?? ends.sort().at(-1),
      closedBy: 'import',
      episodeIds: taskIds.map(segment),
    };
  });
  const cycles = [
    ...named('cycle log').flatMap((name) => fromLog(store, name)),
    ...named('cycle archive').flatMap((name) => fromArchive(store, name)),
  ];
  return { episodes: [...cycles, ...tasks], sprints };
}

function fromLog(store: Store, name: string): Episode[] {
  const events = store.readLines(name, CycleEvent);
  const id = posix.basename(posix.dirname(name));
  const files = unique(
    events.flatMap(({ event_type, metadata }) => (event_type === 'file_change' && metadata?.path) || []),
  );
  const friction = events.filter(({ event_type, message }) => event_type === 'error' || message === 'gate.fail').length;
  const times = events.map(({ started_at }) => started_at);
  return times.length > 0 ? [episodeOf(id, events[0]?.initiative_id ?? id, times, files, friction)] : [];
}

function fromArchive(store: Store, name: string): Episode[] {
  const header = Archive.safeParse(
    store.tolerate(name, () => parseFrontMatter(store.readText(name) ?? '', store.path(name)).data),
  ).data;
  return header
    ? [episodeOf(header.cycle_id, header.initiative_id ?? header.cycle_id, [header.ingested_at], [], 0)]
    : [];
}

function episodeOf(id: string, title: string, times: string[], files: string[], friction: number): Episode {
  const [startedAt = '', ...later] = times.toSorted(compareText);
  const significant = files.length > 0 || friction > 0;
  return {
    id: segment(id),
    kind: 'imported',
    title: oneLine(title),
    startedAt,
    endedAt: later.at(-1) ?? startedAt,
    commits: [],
    files,
    friction,
    significant,
    own: false,
    sprintId: 'imported',
  };
}
