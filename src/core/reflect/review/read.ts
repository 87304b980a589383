import { readLessons } from '../../lessons/catalogue';
import { moduleOf, readModules } from '../../lessons/cartographer/modules';
import { findingsOf } from '../../lessons/findings';
import type { Episode } from '../../observe/episodes/episode';
import { shippedBy } from '../../observe/git/show';
import { loadConversation } from '../../observe/transcripts/digests';
import type { Project } from '../../project/project';
import { maskSecrets } from '../../store/redact';
import { tally, unique } from '../../text/collections';
import { slug } from '../../text/format';
import { sha256 } from '../../text/hash';
import { readEvents } from '../events';
import { journalDecisions } from '../knowledge/dispatch';
import { commitMessages, readCommits, revertRoadblocks } from './commits';
import { readConversation } from './conversation';
import { readCycle } from './cycle';
import { statedDecisions } from './decisions';
import { compareWithIntent, describeShipped, pullRequestOf, summaryOf } from './intent';
import type { Reading } from './reading';
import type { Review } from './review';

const MAX_TAGS = 6;
const MAX_DECISIONS = 3;
/** Folder names that say nothing of what the work was about. */
const PLAIN_FOLDERS = new Set(['src', 'lib', 'app', 'pkg', 'internal', 'main', 'packages', 'source']);

/** Reads an episode: its conversation, or an imported cycle's log, or else its commits. The diff says what shipped. */
export async function reviewEpisode(project: Project, episode: Episode): Promise<Review> {
  const hashes = episode.commits.map(({ hash }) => hash);
  const [diff, messages] = await Promise.all([shippedBy(project, hashes), commitMessages(project, hashes)]);
  const conversation = episode.conversationId ? loadConversation(project, episode.conversationId) : undefined;
  const lessons = readLessons(project);
  const findings = conversation && findingsOf(project, conversation);
  const {
    statements,
    discussed,
    arguments: argued,
    ...reading
  }: Reading = conversation && findings
    ? readConversation(conversation, findings, lessons)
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
