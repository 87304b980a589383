import { isOpen } from '../../lessons/catalogue';
import { frictionsOf, type Findings } from '../../lessons/findings';
import type { Lesson } from '../../lessons/lesson';
import { eventRef } from '../../lessons/refs';
import { commandOf, isHandover } from '../../lessons/workflows/steps';
import type { Conversation, ConversationEvent } from '../../observe/transcripts/conversation';
import { sum, unique } from '../../text/collections';
import { count } from '../../text/format';
import { inlineCode } from '../../text/markdown';
import { findDiagnostics } from './diagnostics';
import { summaryOf } from './intent';
import { REPAIR, type Reading } from './reading';
import type { Observation, Review, Roadblock } from './review';
import { findRepeats, findRoadblocks } from './troubles';
import { readWork, type Step } from './work';

/** A longer silence is somebody being away, not work. */
const PAUSE_MS = 5 * 60_000;
const LEAST_STEPS = 3;

/** Reads what a conversation was asked, what it did and what stood in its way. */
export function readConversation(conversation: Conversation, findings: Findings, lessons: readonly Lesson[]): Reading {
  const { id, events, usage } = conversation;
  const quote = (event: ConversationEvent & { text: string }): Observation => ({
    text: event.text,
    ref: eventRef(id, event.id),
  });
  const main = events.filter((event) => !event.subagent);
  const prompts = main.filter((event) => event.type === 'prompt');
  const request = prompts.find(({ via, text }) => via !== 'command' || /\s/.test(text.trim())) ?? prompts[0];
  const intent = request ? { ...quote(request), text: summaryOf(request.text) } : { text: conversation.title };
  const work = readWork(conversation);
  const met = lessons.filter(
    (lesson) => isOpen(lesson) && lesson.sightings.some(({ conversationId }) => conversationId === id),
  );
  const roadblocks = findRoadblocks(findings, met);
  const repeats = findRepeats(id, work, frictionsOf(findings));
  const diagnostics = findDiagnostics(id, work);
  const verdict = verdictOf(id, work);
  const last = main.findLast(({ type }) => type !== 'advice' && type !== 'skills-offered');
  const refused = last?.type === 'call' && last.status === 'rejected' && last.action !== 'other';
  const committed = conversation.commits.length > 0;
  const corrected = roadblocks.some(({ kind }) => kind === 'correction' || kind === 'rejection');
  const times = events.map(({ at }) => Date.parse(at));

  return {
    activity: REPAIR.test(intent.text) ? 'debugging' : 'build',
    intent,
    statements: [...(request ? [request] : []), ...prompts.filter((prompt) => prompt !== request)].map(quote),
    arguments: main.flatMap((event) =>
      event.type === 'prompt' || event.type === 'task' || event.type === 'reply' ? quote(event) : [],
    ),
    files: conversation.changedFiles,
    commits: conversation.commits.length,
    divergences: [],
    repeats,
    roadblocks,
    worked: whatWorked(roadblocks, verdict, met),
    verdict,
    checkRuns: work.filter(({ checks }) => checks.length > 0).length,
    procedure: procedureOf(id, findings),
    completed: last?.type !== 'interruption' && !refused,
    acceptance: refused ? 'rejected' : corrected ? 'modified' : committed ? 'accepted' : 'unknown',
    cost: {
      wallMs: Math.max(0, Date.parse(conversation.endedAt) - Date.parse(conversation.startedAt)) || 0,
      activeMs:
        sum(times.slice(1).map((time, index) => Math.min(Math.max(0, time - (times[index] ?? time)), PAUSE_MS))) || 0,
      prompts: conversation.prompts,
      calls: conversation.toolCalls,
      failedCalls: work.filter(({ failed }) => failed).length,
      subagents: unique(events.flatMap(({ subagent }) => subagent ?? [])).length,
      tokens: usage && { input: usage.inputTokens, cached: usage.cachedTokens, output: usage.outputTokens },
    },
    skills: unique(
      findings.skills.spans
        .filter(({ kind, outcome }) => kind === 'skill' && outcome !== 'missing')
        .map(({ name }) => name),
    ),
    phases: Object.entries({
      investigate: work.some(
        ({ call }) => call.action === 'read' || call.action === 'search' || call.action === 'shell',
      ),
      edit: conversation.changedFiles.length > 0,
      verify: work.some(({ checks }) => checks.length > 0),
      commit: committed,
    }).flatMap(([phase, reached]) => (reached ? phase : [])),
    lessonIds: met.map((lesson) => lesson.id),
    // Running a check often is diligence; returning to one file again and again is doubt.
    lowConfidence: repeats.flatMap(({ label }) => /^Reworking (.*)/.exec(label)?.[1] ?? []).slice(0, 3),
    diagnostics,
    tags: unique(
      findings.failures.failures
        .filter(({ id: call }) => roadblocks.some(({ ref }) => ref === eventRef(id, call)))
        .map(({ shape }) => shape.program),
    ),
  };
}

