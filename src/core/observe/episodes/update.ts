import { clip, compareText, count, unique } from '../../base';
import type { Project } from '../../store';
import { baseSignal, recordSignals, reflectedEpisodes, type Signal } from '../chronicle/signals';
import { MAX_EPISODE_FILES, readActivity } from '../git/activity';
import { isoTime } from '../git/commit';
import { readDiscards } from '../git/discards';
import type { ConversationSummary } from '../transcripts/conversation';
import { listConversations } from '../transcripts/digests';
import { assignToEpisodes } from './assign';
import { Assignment, timesOf, type Held } from './assignment';
import type { Episode } from './episode';
import { linkToMerges } from './merged/link';
import { isSquashedInto, wholeOf } from './merged/whole';
import { discardedCommits, versionKey } from './rewrites';
import { assignSprints } from './sprints';
import { readMerged, readObservedSprints, saveEpisodes, saveSprints } from './store';

/** The trouble that mining found in one conversation. */
export interface Trouble {
  frictions: number;
  /** How many of them were a person objecting. */
  corrections?: number;
  /** The files that they concerned. */
  paths: string[];
  /** The agent got stuck, and nothing was seen to clear it. */
  stuck: boolean;
  skillRuns?: Signal['skill_runs'];
}

interface Described {
  entry: Assignment;
  conversation: ConversationSummary | undefined;
  trouble: Trouble;
  discarded: Held[];
  /** Its commits, without those that only merged or squashed others. */
  made: Held[];
}

const ASSIGNMENTS = 'episodes/ledger.jsonl';

/** Brings episodes, sprints and signals up to date with the conversations and the git activity last observed. The caller holds the store's lock. */
export function updateEpisodes(project: Project, troubles: ReadonlyMap<string, Trouble>): void {
  const conversations = listConversations(project);
  const byId = new Map(conversations.map((conversation) => [conversation.id, conversation]));
  const activity = readActivity(project);
  const liveVersions = new Set(activity?.commits.flatMap(({ files }) => files.map(versionKey)));
  const earlier = project.store.readLines(ASSIGNMENTS, Assignment);
  const earlierSprints = readObservedSprints(project);
  const entries = assignToEpisodes(earlier, {
    conversations,
    activity,
    discards: readDiscards(project),
    reflected: reflectedEpisodes(project),
    closed: new Set(earlierSprints.flatMap(({ closedAt, episodeIds }) => (closedAt ? episodeIds : []))),
  });
  const landings = activity ? linkToMerges(entries, byId, activity) : [];
  const landingOf = new Map(landings.flatMap((landing) => landing.entries.map((entry) => [entry, landing])));
  const squashes = new Set(landings.flatMap(({ merge }) => (merge.by === 'squash' ? merge.hash : [])));
  for (const [entry, { id }] of landingOf) entry.mergedIn = id;
  const described = entries
    .map((entry) => {
      const landing = landingOf.get(entry);
      const parts: Described = {
        entry,
        conversation: byId.get(entry.conversationId ?? ''),
        trouble: troubles.get(entry.conversationId ?? '') ?? { frictions: 0, paths: [], stuck: false },
        discarded: discardedCommits(entry, liveVersions).filter(
          (commit) => !landing || !isSquashedInto(landing, commit),
        ),
        made: entry.commits.filter(({ hash, merged }) => !merged && !squashes.has(hash)),
      };
      return { parts, episode: episodeOf(parts) };
    })
    .sort((left, right) => compareText(left.episode.startedAt, right.episode.startedAt));
  const episodes = described.map(({ episode }) => episode);
  const closings = [
    ...(activity?.closings ?? []),
    ...landings.map(({ merge }) => ({ at: merge.at, by: 'merge' as const })),
  ];
  const sprints = assignSprints(
    earlierSprints,
    episodes,
    closings.sort((left, right) => left.at - right.at),
  );
  const sprintOf = new Map(sprints.flatMap(({ id, episodeIds }) => episodeIds.map((member) => [member, id])));
  const placed = new Map(episodes.map((each) => [each.id, { ...each, sprintId: sprintOf.get(each.id) ?? '' }]));
  const reverted = new Set(activity?.commits.flatMap(({ hash, undo }) => (undo === 'reverted' ? hash : [])));
  const merged = landings.flatMap(
    (landing) => wholeOf(landing, placed, landing.merge.by === 'merge' && reverted.has(landing.merge.hash)) ?? [],
  );
  const withdrawn = [
    ...earlier.filter(({ id, own }) => own && !placed.get(id)?.own),
    ...readMerged(project).filter(({ conversationIds = [] }) => conversationIds.some((id) => !byId.has(id))),
  ];

  // The assignments are saved last but one: after a crash before that, the next scan comes to the same result.
  recordSignals(
    project,
    described.filter(({ episode }) => episode.own).map(({ episode, parts }) => signalOf(episode, parts)),
    new Set(withdrawn.map(({ id }) => id)),
  );
  saveSprints(project, sprints);
  project.store.writeLines(ASSIGNMENTS, entries);
  saveEpisodes(project, [...placed.values()], merged);
}

