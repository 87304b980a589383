import * as z from 'zod';
import {
  Text,
  TextList,
  compareText,
  contentOf,
  escapeBlocks,
  findSection,
  inlineText,
  itemsOf,
  oneLine,
  parseHeaded,
  renderFrontMatter,
  slug,
  splitSections,
  unescapeBlocks,
  unescapeText,
} from '../../base';
import { DEVIATION_TYPES, OUTCOMES, type Account, type Retrospective } from '../../reflect';
import { REMAINDER_NOTE, type Project, type Store } from '../../store';

export const RETROSPECTIVES = 'forge/retrospectives';
/** A retrospective has fewer lines than this. */
export const RETROSPECTIVE_CAP = 40;
const MAX_WORKED = 3;
const MAX_WENT_WRONG = 5;

const Header = z.object({
  timestamp: z.string().refine((text) => /^\d{4}-/.test(text) && !Number.isNaN(Date.parse(text)), 'not an ISO date'),
  task: Text,
  skills_used: TextList,
  duration_estimate: Text.nullish(),
  deviation_type: z.enum(DEVIATION_TYPES),
  confidence_low_points: TextList,
  outcome: z.enum(OUTCOMES),
  episode: Text.optional(),
  inferred: z.boolean().optional(),
  unread_model_text: z.boolean().optional(),
  lessons: TextList,
  pattern: Text.optional(),
  pattern_summary: Text.optional(),
});

const NOTHING = '_(none observed)_';

/** Parsing YAML is slow, and the views ask after every change, so each file is parsed once for each text. */
const parsed = new Map<string, { text: string; retrospective: Retrospective }>();

/** Every readable retrospective, oldest first. The others are added to the store's problems. */
export function readRetrospectives({ store }: Project): Retrospective[] {
  const read = (name: string): Retrospective | undefined => {
    const [file, text] = [store.path(name), store.readText(name) ?? ''];
    if (text.startsWith(REMAINDER_NOTE)) return undefined;
    const known = parsed.get(file);
    const retrospective = known?.text === text ? known.retrospective : parseRetrospective(text, name, file);
    parsed.set(file, { text, retrospective });
    return retrospective;
  };
  return store
    .list(RETROSPECTIVES, '.md')
    .flatMap((name) => store.tolerate(name, () => read(name)) ?? [])
    .sort((left, right) => compareText(left.timestamp, right.timestamp) || compareText(left.name, right.name));
}

/** Throws `MalformedFile`. */
export function parseRetrospective(text: string, name: string, file = name): Retrospective {
  const { header, body } = parseHeaded(text, Header, file);
  const sections = splitSections(body);
  const part = (heading: RegExp): string => contentOf(findSection(sections, heading)).replace(/^_\(none.*\)_$/, '');
  const plan = part(/^plan vs/i).split(/^(?:- )?\*\*(Planned|Actual|Deviation):\*\*/m);
  const planPart = (label: string): string =>
    plan.includes(label) ? unescapeText(oneLine(plan[plan.indexOf(label) + 1] ?? '')) : '';
  const notes = unescapeText(oneLine(unescapeBlocks(part(/^for the next agent/i))));
  return {
    name,
    episodeId: header.episode,
    timestamp: toUtc(header.timestamp),
    task: header.task,
    skillsUsed: header.skills_used,
    duration: header.duration_estimate ?? '',
    deviationType: header.deviation_type,
    lowConfidence: header.confidence_low_points,
    outcome: header.outcome,
    inferred: header.inferred ?? false,
    ...(header.unread_model_text && { isUnread: true }),
    lessonIds: header.lessons,
    pattern: header.pattern,
    patternSummary: header.pattern_summary,
    planned: planPart('Planned'),
    actual: planPart('Actual'),
    deviation: planPart('Deviation'),
    worked: itemsOf(part(/^what worked/i)).map(unescapeText),
    wentWrong: itemsOf(part(/^what went wrong/i)).map(unescapeText),
    lesson: unescapeText(oneLine(unescapeBlocks(part(/^lessons? learn/i)))),
    ...(notes && { notes }),
    tags: itemsOf(part(/^tags/i))
      .flatMap((item) => item.split(/[,[\]]| (?=#)/))
      .map((tag) => tag.replace(/[`#"]/g, '').trim())
      .filter(Boolean),
  };
}

/** Every field takes one line and the lists are cut, so the text is always under the cap. */
export function renderRetrospective(retrospective: Retrospective): string {
  const { episodeId, lessonIds, pattern, patternSummary, worked, wentWrong, lesson, notes, tags } = retrospective;
  const list = (items: string[]): string[] =>
    items.length > 0 ? items.map((item) => `- ${inlineText(item)}`) : [NOTHING];
  const header = {
    timestamp: retrospective.timestamp,
    task: oneLine(retrospective.task),
    skills_used: retrospective.skillsUsed.map(oneLine),
    duration_estimate: oneLine(retrospective.duration),
    deviation_type: retrospective.deviationType,
    confidence_low_points: retrospective.lowConfidence.map(oneLine),
    outcome: retrospective.outcome,
    episode: episodeId,
    inferred: retrospective.inferred,
    unread_model_text: retrospective.isUnread || undefined,
    lessons: lessonIds.length > 0 ? lessonIds : undefined,
    pattern: pattern && oneLine(pattern),
    pattern_summary: patternSummary && oneLine(patternSummary),
  };
  const body = [
    '## Plan vs Actual',
    `**Planned:** ${inlineText(retrospective.planned)}`,
    `**Actual:** ${inlineText(retrospective.actual)}`,
    `**Deviation:** ${inlineText(retrospective.deviation)}`,
    '',
    '## What Worked',
    ...list(worked.slice(0, MAX_WORKED)),
    '',
    '## What Went Wrong',
    ...list(
      wentWrong.slice(0, MAX_WENT_WRONG - Number(Boolean(notes)) - Number(Boolean(notes && retrospective.isUnread))),
    ),
    '',
    '## Lesson Learned',
    escapeBlocks(inlineText(lesson)) || NOTHING,
    '',
    ...(notes ? ['## For the Next Agent', escapeBlocks(inlineText(notes)), ''] : []),
    '## Tags',
    tags.map(oneLine).join(', ') || NOTHING,
  ];
  return renderFrontMatter(header, `${body.join('\n')}\n`);
}

/** A time with no zone is read as UTC, so that every machine puts the files in the same order. */
function toUtc(timestamp: string): string {
  return new Date(/[T ]\d\d:\d\d[\d:.]*$/.test(timestamp) ? `${timestamp}Z` : timestamp).toISOString();
}

/** The name that an episode's retrospective already has among its `owned` files, or else a free one. */
export function retrospectiveName(store: Store, { endedAt, title }: Account, owned: readonly string[]): string {
  const earlier = owned.find((name) => name.startsWith(`${RETROSPECTIVES}/`) && store.exists(name));
  const stem = `${RETROSPECTIVES}/${endedAt.slice(0, 19).replace('T', '-').replaceAll(':', '')}-${slug(title, 40) || 'episode'}`;
  let name = `${stem}.md`;
  for (let copy = 2; store.exists(name); copy += 1) name = `${stem}-${copy}.md`;
  return earlier ?? name;
}