/** How the checks stood when the editing was over. */
function verdictOf(conversationId: string, work: readonly Step[]): Review['verdict'] {
  const lastEdit = work.findLastIndex(({ edited }) => edited.some((path) => !path.endsWith('.md')));
  if (lastEdit < 0) return undefined;
  const latest = new Map(
    work.slice(lastEdit).flatMap((step) => step.checks.map((check) => [check.name, { ...check, step }] as const)),
  );
  const checks = [...latest.values()];
  // A check that could not start, and that another replaced, says nothing of the change.
  const failing = checks.find(
    (check) =>
      check.failed &&
      (check.step.cause?.kind === 'code' ||
        !work.slice(work.indexOf(check.step) + 1).some((step) => !step.failed && step.checks.length > 0)),
  );
  const passing = checks.filter((check) => !check.failed);
  const [shown] = failing ? [failing] : passing.slice(-1);
  if (!shown) return undefined;
  const ref = eventRef(conversationId, shown.step.call.id);
  if (failing) return { passed: false, text: `${inlineCode(failing.name)} was still failing at the end.`, ref };
  const names = passing.map(({ name }) => inlineCode(name)).sort();
  const listed =
    names.length > 3
      ? `${names.slice(0, 2).join(', ')} and ${count(names.length - 2, 'other check')}`
      : names.join(', ').replace(/, (?=`[^`]*`$)/, ' and ');
  return { passed: true, text: `${listed} passed after the last edit.`, ref };
}

function whatWorked(
  roadblocks: readonly Roadblock[],
  verdict: Review['verdict'],
  met: readonly Lesson[],
): Observation[] {
  const recoveries = roadblocks.flatMap(({ resolution, ref, kind }) =>
    resolution && kind === 'failure' && !/^(?:Update `|Run .* again$)/.test(resolution)
      ? { text: resolution, ref }
      : [],
  );
  const workflow = met.find(({ kind }) => kind === 'workflow');
  return [
    ...recoveries
      .filter(({ text }, index) => recoveries.findIndex((other) => other.text === text) === index)
      .slice(0, 2),
    ...(verdict?.passed ? [{ text: verdict.text, ref: verdict.ref }] : []),
    ...(workflow ? [{ text: `The usual procedure: ${workflow.title}` }] : []),
  ];
}

function procedureOf(conversationId: string, { workflows }: Findings): Review['procedure'] {
  const own = (steps: Findings['workflows']['runs'][number]['steps']): string[] =>
    steps.map(({ key }) => key).filter((key) => !isHandover(key));
  const [run] = workflows.runs.toSorted((left, right) => own(right.steps).length - own(left.steps).length);
  const [first] = run?.steps ?? [];
  if (!run || !first || own(run.steps).length < LEAST_STEPS) return undefined;
  // In name order, so that the same commands in another order are the same pattern.
  const name = own(run.steps).sort().slice(0, 5).map(inlineCode).join(', ');
  return { name, steps: run.steps.map(commandOf), ref: eventRef(conversationId, first.eventId) };
}
