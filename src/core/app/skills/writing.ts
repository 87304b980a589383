// The part of the `skill` dossier in which a model writes the skills that gaps call for.
import { dossierTokens, fitting, type Checking, type Finding } from '../../analyst';
import { ForgeError, clip, count, oneLine, remember, sharedCount, terms, unique } from '../../base';
import { readProposals } from '../../formats';
import {
  checkSkillTexts,
  readNotes,
  readSkills,
  readStep,
  type AssessedGap,
  type Gap,
  type Note,
  type ShownJob,
  type WritingKey,
} from '../../guidance';
import {
  ciChecks,
  conversationOf,
  findLesson,
  guidanceFor,
  isJob,
  isOpen,
  isOwnCommand,
  jobEvidence,
  scriptsFor,
  usualEvidence,
  workedCommands,
  type InstructionFile,
  type Lesson,
} from '../../learn';
import { loadConversation, readCiRuns, type Conversation } from '../../observe';
import { READY_GAPS, admitted, isWaiting } from '../../proposals';
import type { Project } from '../../store';
import { instructionsOf } from '../analyst/instructions';
import type { Gathered } from '../analyst/kind';
import { readCheckout } from '../checkout';
import { inputsOf, worktreeOf } from '../proposals/inputs';
import { admitDrafts, saveProposals, updateBatch, withdrawFor } from '../proposals/submit';

/** Jobs share the room of one dossier. The others wait for the next. */
const MOST_JOBS = 4;
/** With less, too few of the times that a job was done can be shown. With more, they only repeat each other. */
const JOB_TOKENS = { least: 3000, most: 9000 };
/** Of the room, for the project's own words and for its usual commands. */
const GUIDANCE_SHARE = 0.21;
const USUAL_SHARE = 0.09;
const CI_RUNS = 'Ran in CI: ';
const CONTRIBUTING = ['CONTRIBUTING.md', '.github/CONTRIBUTING.md', 'docs/CONTRIBUTING.md'];
/** Most jobs end by handing work over, whatever they are about. */
const BEFORE_HANDOVER = 'must always run before commit push pull request';

/** The gaps that lack nothing but a text and that no answer has seen, most met first. */
export function gapsToWrite(project: Project, shown: ReadonlySet<string>): Gap[] {
  const { assessedGaps, lessons } = inputsOf(project);
  return assessedGaps
    .filter((each) => obstaclesTo(each, lessons).length === 0 && !shown.has(markOf(each.gap)))
    .map(({ gap }) => gap)
    .sort((left, right) => right.times_encountered - left.times_encountered);
}

/** The gap with this id, name or lesson. Throws when it lacks more than a text. */
export function requireWritable(project: Project, subject: string): Gap {
  const { assessedGaps, lessons } = inputsOf(project);
  const named = assessedGaps.find(({ gap }) => [gap.id, gap.name, gap.mined_from].includes(subject));
  if (!named) throw new ForgeError('not_found', `There is no skill gap or proposal ${subject}.`);
  const reasons = obstaclesTo(named, lessons);
  if (reasons.length > 0) throw new ForgeError('refused', `${named.gap.name} cannot be forged. ${reasons.join(' ')}`);
  return named.gap;
}

function obstaclesTo({ gap, unmet }: AssessedGap, lessons: readonly Lesson[]): string[] {
  const { recorded_by, mined_from, steps } = gap;
  const lesson = findLesson(lessons, mined_from ?? '');
  const hasEvidence =
    lesson && isJob(lesson)
      ? isOpen(lesson)
      : recorded_by !== 'forge' || (mined_from?.startsWith('missing:') === true && steps.length > 0);
  if (!hasEvidence) return ['Nobody asks for its commands as one job.'];
  return unmet.flatMap(({ criterion, reason }) => (criterion === 'text' ? [] : reason));
}

export function gatherWriting(
  project: Project,
  waiting: readonly Gap[],
  room: number,
): Gathered<WritingKey> | undefined {
  if (waiting.length === 0) return undefined;
  const { lessons, skills } = inputsOf(project);
  const forJobs = room * (1 - GUIDANCE_SHARE - USUAL_SHARE);
  const gaps = waiting.slice(0, Math.max(1, Math.min(MOST_JOBS, Math.floor(forJobs / JOB_TOKENS.least))));
  const each = Math.min(JOB_TOKENS.most, forJobs / gaps.length - 10);
  const load = remember((id) => loadConversation(project, id));
  const jobs = gaps.map((gap): ShownJob => {
    const lesson = findLesson(lessons, gap.mined_from ?? '');
    const { id: gapId, name } = gap;
    return lesson && isJob(lesson)
      ? { gapId, name, steps: [], ...jobEvidence(lesson, lessons, load, each) }
      : {
          gapId,
          name,
          steps: gap.steps.map((step) => readStep(step).text),
          refs: [],
          text: recordedEvidence(gap, each),
        };
  });
  const listed = skills
    .filter(({ scope }) => scope === 'project')
    .map(({ name, description }) => `Skill ${name}: ${clip(description, 160)}`);
  const topics = gaps.flatMap(({ name, phrases, steps }) => [[name, ...phrases].join(' '), ...steps]);
  const known = [
    ...fitting(listed, String, (room * GUIDANCE_SHARE) / 4),
    scriptsFor(readCheckout(project), jobs.map(({ text }) => text).join('\n'), (room * GUIDANCE_SHARE) / 8),
  ];
  const checks = ciChecks(readCiRuns(project)).map((check) => `${CI_RUNS}${check}`);
  const forUsual = room * USUAL_SHARE - 20;
  const inCi = fitting(checks, String, forUsual / 3);
  const ran = usualEvidence(conversationsBehind(jobs, load), forUsual - dossierTokens(inCi.join('\n')));
  const usual = [...ran, ...inCi].join('\n');
  const left = room * GUIDANCE_SHARE - dossierTokens(known.join('\n')) - 20;
  const guidance = [...known, guidanceFor(guidesOf(project, gaps), [...topics, BEFORE_HANDOVER], left)].join('\n');
  return {
    evidence: [
      ...jobs.map(({ text }, index) => `J${index + 1}\n${text}`),
      ...(usual
        ? [`Other commands of those conversations, commonest first, and the checks of a pull request:\n${usual}`]
        : []),
      `The project's guidance:\n${guidance.trim() || 'none'}`,
    ].join('\n\n'),
    key: { jobs: Object.fromEntries(jobs.map((job, index) => [`J${index + 1}`, job])), usual, guidance },
    shown: gaps.map(markOf),
  };
}

