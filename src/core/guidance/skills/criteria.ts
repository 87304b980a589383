import { count, splitSpans } from '../../base';
import { findOverlap, type Overlap } from './forge/similar';
import { readStep, readWrittenStep, type Step } from './forge/steps';
import type { SkillText, SkillVerdict } from './forge/written';
import { GAP_STATUSES, isOpenGap, type Gap } from './gaps';
import { MAX_SKILLS, type Skill } from './library';
import { validName } from './lint/header';

export interface Unmet {
  criterion: 'open' | 'curriculum' | 'encounters' | 'value' | 'steps' | 'unique' | 'confidence' | 'room' | 'text';
  /** A sentence for the user. */
  reason: string;
}

export interface AssessedGap {
  gap: Gap;
  steps: Step[];
  overlap: Overlap;
  /** The skill that forging would level up, instead of making a new one. */
  levelsUp?: Skill;
  /** What a model wrote for it. */
  written?: SkillText;
  /** Empty when the gap may be forged. */
  unmet: Unmet[];
}

/** What an agent's curriculum, imported into the store, says about forging. */
export interface CurriculumStanding {
  /** Why forging is locked, or undefined when it is allowed. */
  locked?: string;
  /** The agent's competence from 0 to 1, when its stage file gives one. */
  competence?: number;
  /** By category. */
  confidences: ReadonlyMap<string, number>;
}

/** One step is a rule, and needs no skill. */
const MIN_STEPS = 2;
/** The share of its encounters in which a procedure must have worked. Judgement has more to prove than a chore. */
const LEAST_CONFIDENCE = { utility: 0.3, analytical: 0.6 };
const UNWRITTEN =
  'Forge knows the requests and the commands. You, or a model by way of the `skill` dossier, must write it.';

/** Every gap with the forge criteria that it fails. `threshold` is the number of encounters that one needs. */
export function assessGaps(
  gaps: readonly Gap[],
  skills: readonly Skill[],
  threshold: number,
  standing: CurriculumStanding | undefined,
  verdicts: readonly SkillVerdict[],
): AssessedGap[] {
  return gaps.map((gap) => {
    const { text: written, declined } = verdicts.findLast(({ gapId }) => gapId === gap.id) ?? {};
    const steps = written?.steps.map(readWrittenStep) ?? stepsOf(gap);
    if (!isOpenGap(gap)) {
      const reason = GAP_STATUSES.includes(gap.status)
        ? `It is ${gap.status.replaceAll('-', ' ')}.`
        : `Its status is "${gap.status}", where an open gap has "registered".`;
      return { gap, steps, overlap: { missing: steps, related: [] }, unmet: [{ criterion: 'open', reason }] };
    }
    const others = skills.filter((skill) => skill.name !== gap.related_skill || skill.name === gap.name);
    const overlap = findOverlap(others, {
      name: written?.name ?? validName(gap.name),
      purpose: written?.purpose ?? gap.description ?? '',
      steps,
    });
    const levelsUp = overlap.same?.scope === 'project' && overlap.missing.length > 0 ? overlap.same : undefined;
    const measured = standing?.confidences.get(gap.category ?? '') ?? standing?.competence;
    const value = gap.estimated_value;
    const reasons: Record<Exclude<Unmet['criterion'], 'open'>, string | false | undefined> = {
      curriculum: standing?.locked,
      encounters:
        gap.times_encountered < threshold &&
        `It was met ${count(gap.times_encountered, 'time')}, and needs ${threshold} encounters.`,
      value:
        !['medium', 'high', 'critical'].includes(value ?? '') &&
        `Its value is ${value ?? 'not estimated'}, and must be medium or high.`,
      steps: steps.length < MIN_STEPS && `It has ${count(steps.length, 'known step')}, and a skill needs ${MIN_STEPS}.`,
      unique: overlap.same && !levelsUp && describeCover(overlap.same),
      confidence: lackOfConfidence(gap, measured),
      room: !overlap.same && lackOfRoom(skills),
      text: declined ? `A model found it no skill: ${declined}` : !written && isMined(gap) && UNWRITTEN,
    };
    const unmet = Object.entries(reasons).flatMap(([criterion, reason]) =>
      reason ? [{ criterion: criterion as Unmet['criterion'], reason }] : [],
    );
    return { gap, steps, overlap, levelsUp, written, unmet };
  });
}

/** Only Forge has seen it, so nobody has said what it is for. Commands without reasons make a poor skill. */
function isMined({ recorded_by, mined_from, encounter_log: log }: Gap): boolean {
  return recorded_by === 'forge' && !mined_from?.startsWith('missing:') && log.every(({ by }) => by !== 'person');
}

/** Why the project may not have another skill, or undefined when it may. */
export function lackOfRoom(skills: readonly Skill[]): string | undefined {
  const own = skills.filter((skill) => skill.scope === 'project').length;
  return own < MAX_SKILLS
    ? undefined
    : `The project has ${own} skills, and the limit is ${MAX_SKILLS}. Delete one first.`;
}

function confidenceNeededBy({ type }: Gap): number {
  return type === 'utility' ? LEAST_CONFIDENCE.utility : LEAST_CONFIDENCE.analytical;
}

export function describeCover({ name, scope }: Skill): string {
  return `${scope === 'user' ? 'Your own skill' : 'The skill'} ${name} already covers it.`;
}

/** A gap that another tool recorded has no steps, but its log may quote the commands. */
function stepsOf({ steps, encounter_log: log }: Gap): Step[] {
  const quoted = log.map(({ note, context }) =>
    splitSpans(`${note ?? ''} ${context ?? ''}`).flatMap((span) =>
      span.code && span.text.includes(' ') ? span.text : [],
    ),
  );
  const [fullest = []] = quoted.toSorted((left, right) => right.length - left.length);
  return (steps.length > 0 ? steps : fullest).map(readStep);
}

function lackOfConfidence(gap: Gap, measured: number | undefined): string | undefined {
  const needed = confidenceNeededBy(gap);
  const worked = Math.max(gap.times_encountered - (gap.times_failed ?? 0), 0);
  const confidence = measured ?? (gap.times_encountered === 0 ? needed : worked / gap.times_encountered);
  if (confidence >= needed) return undefined;
  const basis =
    measured === undefined ? `With success in ${worked} of ${gap.times_encountered} encounters` : 'By the curriculum';
  const shown = (Math.floor(confidence * 100 + 1e-9) / 100).toFixed(2);
  const kind = gap.type === 'utility' ? 'a utility' : 'an analytical';
  return `${basis}, confidence is ${shown}, and ${kind} gap needs ${needed.toFixed(2)}.`;
}
