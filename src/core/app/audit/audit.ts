import { readAnswered } from '../../analyst';
import { ForgeError } from '../../base';
import { guardedAct } from '../../brief';
import {
  Paired,
  answeredFindings,
  findContradictions,
  findDuplicates,
  findOverBudget,
  findUnloaded,
  inOrder,
  isEditable,
  staleFindings,
  type AuditFinding,
} from '../../guidance';
import { findLesson, stateLandmine, type Lesson } from '../../learn';
import { ON_REQUEST, admitted, isWaiting, type Inputs } from '../../proposals';
import type { Project } from '../../store';
import { isGuarded } from '../agents/guard-log';
import type { Context } from '../context';
import { inputsOf } from '../proposals/inputs';
import { admitDrafts, saveProposals, updateBatch } from '../proposals/submit';
import { change } from '../publish';
import { readIgnored } from './ignored';

export interface ListedFinding extends Omit<AuditFinding, 'repair' | 'guard'> {
  /** What Forge offers: a change to review, or a guard, which may be on already. */
  remedy?: 'repair' | 'guard' | 'guarded';
}

/** What is untrue, unread, ignored or too long in the project's guidance, the weightiest first. It needs no scan. */
export async function auditGuidance({ project }: Pick<Context, 'project'>): Promise<ListedFinding[]> {
  const inputs = inputsOf(project);
  return (await findingsOf(project, inputs)).map((finding) => {
    const { repair, guard, ...listed } = finding;
    if ((repair || finding.code === 'stale') && isEditable(finding.file)) return { ...listed, remedy: 'repair' };
    const lesson = guardingLesson(inputs.lessons, finding);
    if (lesson && isGuarded(project, lesson)) return { ...listed, remedy: 'guarded' };
    return lesson || guard ? { ...listed, remedy: 'guard' } : listed;
  });
}

/** Puts a finding's repair up for review, and gives the id of its proposal. */
export async function proposeFix({ project }: Context, id: string): Promise<string> {
  const inputs = inputsOf(project);
  const findings = await findingsOf(project, inputs);
  const draft = await ON_REQUEST.fix(inputs, { finding: requireFinding(findings, id), findings });
  if (!draft) throw new ForgeError('refused', 'Forge has no repair for this line. Edit it in the file.');
  return change(project, () => {
    const first = admitDrafts(project, [draft]);
    // The fault is back, or in a further copy. Only a person may raise an applied topic again, and one just has.
    const proposals = first[0]?.status === 'applied' ? admitDrafts(project, [{ ...draft, author: 'person' }]) : first;
    saveProposals(project, proposals.filter(isWaiting).map(admitted));
    updateBatch(project);
    return proposals[0]?.id ?? '';
  });
}

/** The id of the lesson whose guard would stop what an ignored line forbids. The line is recorded as one if need be. */
export async function guardLine({ project }: Context, id: string): Promise<string> {
  const inputs = inputsOf(project);
  const finding = requireFinding(await readIgnored(project, inputs), id);
  const known = guardingLesson(inputs.lessons, finding);
  if (known) return known.id;
  const { guard, evidence } = finding;
  if (!guard)
    throw new ForgeError('refused', 'This line cannot be a guard: nothing in a call shows the breach coming.');
  const trigger = guard.attempts.length > 0 ? { causes: [], subjects: [], attempts: guard.attempts } : undefined;
  const record = { title: guard.rule, trigger, paths: guard.paths, evidence };
  return change(project, () => stateLandmine(project, record).id);
}

export async function findingsOf(project: Project, inputs: Inputs): Promise<AuditFinding[]> {
  const [survey, { misleading, stale }] = [await inputs.survey, await inputs.faults];
  const pairs = readAnswered(project.store, 'instructions', Paired).map(({ value }) => value);
  return inOrder([
    ...misleading,
    ...staleFindings(stale),
    ...(await readIgnored(project, inputs)),
    ...findContradictions(survey),
    ...findDuplicates(survey),
    ...answeredFindings(survey.files, pairs),
    ...findUnloaded(survey, inputs.instructions),
    ...findOverBudget(survey, inputs),
  ]);
}

function guardingLesson(lessons: readonly Lesson[], { code, lessonId = '', guard }: AuditFinding): Lesson | undefined {
  const lesson = guard
    ? lessons.find(({ source, rule }) => source === 'manual' && rule === guard.rule)
    : findLesson(lessons, lessonId);
  return code === 'ignored' && lesson && guardedAct(lesson) ? lesson : undefined;
}

function requireFinding(findings: readonly AuditFinding[], id: string): AuditFinding {
  const finding = findings.find((each) => each.id === id);
  if (finding) return finding;
  throw new ForgeError('not_found', 'The audit no longer finds this. The line may have changed.');
}
