import { ForgeError, oneLine, shortHash } from '../base';
import { maskSecrets, type Project } from '../store';
import type { Evidence } from './evidence';
import { Lesson } from './lesson';

const FOLDER = 'lessons/recorded';

/** A landmine that someone states, rather than one that Forge mined. */
export interface LandmineRecord {
  title: string;
  /** What to do instead. */
  rule?: string;
  failing?: string;
  error?: string;
  fix?: string;
  paths?: string[];
  trigger?: Lesson['trigger'];
  evidence?: Evidence[];
  recordedBy: NonNullable<Lesson['recordedBy']>;
  deadEnds?: string[];
  diagnosticPath?: string;
  module?: string;
  severity?: Lesson['severity'];
}

/** Stores a landmine. Recording the same words again gives the one already stored. */
export function recordLandmine(project: Project, record: LandmineRecord): Lesson {
  const lesson = landmineFrom(record, project.now().toISOString());
  const name = recordName(lesson.id);
  if (lesson.evidence.length === 0) {
    lesson.evidence = [{ ref: `store:${name}`, timestamp: lesson.firstSeen, excerpt: lesson.rule, label: 'Recorded' }];
  }
  const existing = project.store.readJson(name, Lesson);
  if (!existing) project.store.writeJson(name, lesson);
  return existing ?? lesson;
}

export function readRecorded(project: Project): Lesson[] {
  return project.store.list(FOLDER, '.json').flatMap((name) => project.store.tryReadJson(name, Lesson) ?? []);
}

export function recordName(lessonId: string): string {
  return `${FOLDER}/${lessonId}.json`;
}

export function landmineFrom(record: LandmineRecord, at: string): Lesson {
  const title = clean(record.title);
  if (!title) throw new ForgeError('wrong_call', 'A landmine needs a title.');
  const rule = clean(record.rule) ?? title;
  const paths = record.paths ?? [];
  return {
    id: `note-${shortHash(title, rule, ...paths)}`,
    aliases: [],
    confidence: 'sure',
    kind: 'landmine',
    source: 'manual',
    status: 'active',
    title,
    rule,
    failing: clean(record.failing) ?? null,
    error: clean(record.error) ?? null,
    fix: clean(record.fix) ?? null,
    scope: 'repository',
    occurrences: 1,
    days: 1,
    firstSeen: at,
    lastSeen: at,
    agents: [],
    // A person who takes the trouble to write one down knows more than a count of two or three conversations says.
    score: (record.recordedBy === 'person' ? 4 : 1.5) * (record.severity === 'high' ? 2 : 1),
    paths,
    evidence: (record.evidence ?? []).map((each) => ({ ...each, excerpt: maskSecrets(each.excerpt) })),
    sightings: [],
    trigger: record.trigger,
    recordedBy: record.recordedBy,
    deadEnds: record.deadEnds?.flatMap((each) => clean(each) ?? []),
    diagnosticPath: clean(record.diagnosticPath),
    module: clean(record.module),
    severity: record.severity,
  };
}

function clean(text: string | undefined): string | undefined {
  return oneLine(maskSecrets(text ?? '')) || undefined;
}
