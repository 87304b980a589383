import { readAnswered } from '../../analyst';
import {
  ForgeError,
  MalformedFile,
  checkpoint,
  count,
  day,
  describeCause,
  groupBy,
  shortHash,
  type Work,
} from '../../base';
import { Cairn, readProposals, renderReport, type CreditedPattern, type Mutation } from '../../formats';
import { readSkills, validName } from '../../guidance';
import {
  FORGED_TOPIC,
  MIN_ALIKE,
  ON_REQUEST,
  Reworded,
  findRecurrences,
  findSameProposal,
  mutationTopic,
  withEvidenceOf,
  type Proposal,
  type Recurrence,
  type Watched,
} from '../../proposals';
import type { Retrospective } from '../../reflect';
import type { Project } from '../../store';
import { inputsOf } from '../proposals/inputs';
import { submitProposals } from '../proposals/submit';
import { countedRetrospectives } from '../reflections/marks';

/** Below this many retrospectives, patterns are noise. */
const MIN_RETROSPECTIVES = 10;
/** A run over more than this many keeps a cairn. */
const SHORT_RUN = 20;

export interface MutationResult {
  /** The report's name in the store. */
  report: string;
  /** The report's path. */
  file: string;
  retrospectives: number;
  proposals: Proposal[];
  watching: Watched[];
  /** It carried on a run that was interrupted. */
  resumed: boolean;
}

/** Proposes guidance against the deviations that recur in the retrospectives, and writes a report. The caller publishes. */
export function analyseMutations(project: Project, work: Work): Promise<MutationResult> {
  const retrospectives = enoughRetrospectives(project);
  return project.store.withLock(() => analyse(project, retrospectives, work), 'mutation', work.signal);
}

/** Drafts the proposals again, in the words of the answers as they stand. */
export async function redraftMutations(project: Project): Promise<void> {
  const retrospectives = countedRetrospectives(project);
  if (retrospectives.length < MIN_RETROSPECTIVES) return;
  for (const recurrence of recurrencesIn(project, retrospectives).recurrences) await propose(project, recurrence);
}

export function recurrencesIn(
  project: Project,
  retrospectives = enoughRetrospectives(project),
): ReturnType<typeof findRecurrences> {
  return findRecurrences(
    retrospectives,
    readSkills(project).filter((skill) => skill.scope === 'project'),
  );
}

function enoughRetrospectives(project: Project): Retrospective[] {
  const retrospectives = countedRetrospectives(project);
  if (retrospectives.length < MIN_RETROSPECTIVES) {
    throw new ForgeError(
      'refused',
      `Mutation analysis needs ${MIN_RETROSPECTIVES} retrospectives, and there ${retrospectives.length === 1 ? 'is' : 'are'} ${retrospectives.length}. With fewer, patterns are noise.`,
    );
  }
  return retrospectives;
}

async function analyse(project: Project, retrospectives: Retrospective[], work: Work): Promise<MutationResult> {
  const { recurrences, watching } = recurrencesIn(project, retrospectives);
  const earlier = new Map(readProposals(project).map((proposal) => [proposal.id, proposal]));
  const cairn = retrospectives.length > SHORT_RUN ? Cairn.open(project.store, project.now) : undefined;
  for (const each of recurrences) {
    cairn?.pin(each.type, `recurs in ${count(each.supporting.length, 'retrospective')}`, refOf(each));
  }
  cairn?.oblige(recurrences.map(obligationOf), (id) => earlier.has(id));
  cairn?.endPhase('retro-pass', `${retrospectives.length} read, ${recurrences.length} recurring`);

  const mutations: Mutation[] = [];
  for (const recurrence of recurrences) {
    work.progress?.(`Analysing ${recurrence.type}`);
    await checkpoint(work);
    const done = earlier.get(cairn?.closerOf(obligationOf(recurrence)) ?? '');
    try {
      const [proposal] = done ? [done] : await propose(project, recurrence);
      if (!proposal) continue;
      mutations.push({ recurrence, proposal });
      cairn?.close(obligationOf(recurrence), proposal.id);
      if (!done) cairn?.endPhase('mutation-pass', `${recurrence.type}: ${proposal.id}`);
    } catch (error) {
      if (!(error instanceof MalformedFile)) throw error;
      project.store.report(error.problem);
      const reason = `${error.problem.file} must be mended first: ${describeCause(error)}`;
      watching.push({ type: recurrence.type, count: recurrence.supporting.length, reason });
    }
  }
  const date = day(project.now().toISOString());
  const report = `forge/mutation-proposals/${date}-${recurrences[0]?.type ?? 'watch-list'}.md`;
  const candidates = await findCandidates(project, retrospectives);
  project.store.writeIfChanged(report, renderReport({ date, retrospectives, mutations, watching, candidates }));
  cairn?.finish();
  const proposals = mutations.map(({ proposal }) => proposal);
  return {
    report,
    file: project.store.path(report),
    retrospectives: retrospectives.length,
    proposals,
    watching,
    resumed: cairn?.resumed ?? false,
  };
}

async function propose(project: Project, recurrence: Recurrence): Promise<Proposal[]> {
  const same = findSameProposal(recurrence, readProposals(project));
  if (same?.status === 'applied') return [same];
  if (same) return submitProposals(project, [withEvidenceOf(same, recurrence.supporting)]);
  const answers = readAnswered(project.store, 'mutation', Reworded);
  const answered = answers.findLast(({ value }) => value.topic === mutationTopic(recurrence))?.value;
  return submitProposals(project, [ON_REQUEST.mutation(inputsOf(project), { recurrence, answered })]);
}

async function findCandidates(project: Project, retrospectives: Retrospective[]): Promise<CreditedPattern[]> {
  const waiting = readProposals(project).filter(({ status }) => status === 'pending');
  const candidates: CreditedPattern[] = [];
  for (const [name, alike] of groupBy(retrospectives, ({ pattern }) => pattern)) {
    if (!name || alike.length < MIN_ALIKE) continue;
    const existing = waiting.find(({ topic }) => topic === FORGED_TOPIC + validName(name));
    const [proposal] = existing ? await submitProposals(project, [withEvidenceOf(existing, alike)]) : [];
    candidates.push({ name, count: alike.length, proposal });
  }
  return candidates;
}

/** Changes when the evidence does. */
export function refOf({ supporting }: Recurrence): string {
  return shortHash(...supporting.map(({ name, lesson }) => name + lesson));
}

function obligationOf(recurrence: Recurrence): string {
  return `Propose a change for ${recurrence.type} [ref: ${refOf(recurrence)}]`;
}
