import { posix } from 'node:path';
import { ForgeError, clip, count, day, oneLine, plainText, shortHash } from '../../base';
import { isRisky, listOf, parseCommand, subjectOf, type SimpleCommand } from '../../calls';
import {
  MAX_DESCRIPTION,
  addGuidance,
  capitalise,
  cleanSteps,
  describeCover,
  findOverlap,
  findSkill,
  isSkillFile,
  lackOfRoom,
  levelOf,
  levelUp,
  quotedPhrases,
  readStep,
  readTarget,
  readWrittenStep,
  renderSkill,
  renderStepList,
  summaryOf,
  validName,
  withoutTags,
  type Entry,
  type SkillText,
  type Skill,
  type Step,
} from '../../guidance';
import { isAdvisable, type Evidence, type Lesson } from '../../learn';
import { maskSecrets } from '../../store';
import type { Inputs } from '../inputs';
import type { ProposalDraft } from '../proposal';
import { listingsOfLevelUp, listingsOfNewSkill } from './listings';

type Provenance = Partial<
  Pick<
    ProposalDraft,
    'source' | 'author' | 'rationale' | 'frictions' | 'confidence' | 'lessonId' | 'gapId' | 'notes' | 'score'
  >
> & {
  /** Without `frictions`, each piece counts as one. */
  evidence: Evidence[];
};

export interface SkillUpdate extends Provenance, Partial<Pick<ProposalDraft, 'topic' | 'title' | 'effect'>> {
  /** The name or path of one of the project's skills or personas. */
  skill: string;
  /** Markdown. Escape mined text with `inlineText`. */
  addition: string;
  /** What prompted it, for the level history. */
  origin: string;
  /** A few words that head the addition. */
  capability?: string;
  /** How people ask for the addition. */
  phrases?: string[];
  /** Asked for in those words, the agent still takes the skill's usual steps. */
  withUsualSteps?: boolean;
}

export interface NewSkill extends Provenance {
  name: string;
  /** What it does, best as an imperative such as "run the checks and commit". */
  purpose: string;
  /** Commands or instructions, with the parts that vary written as `{name}`. */
  steps: string[];
  phrases: string[];
  origin?: string;
  /** The skill that calls it. */
  parent?: string;
  /** A model's text, whose steps and pitfalls take the place of any others. */
  written?: SkillText;
  /** Puts the checks that follow each other into one script. */
  scriptChecks?: boolean;
}

/** Starts the topic of every draft made from the template, which must keep its `forged` tags however it is edited. */
export const FORGED_TOPIC = 'forged-skill:';
const MAX_PITFALLS = 3;
const PITFALL_REPEATS = 3;

/** One more capability and level for a skill. Throws when the project has no such skill, or it cannot be read. */
export function draftSkillUpdate(inputs: Inputs, update: SkillUpdate): ProposalDraft {
  const skill = findSkill([...inputs.skills, ...inputs.personas], update.skill);
  if (!skill) throw new ForgeError('not_found', `There is no skill named ${update.skill}.`);
  if (skill.scope === 'user') {
    throw new ForgeError(
      'user_skill',
      `${skill.name} is your own skill for every project. Forge changes only this project's.`,
    );
  }
  const { path, name } = skill;
  const before = readTarget(inputs.tree.root, path) ?? '';
  const clean = (text: string): string => clip(oneLine(maskSecrets(text)), 200);
  const [addition, origin] = [maskSecrets(update.addition), clean(update.origin)];
  const capability = clean(update.capability ?? 'Lessons learned');
  const entry = entryOf(skill, capability, update);
  // A persona has no levels.
  const levelled = isSkillFile(path) || path.includes('skills/');
  const level = levelOf(before) + 1;
  const after = levelled
    ? levelUp(before, path, { capability, addition, origin, entry })
    : addGuidance(before, capability, addition);
  return {
    ...provenanceOf(update, 'level-up', `Prompted by ${origin}.`),
    effect: update.effect,
    category: 'skill-update',
    topic: update.topic ?? `level-up:${name}:${shortHash(addition)}`,
    title:
      update.title ?? `${levelled ? `Level up ${name} to Lv.${level}` : `Update ${name}`}: ${plainText(capability)}`,
    risky: isRisky(addition) || undefined,
    changes: [{ path, before, after }, ...(levelled ? listingsOfLevelUp(inputs.tree, name, level) : [])],
  };
}

/**
 * A new skill or, when one of the project's does the same job, a level-up of that one.
 * Throws when an existing skill already has every step, or the project has no room.
 */
