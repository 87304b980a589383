import { sha256, slug, tally, unique } from '../../base';
import { cluesOf, moduleOf, readLessons, readModules } from '../../learn';
import { loadConversation, shippedBy, type Episode } from '../../observe';
import { maskSecrets, type Project } from '../../store';
import { readEvents } from '../events';
import { journalDecisions } from '../knowledge/dispatch';
import type { Account } from './account';
import { commitMessages, readCommits, revertRoadblocks } from './commits';
import { readConversation } from './conversation';
import { readCycle } from './cycle';
import { statedDecisions } from './decisions';
import { compareWithIntent, describeShipped, pullRequestOf, summaryOf } from './intent';
import type { Reading } from './reading';

const MAX_TAGS = 6;
const MAX_DECISIONS = 3;
/** Folder names that say nothing of what the work was about. */
const PLAIN_FOLDERS = new Set(['src', 'lib', 'app', 'pkg', 'internal', 'main', 'packages', 'source']);

/** Reads an episode: its conversation, or an imported cycle's log, or else its commits. The diff says what shipped. */
export async function accountOf(project: Project, episode: Episode): Promise<Account> {
  const hashes = episode.commits.map(({ hash }) => hash);
  const [diff, messages] = await Promise.all([shippedBy(project, hashes), commitMessages(project, hashes)]);
  const conversation = episode.conversationId ? loadConversation(project, episode.conversationId) : undefined;
  const lessons = readLessons(project);
  const clues = conversation && cluesOf(project, conversation);
  const {
    statements,
    discussed,
    arguments: argued,
    ...reading
  }: Reading = conversation && clues
    ? readConversation(conversation, clues, lessons)
    : episode.kind === 'imported'
      ? readCycle(episode, readEvents(project, episode.id))
      : readCommits(episode, messages);

  const files = unique([...diff.map(({ path }) => path), ...reading.files, ...episode.files]);
  const pullRequest = pullRequestOf(project, episode);
  const stated = [...(pullRequest ? [pullRequest] : []), ...statements];
  const [first] = stated;
  const modules = readModules(project);
  const areas = tally(
    files.map(
      (file) =>
        moduleOf(modules, file)
          .split('/')
          .findLast((name) => !PLAIN_FOLDERS.has(name)) ?? '',
    ),
  );
  const commits = Math.max(hashes.length, reading.commits);
  const activity = files.length + commits === 0 ? 'investigation' : reading.activity;
  return {
    ...reading,
    episodeId: episode.id,
    title: maskSecrets(episode.title),
    startedAt: episode.startedAt,
    endedAt: episode.endedAt,
    activity,
    intent: pullRequest ? { text: summaryOf(pullRequest.text), ref: pullRequest.ref } : reading.intent,
    shipped: reading.shipped ?? describeShipped(episode, diff, files, commits),
    files,
    commits,
    lost: episode.lost,
    roadblocks: [...revertRoadblocks(episode, lessons), ...reading.roadblocks],
    divergences: [...compareWithIntent(stated, discussed, files, diff, reading.files), ...reading.divergences],
    promptHash: sha256(first?.text ?? episode.title),
    decisions: [...journalDecisions(project, episode), ...statedDecisions([...messages, ...argued], files)].slice(
      0,
      MAX_DECISIONS,
    ),
    tags: unique(
      [
        ...(activity === 'debugging' ? [activity] : []),
        ...areas.slice(0, 3).map(([area]) => area),
        ...reading.tags,
      ].map((tag) => slug(tag, 24)),
    )
      .filter(Boolean)
      .slice(0, MAX_TAGS),
  };
}
