import { ForgeError, MalformedFile, day, describeError, describeProblem, unique } from '../../base';
import {
  addFeedback,
  emitEvents,
  enteredFeedback,
  fileDesignChoice,
  logName,
  readManifest,
  readRetrospectives,
  renderRetro,
  renderRetrospective,
  retrospectiveName,
  spokenPart,
  writeQuestions,
} from '../../formats';
import { readSkills } from '../../guidance';
import { readLessons, readModules, readRecorded, recordLandmine, type Lesson } from '../../learn';
import { partsOf, updateSignal, type Episode } from '../../observe';
import {
  composeJudgement,
  composeRetrospective,
  findSkillWorthy,
  isCovered,
  lessonOfNote,
  metricsOf,
  notesIn,
  type Account,
  type Candidate,
  type Draft,
  type Reflected,
  type Session,
} from '../../reflect';
import { OwnedFiles, type Project } from '../../store';
import { consultOn } from '../analyst/kinds/reflection';
import type { Context } from '../context';
import { proposeExtraction } from '../proposals/extraction';
import { publish } from '../publish';
import { readAccount } from './account';
import { beginReflection, sessionOf, type Entered } from './begin';
import { recordTrajectory, takeCaptureNotice } from './capture';
import { fileDeadEnds } from './dead-ends';
import { requireEpisode } from './episodes';
import { extentsRead, otherRetrospectives, saveMark } from './marks';
import { readPatterns, suggestsMutation, updatePatterns } from './patterns';
import { readDraft, saveDraft, saveSession, withEpisodeLock } from './sessions';
import { updateBrain } from './themes';

/**
 * A whole reflection with no person at hand. Anything that one had already entered in the form is used.
 * `decisionsFolder` is where design choices are filed.
 */
export async function inferReflection(
  context: Context,
  episodeId: string,
): Promise<Reflected & { decisionsFolder: string }> {
  const { project, work } = context;
  const episode = requireEpisode(project, episodeId);
  const note = await consultOn(context, episode);
  const begun = await beginReflection(project, episode, { unattended: true });
  const session = note ? { ...begun, analyst: { refined: false, note } } : begun;
  work.signal?.throwIfAborted();
  return {
    ...(await finishReflection(project, episode, session)),
    decisionsFolder: project.store.path('cartographer'),
  };
}

export async function submitReflection({ project }: Context, { episodeId, draft }: Entered): Promise<void> {
  const episode = requireEpisode(project, episodeId);
  const session = await withLateWork(project, episode, await sessionOf(project, episode));
  await finishReflection(project, episode, session, draft);
}

/**
 * Takes in what the episode gained while its form was open. Work that brought trouble of its own could change the
 * answers, so it is left out, and the episode waits again for it.
 */
async function withLateWork(project: Project, episode: Episode, session: Session): Promise<Session> {
  const read = extentsRead(session.account);
  const isCurrent = [episode, ...partsOf(project, episode)].every((each) => isCovered(each, read));
  if (isCurrent || episode.friction > (read[episode.id]?.friction ?? 0)) return session;
  // Nothing is filed that the person had no chance to leave out.
  const { diagnostics, decisions } = session.account;
  return { ...session, account: { ...(await readAccount(project, episode)), diagnostics, decisions } };
}

/**
 * The last two stages, and everything that follows from them. `entered` is the submitted form, or undefined in
 * automatic mode. The draft is saved first and removed last, and every step between can be repeated, so a reflection
 * that is killed stays waiting and loses nothing.
 */
export async function finishReflection(
  project: Project,
  episode: Episode,
  session: Session,
  entered?: Draft,
): Promise<Reflected> {
  const finished = await withEpisodeLock(project, episode.id, async () => {
    const saved = saveDraft(project, episode.id, entered ?? readDraft(project, episode.id) ?? {});
    const draft = { ...session.settled, ...saved };
    const { answers, ...settled } = draft;
    const result = await writeEverything(project, episode, session, draft, entered === undefined);
    saveSession(project, { ...session, settled, result });
    emitEvents(project.store, episode.id, project.now(), [{ name: 'end', outputs: [logName(episode.id, 'retro.md')] }]);
    project.store.remove(logName(episode.id, 'draft.json'));
    return result;
  });
  await publish(project);
  return finished;
}

