import { posix } from 'node:path';
import * as z from 'zod';
import { findSection, parseFrontMatter, parseJson, parseJsonLines, splitSections, yamlValue } from '../../base';
import { ARCHIVES, LOGS, QUEUE, parseRetrospective, parseTheme } from '../../formats';
import { levelOf } from '../../guidance';
import type { SourceFile } from './walk';

/** What a source file is, and its name in the store. */
export interface Recognised {
  kind: string;
  name: string;
}

/** Files in their own system's layout keep their names. The first match counts, and its group is the name. */
const BY_PATH: [kind: string, pattern: RegExp, prefix?: string][] = [
  ['chronicle', /\/(chronicle\/signals\.jsonl)$/],
  ['retrospective', /\/(retrospectives\/[^/]+\.md)$/, 'forge/'],
  ['proposal document', /\/((?:mutation|skill)-proposals\/[^/]+\.md)$/, 'forge/'],
  ['landmine file', /\/(cartographer\/landmines\.md)$/],
  ['map', /\/(cartographer\/.+\.md)$/],
  ['trajectory log', /\/(trajectories\/[^/]+\.jsonl)$/],
  ['trajectory configuration', /\/(trajectory-config\.json)$/],
  ['fix journal', /\/(quality-gate\/fix-journal-[^/]+\.md)$/],
  ['cairn', /\/(cairn\/cairn-[^/]+\.md)$/],
  ['queue file', /\/enhancement-proposals\/queue\/([^/]+\/[^/]+\.json)$/, `${QUEUE}/`],
  ['friction log', /\/(\.forge\/cache\/FRICTION-[^/]+\.jsonl)$/],
  ['gap registry', /\/(meta\/skill-gaps\.yaml)$/],
  ['skill registry', /\/(forged-skills\.yaml)$/, 'world/'],
  ['relation registry', /\/(skill-relations\.yaml)$/, 'world/'],
  ['goal list', /\/(aspirations\.jsonl)$/, 'world/'],
  [
    'curriculum file',
    /\/(agents\/[^/]+\/(?:curriculum|developmental-stage)\.yaml|world\/knowledge\/tree\/_tree\.yaml)$/,
  ],
  ['agent record', /\/((?:meta\/|world\/(?:board\/|conventions\/)?)[^/]+\.(?:jsonl|yaml|md))$/],
  ['cycle log', /\/(_logs\/[^/]+\/events\.jsonl)$/],
  ['cycle file', /\/(_logs\/[^/]+\/(?:brain-gaps\.jsonl|user-questions\.(?:md|json)|user-feedback\.md|retro\.md))$/],
  ['cycle archive', /\/(brain\/cycles\/_raw\/[^/]+\.md)$/],
  ['theme', /\/(brain\/(?:cycles|forge-dev|projects\/[^/]+)\/themes\/(?!README)[^/]+\.md)$/],
  [
    'theme index',
    /\/(brain\/(?:cycles|forge-dev|projects\/[^/]+)\/(?:patterns|antipatterns|decisions|operations|reference)\.md)$/,
  ],
  ['brain index', /\/(brain\/INDEX\.md)$/],
  ['pattern file', /\/(forge\/patterns\.md)$/],
];

const Fields = z.record(z.string(), z.unknown()).catch({});

/**
 * Knows a file by its place, or else by its content, so loose copies are taken in too. Loose themes go to `wiki`, and
 * without one a file is known by its place alone.
 * Throws when the file is malformed, and gives undefined when it is nothing that Forge keeps.
 */
export function recognise({ file, path }: SourceFile, text: string, wiki?: string): Recognised | undefined {
  const [placed] = BY_PATH.flatMap(([kind, pattern, prefix = '']) => {
    const name = pattern.exec(`/${path}`)?.[1];
    return name ? { kind, name: prefix + name } : [];
  });
  const found = placed ?? (wiki === undefined ? undefined : byContent(posix.basename(path), text, file, wiki));
  if (found?.kind === 'theme') parseTheme(text, { brain: 'project', name: found.name, file });
  if (found?.kind === 'retrospective') parseRetrospective(text, found.name, file);
  // Some systems put colons in file names, which Windows forbids.
  return found && { ...found, name: found.name.replace(/[:*?"<>|\\]/g, '-') };
}

/** An id from a file, made safe as one segment of a path. */
export function segment(id: unknown): string {
  return String(id)
    .replace(/[^\w.-]/g, '-')
    .replace(/^\./, '-')
    .slice(0, 180);
}

function byContent(base: string, text: string, file: string, wiki: string): Recognised | undefined {
  if (base.endsWith('.md')) return fromMarkdown(base, text, file, wiki);
  if (base.endsWith('.json')) return fromJson(base, parseJson(text, z.unknown(), file));
  if (/\.ya?ml$/.test(base)) {
    const { gaps, config } = Fields.parse(yamlValue(text, file));
    if (Array.isArray(gaps)) return { kind: 'gap registry', name: 'meta/skill-gaps.yaml' };
    return 'forge_threshold' in Fields.parse(config)
      ? { kind: 'gap configuration', name: 'core/config/skill-gaps.yaml' }
      : undefined;
  }
  const [first = {}] = parseJsonLines(text, Fields, file).records;
  if (first.event_id && first.cycle_id)
    return { kind: 'cycle log', name: `${LOGS}/${segment(first.cycle_id)}/events.jsonl` };
  return String(first.id).startsWith('asp-') && first.goals
    ? { kind: 'goal list', name: 'world/aspirations.jsonl' }
    : undefined;
}

function fromJson(base: string, value: unknown): Recognised | undefined {
  if (Array.isArray(value)) {
    return value.some((record) => Fields.parse(record).target_path)
      ? { kind: 'queue file', name: `${QUEUE}/imported/${base}` }
      : undefined;
  }
  const { eventId, id, type, timestamp, sprintId, taskId, taskIds, title } = Fields.parse(value);
  const stored = (kind: string, name: string): Recognised => ({ kind, name: `.forge/store/${name}.json` });
  if (eventId || (id && type && timestamp))
    return stored('event', `events/${segment(sprintId ?? 'none')}/${segment(eventId ?? id)}`);
  if (sprintId && taskIds) return stored('sprint', `sprints/${segment(sprintId)}`);
  return sprintId && taskId && title ? stored('task', `tasks/${segment(taskId)}`) : undefined;
}

function fromMarkdown(base: string, text: string, file: string, wiki: string): Recognised | undefined {
  const { data = {}, body } = parseFrontMatter(text, file);
  if (base === 'SKILL.md')
    return levelOf(text) > 0 || data.forged === true ? { kind: 'levelled skill', name: base } : undefined;
  if (base === 'profile.md') return { kind: 'profile', name: `${wiki}/${base}` };
  if (data.source_type === 'cycle') return { kind: 'cycle archive', name: `${ARCHIVES}/${base}` };
  if (data.cycle_id && base === 'retro.md')
    return { kind: 'cycle file', name: `${LOGS}/${segment(data.cycle_id)}/${base}` };
  if (data.deviation_type) return { kind: 'retrospective', name: `forge/retrospectives/${base}` };
  if (data.title && data.category) return { kind: 'theme', name: `${wiki}/themes/${base}` };
  const sections = splitSections(body);
  if (findSection(sections, /^Theme pages/)) return { kind: 'theme index', name: `${wiki}/${base}` };
  return findSection(sections, /^Active Landmines/)
    ? { kind: 'landmine file', name: 'cartographer/landmines.md' }
    : undefined;
}
