import * as z from 'zod';
import { Answer, asImported } from '../../analyst';
import {
  appendToSection,
  parseJson,
  parseJsonLines,
  parseYaml,
  shortHash,
  splitSections,
  yamlValue,
  type Problem,
} from '../../base';
import { FORGED, GAPS, RELATIONS, editRegistry, withoutThemeList } from '../../formats';
import { Lesson, isHandwrittenEntry, parseBlocks } from '../../learn';
import { maskSecrets, maskValue, type Store } from '../../store';
import { takeRecorded } from './forge-store';
import type { Recognised } from './recognise';

const Fields = z.record(z.string(), z.unknown());

export interface Incoming extends Recognised {
  file: string;
  text: string;
}

/** Adds a file to the store without replacing anything there, and gives what it had to leave out. The caller holds the lock. */
export function mergeIntoStore(store: Store, incoming: Incoming): Problem[] {
  const { kind, name, file } = incoming;
  if (name.endsWith('.jsonl')) return mergeLines(store, incoming);
  if (kind === 'recorded lesson') return (takeRecorded(store, parseJson(incoming.text, Lesson, file)), []);
  const text = masked(incoming);
  const current = store.readText(name);
  if (kind === 'brain index') return mergeBrainIndex(store, { ...incoming, text }, current);
  if (current === undefined) store.writeText(name, text);
  else if (current === text) return [];
  else if (kind === 'landmine file') store.writeText(name, mergeLandmines(current, text));
  else if (kind === 'theme index') store.writeText(name, mergeIndex(current, text));
  else if (kind.endsWith('registry')) return mergeRegistry(store, { ...incoming, text });
  else return [setAside(store, name, text, { file, message: `the store already has another ${name}` })];
  return [];
}

function setAside(store: Store, name: string, text: string, problem: Problem): Problem {
  const aside = `imported/${shortHash(text)}/${name}`;
  store.writeText(aside, text);
  return { ...problem, message: `${problem.message}; a copy is at ${aside}` };
}

function masked({ kind, name, file, text }: Incoming): string {
  if (name.endsWith('.yaml')) yamlValue(text, file);
  if (!name.endsWith('.json')) return maskSecrets(text);
  // Capture is something that a person turns on here, having read the notice.
  const value =
    kind === 'trajectory configuration'
      ? { ...parseJson(text, Fields, file), enabled: false }
      : kind === 'answer'
        ? asImported(parseJson(text, Answer, file))
        : parseJson(text, z.unknown(), file);
  return `${JSON.stringify(value, maskValue, 2)}\n`;
}

function mergeLines(store: Store, { kind, name, file, text }: Incoming): Problem[] {
  const { records, problems } = parseJsonLines(text, Fields, file);
  const mark = kind === 'confirmation log' ? { imported: true } : {};
  const keyOf = (record: Record<string, unknown>): string =>
    JSON.stringify(kind === 'goal list' ? [record.id, record.title] : { ...record, ...mark }, maskValue);
  const known = new Set(store.readLines(name, Fields).map(keyOf));
  const added = records.filter((record) => !known.has(keyOf(record)));
  store.appendLines(
    name,
    added.map((record): unknown => JSON.parse(JSON.stringify({ ...record, ...mark }, maskValue))),
  );
  return problems;
}

function mergeLandmines(current: string, incoming: string): string {
  const entries = parseBlocks(incoming).filter(
    (block) => isHandwrittenEntry(block) && !current.includes(block.lines[0] ?? ''),
  );
  return (['Active', 'Resolved'] as const).reduce((text, heading) => {
    const lines = entries.filter(({ section }) => section === heading.toLowerCase()).flatMap((block) => block.lines);
    return lines.length > 0
      ? appendToSection(text, new RegExp(`^${heading}`, 'i'), `${heading} Landmines`, lines)
      : text;
  }, current);
}

function mergeIndex(current: string, incoming: string): string {
  const listed = splitSections(incoming).filter(({ heading = '' }) => !/^Format\b/.test(heading));
  const added = listed
    .flatMap(({ lines }) => lines)
    .filter((line) => {
      const link = /^[-*] \[.*?\](\(\.\/themes\/[^)]+\))/.exec(line)?.[1];
      return link !== undefined && !current.includes(link);
    });
  return added.length > 0 ? appendToSection(current, /^Theme pages/i, 'Theme pages', added) : current;
}

/** Forge's list of themes is made again afterwards, so only the rest of either page counts. */
function mergeBrainIndex(store: Store, { name, file, text }: Incoming, current = ''): Problem[] {
  const [theirs, ours] = [withoutThemeList(text), withoutThemeList(current)];
  if (theirs === null || theirs === ours) return [];
  if (ours !== null) return [setAside(store, name, theirs, { file, message: `the store already has another ${name}` })];
  store.writeText(name, theirs);
  return [];
}

function mergeRegistry(store: Store, { name, file, text }: Incoming): Problem[] {
  const registry = [GAPS, FORGED, RELATIONS].find((each) => each.name === name);
  if (!registry) return [];
  const { key } = registry;
  const records = parseYaml(text, Fields, file)[key] ?? [];
  const clashes = editRegistry<unknown, string[]>(store, registry, (document) => {
    const own = Fields.parse(document.toJS())[key] ?? [];
    const known = new Set(Object.values(own).map((record) => JSON.stringify(record)));
    return Object.entries(records).flatMap(([at, record]: [string, unknown]) => {
      if (registry.shape === 'map') {
        if (!document.hasIn([key, at])) document.setIn([key, at], document.createNode(record));
        else if (!known.has(JSON.stringify(record))) return at;
      } else if (!known.has(JSON.stringify(record))) {
        document.addIn([key], document.createNode(withFreeId(record, Object.values(own))));
      }
      return [];
    });
  });
  return clashes.length > 0
    ? [setAside(store, name, text, { file, message: `the store already has ${clashes.join(', ')}` })]
    : [];
}

/** Every registry numbers its gaps from one, so an imported gap whose id is taken gets a suffix. */
function withFreeId(record: unknown, others: unknown[]): unknown {
  const fields = Fields.safeParse(record).data;
  const taken = fields?.id !== undefined && others.some((other) => Fields.safeParse(other).data?.id === fields.id);
  return taken ? { ...fields, id: `${fields.id}-${shortHash(JSON.stringify(record)).slice(0, 4)}` } : record;
}
