import type { Analyst } from '../../analyst';
import { ForgeError, MalformedFile, describeError, describeProblem, unique, type Work } from '../../base';
import { readLessons } from '../../learn';
import { updateSignal, type Episode } from '../../observe';
import {
  OwnedFiles,
  beginReflection,
  composeFeedback,
  composeJudgement,
  composeRetrospective,
  emitEvents,
  fileDeadEnds,
  fileDecision,
  findSkillWorthy,
  logName,
  mergeFeedback,
  metricsOf,
  parseFeedback,
  readDraft,
  readManifest,
  readRetrospectives,
  recordTrajectory,
  refineSession,
  renderRetro,
  renderRetrospective,
  retrospectiveName,
  saveDraft,
  saveSession,
  suggestsMutation,
  takeCaptureNotice,
  updateBrain,
  withEpisodeLock,
  writeQuestions,
  type Draft,
  type Reflected,
  type Session,
} from '../../reflect';
import type { Project } from '../../store';
import { proposeExtraction } from '../proposals/extraction';
import { updatePatterns } from './patterns';

export interface ReflectOptions extends Work {
  analyst?: Analyst;
}

/** A whole reflection with no person at hand. Anything that one had already entered in the form is used. */
export async function reflectAutomatically(
  project: Project,
  episode: Episode,
  options: ReflectOptions = {},
): Promise<Reflected> {
  const begun = await beginReflection(project, episode);
  const session = options.analyst ? await refineSession(project, begun, options.analyst) : begun;
  options.signal?.throwIfAborted();
  return finishReflection(project, episode, session, undefined);
}

/**
 * The last two stages, and everything that follows from them. `entered` is the submitted form, or undefined in
 * automatic mode. The draft is saved first and removed last, and every step between can be repeated, so a reflection
 * that is killed stays waiting and loses nothing.
 */
export function finishReflection(
  project: Project,
  episode: Episode,
  session: Session,
  entered: Draft | undefined,
): Promise<Reflected> {
  return withEpisodeLock(project, episode.id, async () => {
    const draft = {
      ...session.settled,
      ...saveDraft(project, episode.id, entered ?? readDraft(project, episode.id) ?? {}),
    };
    const { answers, ...settled } = draft;
    const result = await writeEverything(project, episode, session, draft, entered === undefined);
    saveSession(project, { ...session, settled, result });
    emitEvents(project, episode.id, [{ name: 'end', outputs: [logName(episode.id, 'retro.md')] }]);
    project.store.remove(logName(episode.id, 'draft.json'));
    return result;
  });
}

async function writeEverything(
  project: Project,
  episode: Episode,
  session: Session,
  draft: Draft,
  automatic: boolean,
): Promise<Reflected> {
  const { store } = project;
  const { review } = session;
  const notes = [
    ...writeQuestions(project, session, automatic),
    ...(session.analyst?.refined === false ? [session.analyst.note] : []),
  ];
  const files = new OwnedFiles(store, episode.id, (problem) => notes.push(describeProblem(problem)));
  /** One malformed file costs only the step that needs it. */
  const attempt = async <T>(step: string, work: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof MalformedFile)) throw error;
      return void notes.push(`${step}: ${describeError(error)}.`);
    }
  };

  const feedbackName = logName(episode.id, 'user-feedback.md');
  const entered = composeFeedback(session, draft, automatic);
  const merged = mergeFeedback(store.readText(feedbackName), episode.id, entered);
  files.noteAdded(feedbackName, mergeFeedback(undefined, episode.id, entered));
  store.writeIfChanged(feedbackName, merged);
  const feedback = parseFeedback(merged);
  emitEvents(project, episode.id, [
    { name: 'user-feedback-captured', inputs: [feedbackName], metadata: { inferred: automatic } },
  ]);
  const judgement = composeJudgement(session.suggested, draft);
  files.write(logName(episode.id, 'retro.md'), renderRetro(session, judgement, feedback));

  const lessons = readLessons(project);
  const worthy = findSkillWorthy(project, review, judgement, lessons);
  const name = await store.withLock(() => {
    const earlier = readRetrospectives(project).find(({ episodeId }) => episodeId === episode.id);
    const chosen = earlier?.name ?? retrospectiveName(store, review, files.names);
    const inferred = automatic && (earlier?.inferred ?? true);
    files.write(chosen, renderRetrospective(composeRetrospective(chosen, review, judgement, inferred, worthy)));
    updatePatterns(project, lessons);
    return chosen;
  });

  const isKept = (label: string): boolean => !draft.leftOut?.includes(label);
  const filed = await attempt('No dead end was filed', () =>
    store.withLock(() =>
      fileDeadEnds(
        project,
        review,
        review.diagnostics.filter(({ title }) => isKept(title)),
      ),
    ),
  );
  const decisions = review.decisions.filter(({ choice }) => isKept(choice));
  const decided = await attempt('No decision was filed', () =>
    store.withLock(() => decisions.map((each) => fileDecision(project, review, each)).length),
  );
  await attempt('No trajectory was recorded', () =>
    store.withLock(() => recordTrajectory(project, review, { ...judgement, tags: review.tags })),
  );
  await store.withLock(() =>
    updateSignal(project, episode.id, {
      outcome: judgement.outcome,
      skill: review.activity,
      metrics: metricsOf(review, judgement, readManifest(project, episode), filed?.rounds ?? []),
    }),
  );
  const brain = await updateBrain(project, { session, draft, judgement, feedback, lessons }, files);
  const proposal =
    worthy &&
    (await proposeExtraction(project, worthy, review, name).catch((error: unknown) => {
      // Extraction is a suggestion on top of a finished retrospective, so it may fail alone.
      if (!(error instanceof ForgeError)) throw error;
      return void notes.push(`No skill was proposed: ${describeError(error)}`);
    }));

  return {
    retrospective: store.path(name),
    retro: store.path(logName(episode.id, 'retro.md')),
    themes: brain.themes.map(({ file, title }) => ({ file, title })),
    landmines: filed?.landmines.map(({ id, title }) => ({ id, title })) ?? [],
    decisions: decided ?? 0,
    proposal,
    suggestsMutation: suggestsMutation(project),
    notes: unique([...notes, ...brain.notes, ...(filed?.notes ?? []), (await takeCaptureNotice(project)) ?? []].flat()),
  };
}
