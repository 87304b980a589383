import { byTime, clip, compareText, distinct, oneLine, shortHash, sum, unique } from '../../base';
import { isFileEdit } from '../../calls';
import { isRequest } from './authorship';
import { isFromGit } from './checkpoints/overlap';
import { commitsIn, pullRequestsIn } from './commits';
import type { Conversation, ConversationEvent } from './conversation';
import { isInsideProject } from './paths';
import type { Reading } from './reading';
import { gist } from './recorder';
import { ownerOfResults } from './hook-results';
import { withHookResults } from './join-results';
import { usageOf } from './usage';

export interface FileReading extends Reading {
  file: string;
}

const TITLE_LIMIT = 80;

/** Joins the readings of a conversation's files. Undefined when nothing happened in them. The caller sets the revision. */
export function assemble(id: string, given: FileReading[]): Conversation | undefined {
  const readings = withHookResults(given)
    .filter(({ events }) => events.length > 0)
    .sort(mainFirst);
  const events = joinEvents(readings);
  const [main] = readings;
  if (!main) return undefined;
  const calls = events.filter((event) => event.type === 'call');
  const changes = calls.filter(
    ({ action, status }) =>
      isFileEdit({ action }) && (status === 'ok' || (status === 'unknown' && main.facts.agent === 'cursor')),
  );
  const latest = readings.filter((reading) => !isSubagent(reading)).reverse();
  const branches = byTime(latest.flatMap(({ facts }) => facts.branches ?? []));
  const pullRequests = pullRequestsIn(calls);
  const limits = readings.flatMap(({ facts }) => facts.limits ?? []);
  return {
    id,
    agent: main.facts.agent,
    revision: '',
    title: latest.find(({ facts }) => facts.title)?.facts.title ?? titleOf(events),
    files: readings.flatMap(({ file }) => (ownerOfResults(file) ? [] : file)),
    fromGit: isFromGit(readings) || undefined,
    root: main.facts.root,
    branch: [...latest, main].find(({ facts }) => facts.branch)?.facts.branch,
    branches: branches.some(({ name }) => name !== branches[0]?.name) ? branches : undefined,
    startedAt: events[0]?.at ?? '',
    endedAt: events.at(-1)?.at ?? '',
    prompts: events.filter((event) => event.type === 'prompt').length,
    toolCalls: calls.length,
    failures: calls.filter((call) => call.status === 'failed').length,
    skippedLines: sum(readings.map(({ facts }) => facts.skippedLines)),
    changedFiles: unique(changes.flatMap((call) => call.paths).filter(isInsideProject)).sort(compareText),
    commits: commitsIn(events),
    pullRequests: pullRequests.length > 0 ? pullRequests : undefined,
    ...usageOf(readings),
    models: unique(readings.flatMap(({ facts }) => facts.models)),
    limits: limits.length > 0 ? byTime(distinct(limits, ({ at }) => at)) : undefined,
    events,
  };
}

function isSubagent({ events }: Reading): boolean {
  return events.at(-1)?.subagent !== undefined;
}

function mainFirst(left: FileReading, right: FileReading): number {
  return (
    Number(isSubagent(left)) - Number(isSubagent(right)) ||
    Number(left.facts.fromGit ?? false) - Number(right.facts.fromGit ?? false) ||
    compareText(left.events[0]?.at ?? '', right.events[0]?.at ?? '') ||
    compareText(left.events.at(-1)?.at ?? '', right.events.at(-1)?.at ?? '') ||
    compareText(left.file, right.file)
  );
}

/** Of an event that several files hold, the original is kept, unless only a copy saw how the call ended. */
function joinEvents(readings: Reading[]): ConversationEvent[] {
  const byId = new Map<string, ConversationEvent>();
  for (const { facts, events } of readings) {
    for (const event of events) {
      const namesake = byId.get(event.id);
      // Entire masks its copies in its own way, so there the text may differ.
      const isCopy = facts.fromGit && namesake?.at === event.at && namesake.type === event.type;
      if (namesake && !isCopy && gist(namesake) !== gist(event)) event.id += `~${shortHash(gist(event))}`;
      const known = byId.get(event.id);
      if (!known) byId.set(event.id, event);
      else if (
        known.type === 'call' &&
        known.status === 'unknown' &&
        event.type === 'call' &&
        event.status !== 'unknown' &&
        event.at === known.at
      ) {
        byId.set(event.id, event);
      }
    }
  }
  return [...byId.values()].sort((left, right) => compareText(left.at, right.at));
}

/** The first request that says something. A bare `/clear` or "yes" does only when there is nothing better. */
function titleOf(events: ConversationEvent[]): string {
  const requests = events.filter(isRequest).flatMap(({ text }) => headline(text) || []);
  const telling = requests.find((text) => text.split(' ').length > 2 || (text.length > 8 && !/^[/!]/.test(text)));
  return clip(
    telling ?? requests.find((text) => !/^\/(?:clear|exit)$/.test(text)) ?? requests[0] ?? 'Untitled conversation',
    TITLE_LIMIT,
  );
}

function headline(text: string): string {
  const start = text
    .slice(0, 600)
    .replace(/^Implement the following plan:/, '')
    .trim();
  const heading = /^#+ +(?:Plan: *)?(.+)/.exec(start)?.[1];
  return oneLine(heading ?? start);
}