function episodeOf({ entry, conversation, trouble, discarded, made }: Described): Episode {
  const standing = entry.commits.filter(({ gone }) => !gone);
  const times = [
    ...timesOf(entry).map(isoTime),
    ...(conversation ? [conversation.startedAt, conversation.endedAt] : []),
  ].sort();
  const worked = [
    ...timesOf({ ...entry, commits: made }).map(isoTime),
    ...(conversation ? [conversation.endedAt] : []),
  ].sort();
  const files = unique([
    ...(conversation?.changedFiles ?? []),
    ...entry.commits.flatMap((commit) => commit.files.map(([path]) => path)),
    ...entry.discards.flatMap((discard) => discard.files),
  ]);
  const friction =
    trouble.frictions +
    standing.filter(({ undo }) => undo).length +
    entry.discards.length +
    Math.sign(discarded.length);
  const lostCommits = discarded.length > 0 || standing.some(({ undo }) => undo === 'reverted');
  return {
    id: entry.id,
    kind: conversation ? 'conversation' : 'commits',
    title: conversation?.title || titleOf(standing.length > 0 ? standing : entry.commits, files),
    startedAt: times[0] ?? '',
    endedAt: times.at(-1) ?? '',
    conversationId: conversation?.id,
    branch: entry.branch || undefined,
    commits: standing.map(({ hash, subject, undo }) => ({ hash, subject, undo })),
    lost:
      lostCommits && !hasLanded(entry, discarded)
        ? 'all'
        : lostCommits || entry.discards.length > 0
          ? 'some'
          : undefined,
    files: files.slice(0, MAX_EPISODE_FILES).sort(),
    friction,
    corrections: trouble.corrections || undefined,
    significant: files.length > 0 || friction > 0,
    own: entry.own,
    sprintId: '',
    extent: {
      until: worked.at(-1) ?? times.at(-1) ?? '',
      commits: made.length,
      calls: conversation?.toolCalls ?? 0,
      friction,
    },
  };
}

/** Whether some commit of it still stands, as it is or rewritten. */
function hasLanded({ commits }: Assignment, discarded: readonly Held[]): boolean {
  return (
    commits.some(({ gone, undo }) => !gone && !undo) || commits.filter(({ gone }) => gone).length > discarded.length
  );
}

function titleOf(commits: readonly Held[], files: readonly string[]): string {
  const [first] = commits;
  if (first)
    return (
      clip(first.subject || 'Commit without a message', 100) +
      (commits.length > 1 ? ` (and ${count(commits.length - 1, 'more commit')})` : '')
    );
  if (files.length === 0) return 'Untitled conversation';
  return `Discarded changes to ${files.length === 1 ? files[0] : count(files.length, 'file')}`;
}

function signalOf(episode: Episode, { entry, conversation, trouble, discarded }: Described): Signal {
  const standing = entry.commits.filter(({ gone }) => !gone);
  const moves = (kind: Assignment['moves'][number]['kind']): number =>
    entry.moves.filter((move) => move.kind === kind).length;
  const stuck = trouble.stuck && !hasLanded(entry, discarded);
  const troubled = episode.files.filter((path) => trouble.paths.includes(path));
  const counts = {
    amends: moves('amend'),
    rebases: moves('rebase'),
    merges: standing.filter(({ merged }) => merged).length + moves('fast-forward'),
    reverts: standing.filter(({ undo }) => undo === 'reverts').length,
    reverted: standing.filter(({ undo }) => undo === 'reverted').length,
    discarded_commits: discarded.length,
    discarded_changes: entry.discards.filter(({ what }) => what === 'changes').length,
    dropped_stashes: entry.discards.filter(({ what }) => what === 'stash').length,
    tool_calls: conversation?.toolCalls ?? 0,
    failed_calls: conversation?.failures ?? 0,
  };
  return {
    ...baseSignal(episode),
    skill: conversation?.agent ?? 'git',
    outcome: episode.lost === 'all' ? 'failure' : episode.lost || stuck ? 'partial' : 'success',
    skill_runs: trouble.skillRuns,
    friction_files: troubled.length > 0 ? troubled : undefined,
    metrics: {
      commits: standing.length,
      frictions: episode.friction,
      ...Object.fromEntries(Object.entries(counts).filter(([, amount]) => amount > 0)),
    },
  };
}