async function writeEverything(
  project: Project,
  episode: Episode,
  session: Session,
  draft: Draft,
  automatic: boolean,
): Promise<Reflected> {
  const { store } = project;
  const { account } = session;
  const notes: string[] = [];
  const files = new OwnedFiles(store, episode.id, (problem) => notes.push(describeProblem(problem)));
  /** One malformed file costs only the part that needs it. */
  const attempt = <T>(loss: string, write: () => T): Promise<T | undefined> =>
    store.withLock(write).catch((error: unknown) => {
      if (!(error instanceof MalformedFile)) throw error;
      return void notes.push(`${loss}: ${describeError(error)}.`);
    });

  writeQuestions(files, session, automatic);
  if (session.analyst?.refined === false) notes.push(session.analyst.note);
  const feedback = addFeedback(store, files, episode.id, enteredFeedback(session, draft, automatic));
  emitEvents(store, episode.id, project.now(), [
    {
      name: 'user-feedback-captured',
      inputs: [logName(episode.id, 'user-feedback.md')],
      metadata: { inferred: automatic },
    },
  ]);
  const judgement = composeJudgement(session.suggested, draft);
  files.write(logName(episode.id, 'retro.md'), renderRetro(session, judgement, feedback));

  const spoken = spokenPart(feedback);
  const said = notesIn(spoken.freeForm);
  const noted = await attempt('Your notes became no lesson', () => recordNotes(project, account, said));
  const lessons = readLessons(project, 'agent');
  const worthy = judgement.outcome === 'success' ? skillWorthyIn(project, account, lessons) : undefined;
  const name = await store.withLock(() => {
    const earlier = readRetrospectives(project).find(({ episodeId }) => episodeId === episode.id);
    const chosen = earlier?.name ?? retrospectiveName(store, account, files.names);
    const inferred = automatic && (earlier?.inferred ?? true);
    files.write(
      chosen,
      renderRetrospective(composeRetrospective(chosen, session, judgement, { inferred, notes: said, worthy })),
    );
    saveMark(project, episode.id, 'reflected.json', extentsRead(account));
    updatePatterns(project, lessons);
    return chosen;
  });

  const diagnostics = account.diagnostics.filter(({ title }) => !draft.leftOut?.includes(title));
  const choices = account.decisions.filter(({ choice }) => !draft.leftOut?.includes(choice));
  const filed = await attempt('No dead end was filed', () => fileDeadEnds(project, account, diagnostics));
  const decided = await attempt('No decision was filed', () => {
    // Filing one can add a module's page, which the next must see.
    for (const choice of choices) fileDesignChoice(store, readModules(project), choice, day(account.endedAt));
    return choices.length;
  });
  // The parts of merged work have their own entries.
  if (episode.kind !== 'merged')
    await attempt('No trajectory was recorded', () =>
      recordTrajectory(project, account, { ...judgement, tags: account.tags }),
    );
  const metrics = metricsOf(account, judgement, readManifest(store, episode), filed?.rounds ?? []);
  await store.withLock(() =>
    updateSignal(project, episode.id, { outcome: judgement.outcome, skill: account.activity, metrics }),
  );

  const brain = await updateBrain(project, { session, draft, judgement, spoken, lessons }, files);
  const proposal =
    worthy &&
    (await proposeExtraction(project, worthy, account, name).catch((error: unknown) => {
      // Extraction is a suggestion on top of a finished retrospective, so it may fail alone.
      if (!(error instanceof ForgeError)) throw error;
      return void notes.push(`No skill was proposed: ${describeError(error)}`);
    }));

  return {
    retrospective: store.path(name),
    retro: store.path(logName(episode.id, 'retro.md')),
    themes: brain.themes.map(({ file, title }) => ({ file, title })),
    landmines: filed?.landmines.map(({ id, title }) => ({ id, title })) ?? [],
    noted: noted?.map(({ id, title }) => ({ id, title })),
    decisions: decided ?? 0,
    proposal,
    suggestsMutation: suggestsMutation(project),
    notes: unique([...notes, ...brain.notes, ...(filed?.notes ?? []), (await takeCaptureNotice(project)) ?? []].flat()),
  };
}

/** A note that an earlier reflection recorded keeps its lesson, whatever files the episode has gained since. */
function recordNotes(project: Project, account: Account, notes: readonly string[]): Lesson[] {
  const ref = `store:${logName(account.episodeId, 'user-feedback.md')}`;
  const earlier = readRecorded(project).filter(({ evidence }) => evidence.some((each) => each.ref === ref));
  return notes.map(
    (note) => earlier.find(({ rule }) => rule === note) ?? recordLandmine(project, lessonOfNote(note, account, ref)),
  );
}

function skillWorthyIn(project: Project, account: Account, lessons: readonly Lesson[]): Candidate | undefined {
  if (account.lessonIds.length === 0) return undefined;
  const [skills, retrospectives, patterns] = [
    readSkills(project),
    otherRetrospectives(project, account),
    readPatterns(project),
  ];
  return findSkillWorthy(account, { lessons, skills, retrospectives, patterns });
}
