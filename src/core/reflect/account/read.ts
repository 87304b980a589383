import { distinct, sha256, slug, tally, unique } from '../../base';
import { moduleOf, type Lesson, type Module } from '../../learn';
import type { Episode, ShippedFile } from '../../observe';
import { maskSecrets } from '../../store';
import { extentsOf } from '../coverage';
import type { Account, CitedText, DesignChoice, EpisodeFriction } from './account';
import { readCommits, revertRoadblocks } from './commits';
import { readConversations, type Transcript } from './conversation';
import { readCycle, type CycleEvent } from './cycle';
import { forPeople } from './describe';
import { statedChoices } from './design-choices';
import { compareWithIntent, describeShipped, summaryOf } from './intent';
import { readMergedWork } from './merged';
import type { Reading } from './reading';

const MAX_TAGS = 6;
const MAX_CHOICES = 3;
/** Folder names that say nothing of what the work was about. */
const PLAIN_FOLDERS = new Set(['src', 'lib', 'app', 'pkg', 'internal', 'main', 'packages', 'source']);

/** All that is on record about an episode. */
export interface EpisodeRecords {
  episode: Episode;
  /** Of merged work, the episodes that it is made of. */
  parts: Episode[];
  diff: ShippedFile[];
  /** The whole messages of its commits, oldest first. */
  messages: CitedText[];
  /** Oldest first. */
  transcripts: Transcript[];
  /** The event log of an imported cycle. */
  cycle?: { events: CycleEvent[]; ref: string };
  pullRequest?: CitedText;
  /** From its decision journals. */
  choices: DesignChoice[];
}

/** Reads an episode. The diff says what shipped. */
export function accountOf(records: EpisodeRecords, lessons: readonly Lesson[], modules: readonly Module[]): Account {
  const { episode, parts, diff, messages, pullRequest, choices } = records;
  const { statements, discussed, argued, ...reading } = readingOf(records, lessons);
  const everyCommit = distinct(
    [...parts, episode].flatMap((each) => each.commits),
    ({ hash }) => hash,
  );
  const files = unique([...diff.map(({ path }) => path), ...reading.files, ...episode.files]);
  const stated = [...(pullRequest ? [pullRequest] : []), ...statements];
  const areaOf = (file: string): string =>
    moduleOf(modules, file)
      .split('/')
      .findLast((name) => !PLAIN_FOLDERS.has(name)) ?? '';
  const areas = tally(files.map(areaOf)).slice(0, 3);
  const commits = Math.max(episode.commits.length, reading.commits);
  const activity = files.length + commits === 0 ? 'investigation' : reading.activity;
  const tags = [...(activity === 'debugging' ? [activity] : []), ...areas.map(([area]) => area), ...reading.tags];
  const intent = pullRequest ? { text: summaryOf(pullRequest.text), ref: pullRequest.ref } : reading.intent;
  const readable = (each: EpisodeFriction): EpisodeFriction => ({
    ...each,
    label: forPeople(each.label),
    text: forPeople(each.text),
    resolution: each.resolution && forPeople(each.resolution),
  });
  return {
    ...reading,
    episodeId: episode.id,
    title: forPeople(maskSecrets(episode.title)),
    startedAt: episode.startedAt,
    endedAt: episode.endedAt,
    extents: extentsOf(episode, parts),
    activity,
    intent: { ...intent, text: forPeople(intent.text) },
    shipped: reading.shipped ?? describeShipped(episode, diff, files, commits),
    files,
    commits,
    lost: episode.lost,
    roadblocks: [...revertRoadblocks({ ...episode, commits: everyCommit }, lessons), ...reading.roadblocks].map(
      readable,
    ),
    repeats: reading.repeats.map(readable),
    divergences: [...compareWithIntent(stated, discussed, files, diff, reading.files), ...reading.divergences],
    promptHash: sha256(stated[0]?.text ?? episode.title),
    decisions: [...choices, ...statedChoices([...messages, ...argued], files)].slice(0, MAX_CHOICES),
    tags: unique(tags.map((tag) => slug(tag, 24)).filter(Boolean)).slice(0, MAX_TAGS),
  };
}

function readingOf(records: EpisodeRecords, lessons: readonly Lesson[]): Reading {
  const { episode, parts, transcripts, cycle, messages } = records;
  if (episode.kind === 'merged') return readMergedWork(episode, parts, records, lessons);
  if (transcripts.length > 0) return readConversations(transcripts, lessons);
  return cycle ? readCycle(episode, cycle.events, cycle.ref) : readCommits(episode, messages);
}
