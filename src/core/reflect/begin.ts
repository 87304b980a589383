import { posix } from 'node:path';
import { ForgeError, describeProblem, listFolder } from '../base';
import { readLessons } from '../learn';
import { readEpisodes, type Episode } from '../observe';
import type { Project } from '../store';
import { suggestJudgement } from './account/judge';
import { accountOf } from './account/read';
import { consultBrain } from './brain/consult';
import { emitEvents } from './events';
import { readFeedback, spokenPart } from './feedback';
import { LOGS, logName } from './layout';
import { OwnedFiles } from './owned';
import { askQuestions, questionsJson, renderQuestions, topicOf } from './questions';
import { readSession, saveSession, type Answer, type Session } from './session';

/** The episode with this id, or the only one whose id starts with it. */
export function requireEpisode(project: Project, id: string): Episode {
  const episodes = readEpisodes(project);
  const matches = episodes.filter((episode) => id !== '' && episode.id.startsWith(id));
  const episode = matches.find((each) => each.id === id) ?? (matches.length === 1 ? matches[0] : undefined);
  // An imported id is used as a folder's name, so it must not lead anywhere else.
  if (episode && episode.id === posix.basename(episode.id) && !episode.id.startsWith('.')) return episode;
  if (matches.length > 1)
    throw new ForgeError('not_found', `${matches.length} episodes start with "${id}". Give more of the id.`);
  throw new ForgeError(
    'not_found',
    `There is no episode "${id}" in ${project.name}.${episodes.length === 0 ? ' Scan the project first.' : ''}`,
  );
}

/** The first two stages: reads the brain and the episode, and writes the questions that are still open. */
export async function beginReflection(project: Project, episode: Episode): Promise<Session> {
  const review = await accountOf(project, episode);
  const { known, events } = consultBrain(project, review);
  const spoken = spokenPart(readFeedback(project, episode.id));
  const session: Session = {
    review,
    known,
    questions: askQuestions(
      review,
      spoken,
      review.roadblocks.length + review.repeats.length > 0 ? rulings(project, episode.id) : [],
    ),
    answered: [...spoken.answers, ...(spoken.freeForm ? [{ question: 'Notes', answer: spoken.freeForm }] : [])],
    suggested: suggestJudgement(review, readLessons(project)),
    settled: readSession(project, episode.id)?.settled ?? {},
  };
  await withEpisodeLock(project, episode.id, () => {
    writeQuestions(project, session, false);
    saveSession(project, session);
    project.store.remove(logName(episode.id, 'skipped.json'));
    emitEvents(project, episode.id, [
      { name: 'start' },
      ...events,
      {
        name: 'self-reflection-complete',
        metadata: { repeated_actions: review.repeats.length, roadblocks: review.roadblocks.length },
      },
      ...session.questions.map(({ header }) => ({
        name: 'user-question-emitted' as const,
        outputs: [logName(episode.id, 'user-questions.md')],
        metadata: { header },
      })),
    ]);
  });
  return session;
}

/** Gives the reasons for which either file was left as it was. */
export function writeQuestions(project: Project, session: Session, automatic: boolean): string[] {
  const { review, questions } = session;
  const notes: string[] = [];
  const files = new OwnedFiles(project.store, review.episodeId, (problem) => notes.push(describeProblem(problem)));
  files.write(logName(review.episodeId, 'user-questions.md'), renderQuestions(session, automatic));
  files.write(logName(review.episodeId, 'user-questions.json'), questionsJson(questions, automatic));
  return notes;
}

export function withEpisodeLock<T>(project: Project, episodeId: string, work: () => T | Promise<T>): Promise<T> {
  return project.store.withLock(work, `reflect-${episodeId}`);
}

/** What people answered about the roadblocks of other episodes. */
function rulings(project: Project, episodeId: string): Answer[] {
  return listFolder(project.store.path(LOGS))
    .filter((entry) => entry.isDirectory() && entry.name !== episodeId)
    .flatMap(({ name }) => spokenPart(readFeedback(project, name)).answers)
    .filter((answer) => topicOf(answer) === 'roadblock');
}
