import { readAnswered } from '../../analyst';
import { emitEvents, logName, loggedEpisodes, readSpokenFeedback, writeQuestions } from '../../formats';
import { readLessons, seenIds } from '../../learn';
import type { Episode } from '../../observe';
import {
  Refinement,
  askQuestions,
  describeCost,
  highlightsOf,
  suggestJudgement,
  withRefinements,
  type CitedText,
  type Draft,
  type Session,
} from '../../reflect';
import { OwnedFiles, type Project } from '../../store';
import type { Context } from '../context';
import { publish } from '../publish';
import { readAccount } from './account';
import { requireEpisode } from './episodes';
import { readDraft, readSession, saveDraft, saveSession, withEpisodeLock } from './sessions';
import { consultBrain } from './themes';

/** What is entered in the form of an episode. */
export interface Entered {
  episodeId: string;
  draft: Draft;
}

/** Reads the episode afresh and asks its open questions. */
export async function startReflection({ project }: Context, episodeId: string): Promise<void> {
  const episode = requireEpisode(project, episodeId);
  // The form waits for this, and other windows see a difference only when the episode was finished or skipped.
  const reopens = readSession(project, episode.id)?.result || project.store.exists(logName(episode.id, 'skipped.json'));
  await beginReflection(project, episode);
  if (reopens) await publish(project);
}

/** The reflection as it stands, with what a person has decided or entered. `cost` is in words. */
export async function loadReflection(
  { project }: Context,
  episodeId: string,
): Promise<Session & { draft: Draft; cost: string[]; highlights: CitedText[] }> {
  const episode = requireEpisode(project, episodeId);
  const session = await sessionOf(project, episode);
  return {
    ...session,
    draft: { ...session.settled, ...readDraft(project, episode.id) },
    cost: describeCost(session.account.cost),
    highlights: highlightsOf(session.account, session.story?.wentWrong),
  };
}

/** It runs at every keystroke, so it neither waits for a lock nor publishes. */
export function saveReflectionDraft({ project }: Context, { episodeId, draft }: Entered): void {
  saveDraft(project, requireEpisode(project, episodeId).id, draft);
}

export async function sessionOf(project: Project, episode: Episode): Promise<Session> {
  return readSession(project, episode.id) ?? beginReflection(project, episode);
}

/**
 * The first two stages: reads the brain and the episode, and writes the questions that are still open. With no
 * person at the form, it is `unattended`, and passes on only those words of a model that one has seen.
 */
export async function beginReflection(
  project: Project,
  episode: Episode,
  { unattended = false } = {},
): Promise<Session> {
  const { store } = project;
  const { session: byRules, events } = await readByRules(project, episode);
  const { roadblocks, repeats } = byRules.account;
  const seen = unattended ? seenIds(project) : undefined;
  const refinements = readAnswered(store, 'reflection', Refinement)
    .filter(({ answer }) => answer.subject === episode.id)
    .map(({ id, value }) => ({ ...value, isUnread: seen !== undefined && !seen.has(id) }));
  const session = withQuestionsInHand(project, episode.id, withRefinements(byRules, refinements));
  const outputs = [logName(episode.id, 'user-questions.md')];
  await withEpisodeLock(project, episode.id, () => {
    writeQuestions(new OwnedFiles(store, episode.id), session, false);
    saveSession(project, session);
    store.remove(logName(episode.id, 'skipped.json'));
    emitEvents(store, episode.id, project.now(), [
      { name: 'start' },
      ...events,
      {
        name: 'self-reflection-complete',
        metadata: { repeated_actions: repeats.length, roadblocks: roadblocks.length },
      },
      ...session.questions.map(({ header }) => ({
        name: 'user-question-emitted' as const,
        outputs,
        metadata: { header },
      })),
    ]);
  });
  return session;
}

/** A question that somebody has begun to answer stays as it was put to them. */
function withQuestionsInHand(project: Project, episodeId: string, session: Session): Session {
  const answers = readDraft(project, episodeId)?.answers ?? {};
  const inHand = readSession(project, episodeId)?.questions.filter(
    ({ id }) => answers[id]?.choice || answers[id]?.text,
  );
  return { ...session, questions: session.questions.map((each) => inHand?.find(({ id }) => id === each.id) ?? each) };
}

/** The reflection as the rules alone see it, with the events of consulting the brain. It writes nothing. */
export async function readByRules(
  project: Project,
  episode: Episode,
): Promise<{ session: Session; events: ReturnType<typeof consultBrain>['events'] }> {
  const { store } = project;
  const account = await readAccount(project, episode);
  const { roadblocks, repeats } = account;
  const { known, events } = consultBrain(project, account);
  const spoken = readSpokenFeedback(store, episode.id);
  const others = roadblocks.length + repeats.length > 0 ? loggedEpisodes(store).filter((id) => id !== episode.id) : [];
  const elsewhere = others.flatMap((id) => readSpokenFeedback(store, id).answers);
  const session: Session = {
    account,
    known,
    questions: askQuestions(account, spoken, elsewhere),
    answered: [...spoken.answers, ...(spoken.freeForm ? [{ question: 'Notes', answer: spoken.freeForm }] : [])],
    suggested: suggestJudgement(account, readLessons(project, 'agent')),
    settled: readSession(project, episode.id)?.settled ?? {},
  };
  return { session, events };
}
