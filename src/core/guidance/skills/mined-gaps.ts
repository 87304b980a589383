import { groupBy, inlineCode, sharedCount, terms, unique } from '../../base';
import { eventRef, isJob, type Lesson } from '../../learn';
import { isRoutine, readStep } from './forge/steps';
import { gapOf, isOpenGap, type Gap, type GapSighting } from './gaps';
import { findSkill, type Skill } from './library';
import { validName } from './lint/header';
import type { ReportedFriction } from './reports';
import type { ConversationUse } from './usage';

type Mined = GapSighting & Required<Pick<GapSighting, 'mined'>>;

/** Only so many gaps may be open, and a first scan must leave room for those that people record. */
const NEW_GAPS_PER_SCAN = 4;
/** A job of this many conversations is of high value, and any other of medium. Both may be forged. */
const HIGH_VALUE_REPEATS = 10;
/** An agent that asks once for a skill that does not exist may only have guessed its name. */
const MISSING_REQUESTS = 2;

interface GapSources {
  lessons: readonly Lesson[];
  uses: readonly ConversationUse[];
  frictions: readonly ReportedFriction[];
  /** Skills and personas. */
  known: readonly Skill[];
}

/** The jobs and missing skills that could be gaps, best first. */
export function mineGaps(sources: GapSources): Mined[] {
  return [...sources.lessons.flatMap((lesson) => fromJob(lesson, sources.known)), ...fromMissingSkills(sources)];
}

/** The best few that are not yet registered, and those that bring an open gap up to date. */
export function worthRecording(sightings: readonly Mined[], gaps: readonly Gap[], maxGaps: number): GapSighting[] {
  let room = Math.min(NEW_GAPS_PER_SCAN, maxGaps - gaps.filter(isOpenGap).length);
  const handled = new Set<string>();
  const news: Mined[] = [];
  for (const sighting of sightings) {
    const name = validName(sighting.name);
    const gap = gapOf(gaps, sighting);
    // Two jobs can get one name. The better of them has the gap.
    if (!name || handled.has(gap?.name ?? name) || (gap ? !isOpenGap(gap) : room <= 0)) continue;
    handled.add(gap?.name ?? name);
    if (!gap) room -= 1;
    if (!gap || hasNews(sighting, gap)) news.push(sighting);
  }
  return news;
}

function hasNews({ mined, steps = [] }: Mined, gap: Gap): boolean {
  return (
    mined.encounters > gap.times_encountered ||
    mined.sources[0] !== gap.mined_from ||
    String(steps) !== String(gap.steps) ||
    mined.phrases.some((phrase) => !gap.phrases.includes(phrase))
  );
}

function fromJob(lesson: Lesson, skills: readonly Skill[]): Mined[] {
  const { name = '', steps = [], phrases = [], occurrences } = lesson;
  if (!isJob(lesson) || lesson.status !== 'active' || skills.some((skill) => covers(skill, name, steps))) return [];
  return [
    {
      name,
      description: name,
      steps: steps.map((step) => (step.startsWith('Edit `') ? step : inlineCode(step))),
      evidence: lesson.evidence.toReversed(),
      by: 'forge',
      value: occurrences >= HIGH_VALUE_REPEATS ? 'high' : 'medium',
      mined: { sources: [lesson.id, ...lesson.aliases], encounters: occurrences, phrases },
    },
  ];
}

/** A skill that is named after the job and gives its commands. That agents do not load it is no reason for a second. */
function covers(skill: Skill, name: string, steps: readonly string[]): boolean {
  const own = steps.map((step) => readStep(inlineCode(step))).filter((step) => !isRoutine([step]));
  return (
    sharedCount(terms(skill.name), terms(name)) > 0 &&
    own.every(({ subjects }) => subjects.every((subject) => skill.text.includes(subject)))
  );
}

/** Friction that names a persona is proposed as guidance for that persona instead. */
function fromMissingSkills({ uses, frictions, known }: GapSources): Mined[] {
  const requests = [
    ...uses.flatMap(({ conversationId, spans }) =>
      spans
        .filter((span) => span.outcome === 'missing')
        .map(({ name, eventId, at }) => ({ name, at, origin: conversationId, ref: eventRef(conversationId, eventId) })),
    ),
    ...frictions
      .filter((event) => event.subkind === 'skill_missing' && !findSkill(known, event.persona))
      .map(({ skill, workflow, taskId, id, timestamp, ref }) => ({
        name: skill ?? workflow,
        at: timestamp,
        origin: taskId ?? id,
        ref,
      })),
  ];
  return [...groupBy(requests, ({ name }) => name)].flatMap(([name, asked]): Mined[] => {
    const encounters = unique(asked.map(({ origin }) => origin)).length;
    if (encounters < MISSING_REQUESTS || findSkill(known, name)) return [];
    const excerpt = `An agent needed the skill ${name}, which does not exist.`;
    return [
      {
        name,
        description: validName(name).replaceAll('-', ' '),
        evidence: asked.map(({ ref, at }) => ({ ref, timestamp: at, excerpt })),
        by: 'forge',
        mined: { sources: [`missing:${name}`], encounters, phrases: [] },
      },
    ];
  });
}