export function draftNewSkill(inputs: Inputs, request: NewSkill): ProposalDraft {
  const name = validName(maskSecrets(request.name));
  const steps = request.written?.steps.map(readWrittenStep) ?? cleanSteps(request.steps).map(readStep);
  if (!name) throw new ForgeError('wrong_call', 'A skill needs a name with some Latin letters or digits in it.');
  if (steps.length === 0) throw new ForgeError('wrong_call', 'A skill needs at least one step.');
  const { purpose, parent } = request;
  const { skills, tree } = inputs;
  const others = skills.filter((skill) => skill.name !== parent || skill.name === name);
  const { same, missing, related } = findOverlap(others, { name, purpose, steps });
  const origin = oneLine(maskSecrets(request.origin ?? `seen ${count(request.evidence.length, 'time')}`));
  const summary = summaryOf({ name, purpose });
  const rationale = `The skill ${summary}. Origin: ${origin}.`;
  const notes = [...(request.notes ?? []), ...steps.filter((step) => step.risky).map(riskNote)];
  if (same && (same.scope === 'user' || missing.length === 0)) throw new ForgeError('refused', describeCover(same));
  if (same) {
    return draftSkillUpdate(inputs, {
      ...request,
      ...provenanceOf(request, 'new-skill', rationale),
      skill: same.path,
      topic: `level-up:${same.name}:${name}`,
      capability: capitalise(name.replaceAll('-', ' ')),
      addition: `Do these in order, and stop at the first that fails.\n\n${renderStepList(steps)}`,
      origin,
      notes: [`${same.name} does nearly the same, so it is levelled up instead of duplicated.`, ...notes],
    });
  }
  const full = lackOfRoom(skills);
  if (full) throw new ForgeError('refused', full);

  const folder = `${inputs.skillFolder}/${name}`;
  const files = renderSkill({
    ...request,
    name,
    steps,
    origin,
    folder,
    date: day(inputs.now),
    composesWith: related.map((skill) => skill.name),
    pitfalls: request.written?.pitfalls.map(({ text }) => text) ?? pitfallsOf(inputs.lessons, steps),
    scriptChecks: request.scriptChecks ?? false,
  });
  return {
    ...provenanceOf({ ...request, notes }, 'new-skill', rationale),

    category: 'new-skill',
    topic: FORGED_TOPIC + name,
    title: `New skill: ${name}`,
    risky: steps.some((step) => step.risky) || undefined,
    changes: [
      ...files.map(({ path, text, executable }) => ({
        path,
        before: readTarget(inputs.tree.root, path),
        after: text,
        executable,
      })),
      ...listingsOfNewSkill(tree, skills, posix.join(folder, 'SKILL.md'), summary),
    ],
  };
}

function provenanceOf(
  given: Provenance,
  source: string,
  rationale: string,
): Omit<ProposalDraft, 'category' | 'topic' | 'title' | 'changes'> {
  const { evidence, confidence, lessonId, gapId, notes, score } = given;
  return {
    source: given.source ?? source,
    author: given.author ?? 'forge',
    rationale: maskSecrets(given.rationale ?? rationale),
    evidence: evidence.map((each) => ({ ...each, excerpt: maskSecrets(each.excerpt) })),
    frictions: given.frictions ?? evidence.map(({ ref }) => ({ id: ref })),
    confidence,
    lessonId,
    gapId,
    score,
    notes: notes?.length ? notes : undefined,
  };
}

/** The way in for the phrases that a skill does not yet answer to. Its description takes as many as fit. */
function entryOf({ description }: Skill, capability: string, update: SkillUpdate): Entry | undefined {
  const quoted = quotedPhrases(update.phrases ?? []);
  const fresh = quoted.filter((phrase) => !description.toLowerCase().includes(phrase.toLowerCase()));
  if (fresh.length === 0) return undefined;
  const subject = withoutTags(plainText(capability)).replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase());
  const extended = fresh
    .map((_, index) => listOf(fresh.slice(0, index + 1), 'or'))
    .map((list) => `${description.replace(/\.?$/, '.')} Also use whenever the user says ${list} (${subject}).`);
  return {
    trigger: `the user says ${listOf(fresh, 'or')}`,
    description: extended.findLast((each) => description !== '' && each.length <= MAX_DESCRIPTION),
    withUsualSteps: update.withUsualSteps ?? false,
  };
}

/** What the project's own lessons say about these commands. One about a single machine does not belong in a shared file. */
function pitfallsOf(lessons: readonly Lesson[], steps: readonly Step[]): string[] {
  const subjects = new Set(steps.flatMap((step) => step.subjects));
  // A command with variables of its own, such as a cross-compilation, is not the step as the skill runs it.
  const isStep = (command: SimpleCommand): boolean =>
    command.variables.length === 0 && subjects.has(subjectOf(command));
  return lessons
    .filter((lesson) => lesson.kind === 'landmine' && isAdvisable(lesson) && lesson.scope === 'repository')
    .filter(
      ({ fix, riskyFix, source, occurrences }) =>
        fix !== null && !riskyFix && (source === 'manual' || occurrences >= PITFALL_REPEATS),
    )
    .filter(({ failing, working }) => [failing, working].some((line) => parseCommand(line ?? '').some(isStep)))
    .slice(0, MAX_PITFALLS)
    .map((lesson) => lesson.rule);
}

function riskNote(step: Step): string {
  return `The step "${clip(oneLine(step.text), 80)}" can destroy work or skip a check.`;
}