export function checkWriting(project: Project, checking: Checking, key: WritingKey): Finding[] {
  const checkout = readCheckout(project);
  const jobs = Object.values(key.jobs);
  const conversations = conversationsBehind(jobs, (id) => loadConversation(project, id));
  return checkSkillTexts(checking, key, {
    skills: readSkills(project),
    isOwn: (command) => isOwnCommand(command, checkout),
    holds: (path) => (checkout.sizeOf(path) ?? 'missing') !== 'missing',
    worked: workedCommands(conversations, [
      ...jobs.flatMap(({ steps }) => steps),
      ...key.usual.split('\n').flatMap((line) => (line.startsWith(CI_RUNS) ? line.slice(CI_RUNS.length) : [])),
    ]),
  });
}

/** Drafts the skills that the stored answers hold, and withdraws those that they no longer do. None waits for room. */
export async function draftWritten(project: Project): Promise<void> {
  const inputs = inputsOf(project);
  const drafts = [(await READY_GAPS.draft(inputs)) ?? []].flat();
  await project.store.withLock(() => {
    const ids = new Set(admitDrafts(project, drafts).map(({ id }) => id));
    withdrawFor(project, [READY_GAPS], inputs);
    const written = new Set(inputs.assessedGaps.flatMap(({ gap, written: text }) => (text ? gap.id : [])));
    const own = readProposals(project).filter(({ id, gapId }) => ids.has(id) && written.has(gapId ?? ''));
    saveProposals(project, own.filter((each) => each.status === 'pending' || isWaiting(each)).map(admitted));
    updateBatch(project);
  });
}

function conversationsBehind(
  jobs: readonly ShownJob[],
  load: (id: string) => Conversation | undefined,
): Conversation[] {
  return unique(jobs.flatMap(({ refs }) => refs.map((ref) => conversationOf({ ref })))).flatMap((id) => load(id) ?? []);
}

/**
 * The guide for contributors and the team's notes bind a skill as the instruction files do. The note whose title is nearest
 * to a job is shown whole, and of the others only the lines that bear on them.
 */
function guidesOf(project: Project, gaps: readonly Gap[]): InstructionFile[] {
  const tree = worktreeOf(project);
  const notes = readNotes(tree);
  const asked = gaps.map(({ name, phrases }) => terms([name, ...phrases].join(' ')));
  const bearing = ({ title }: Note): number => Math.max(...asked.map((words) => sharedCount(words, terms(title))));
  const nearest = notes.filter((note) => bearing(note) > 1).sort((one, other) => bearing(other) - bearing(one));
  const own = instructionsOf(project);
  return [
    ...nearest.slice(0, 1).map(({ path, text }) => ({ path, text })),
    ...own.filter(({ isSkill }) => !isSkill),
    ...CONTRIBUTING.map((path) => ({ path, text: tree.read(path) ?? '', isSkill: true })),
    ...notes.map(({ path, text }) => ({ path, text, isSkill: true })),
    ...own.filter(({ isSkill }) => isSkill),
  ];
}

/** A gap is asked about again each time that its encounters have doubled. */
function markOf({ id, times_encountered }: Gap): string {
  return `${id} ${Math.floor(Math.log2(times_encountered))}`;
}

function recordedEvidence(
  { name, description, times_encountered, phrases, steps, encounter_log }: Gap,
  room: number,
): string {
  const lines = [
    `Recorded ${count(times_encountered, 'time')} as ${name}: ${description ?? ''}`,
    ...phrases.map((phrase) => `User: ${phrase}`),
    ...steps.map(readStep).map(({ isCommand, text }) => `${isCommand ? 'Ran' : 'Step'}: ${text}`),
    ...unique(encounter_log.flatMap(({ note, context }) => note ?? context ?? [])).map((note) => `Note: ${note}`),
  ];
  return fitting(lines.map(oneLine), String, room).join('\n');
}
