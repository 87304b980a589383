import { count, inlineCode, sum, unique } from '../../base';
import { onlyLooks } from '../../calls';
import { commandOf, eventRef, frictionsOf, isHandover, isOpen, isSure, type Clues, type Lesson } from '../../learn';
import type { Conversation, ConversationEvent } from '../../observe';
import type { Account, CitedText, EpisodeFriction } from './account';
import { findDiagnostics } from './diagnostics';
import { findRepeats, findRoadblocks } from './frictions';
import { summaryOf } from './intent';
import { REPAIR, isObjection, millisecondsOf, type Reading } from './reading';
import { checkKind, readWork, type WorkCall } from './work';

/** A longer silence is somebody being away, not work. */
const PAUSE_MS = 5 * 60_000;
const LEAST_STEPS = 3;

/** Reads what a conversation was asked, what it did and what stood in its way. */
export function readConversation(conversation: Conversation, clues: Clues, lessons: readonly Lesson[]): Reading {
  const { id, events, usage } = conversation;
  const quote = (event: ConversationEvent & { text: string }): CitedText => ({
    text: event.text,
    ref: eventRef(id, event.id),
  });
  const main = events.filter((event) => !event.subagent);
  // A conversation that carries out an approved plan opens with the plan, and nobody typed that.
  const requests = main.filter((event) => event.type === 'prompt' || event.type === 'task');
  const request =
    requests.find((event) => event.type === 'task' || event.via !== 'command' || /\s/.test(event.text.trim())) ??
    requests[0];
  const intent = request ? { ...quote(request), text: summaryOf(request.text) } : { text: conversation.title };
  const work = readWork(conversation);
  const met = lessons.filter(
    (lesson) => isOpen(lesson) && lesson.sightings.some(({ conversationId }) => conversationId === id),
  );
  const roadblocks = findRoadblocks(clues, met, work);
  const repeats = findRepeats(id, work, frictionsOf(clues));
  const diagnostics = findDiagnostics(id, work);
  const verdict = verdictOf(id, work);
  const last = main.findLast(({ type }) => type !== 'advice' && type !== 'skills-offered');
  const refused = last?.type === 'call' && last.status === 'rejected' && last.action !== 'other';
  const committed = conversation.commits.length > 0;
  const corrected = roadblocks.some(isObjection);
  const times = events.map(({ at }) => Date.parse(at));

  return {
    activity: REPAIR.test(intent.text) ? 'debugging' : 'build',
    intent,
    statements: unique([...(request ? [request] : []), ...requests]).map(quote),
    // What the agent proposed before a person's last word was there for them to object to.
    discussed: main
      .slice(0, main.findLastIndex(({ type }) => type === 'prompt') + 1)
      .flatMap((event) => (event.type === 'reply' ? event.text : [])),
    argued: main.flatMap((event) =>
      event.type === 'prompt' || event.type === 'task' || event.type === 'reply' ? quote(event) : [],
    ),
    files: conversation.changedFiles,
    commits: conversation.commits.length,
    divergences: [],
    repeats,
    roadblocks,
    worked: whatWorked(clues, roadblocks, verdict, met),
    verdict,
    checkRuns: work.filter(({ checks }) => checks.length > 0).length,
    procedure: procedureOf(clues),
    completed: last?.type !== 'interruption' && !refused,
    acceptance: refused ? 'rejected' : corrected ? 'modified' : committed ? 'accepted' : 'unknown',
    cost: {
      wallMs: millisecondsOf(conversation),
      activeMs:
        sum(times.slice(1).map((time, index) => Math.min(Math.max(0, time - (times[index] ?? time)), PAUSE_MS))) || 0,
      prompts: conversation.prompts,
      calls: conversation.toolCalls,
      failedCalls: work.filter(({ failed }) => failed).length,
      subagents: unique(events.flatMap(({ subagent }) => subagent ?? [])).length,
      tokens: usage && { input: usage.inputTokens, cached: usage.cachedTokens, output: usage.outputTokens },
      models: conversation.models,
    },
    skills: unique(
      clues.skills.spans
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
    tags: work.flatMap(({ cause }) => (cause?.command && !onlyLooks(cause.command) ? cause.command.program : [])),
  };
}

/** How the checks stood when the editing was over. */
function verdictOf(conversationId: string, work: readonly WorkCall[]): Account['verdict'] {
  const lastEdit = work.findLastIndex(({ edited }) => edited.some((path) => !path.endsWith('.md')));
  if (lastEdit < 0) return undefined;
  const latest = new Map(
    work.slice(lastEdit).flatMap((act) => act.checks.map((check) => [check.name, { ...check, act }] as const)),
  );
  const checks = [...latest.values()];
  // A failure is overtaken by a pass of the same sort of check, or of any when the command itself was at fault.
  const failing = checks.find(({ failed, name, act }) => {
    const later = work.slice(work.indexOf(act) + 1).flatMap((each) => each.checks.filter((check) => !check.failed));
    return failed && !later.some((check) => act.cause?.kind !== 'code' || checkKind(check.name) === checkKind(name));
  });
  const passing = checks.filter((check) => !check.failed);
  const [shown] = failing ? [failing] : passing.slice(-1);
  if (!shown) return undefined;
  const ref = eventRef(conversationId, shown.act.call.id);
  if (failing) return { passed: false, text: `${inlineCode(failing.name)} was still failing at the end.`, ref };
  const names = passing.map(({ name }) => inlineCode(name)).sort();
  const listed =
    names.length > 3
      ? `${names.slice(0, 2).join(', ')} and ${count(names.length - 2, 'other check')}`
      : names.join(', ').replace(/, (?=`[^`]*`$)/, ' and ');
  return { passed: true, text: `${listed} passed after the last edit.`, ref };
}

function whatWorked(
  clues: Clues,
  roadblocks: readonly EpisodeFriction[],
  verdict: Account['verdict'],
  met: readonly Lesson[],
): CitedText[] {
  // Mending the code or trying again is no approach worth passing on.
  const taught = clues.failures.failures
    .filter(({ recovery }) => !['edit', 'retry'].includes(recovery?.changes[0]?.kind ?? 'retry'))
    .map(({ id }) => eventRef(clues.conversation.id, id));
  const described = clues.failures.frictions
    .filter(({ ref }) => taught.includes(ref))
    .map(({ resolution }) => resolution);
  const recoveries = roadblocks.flatMap(({ label, resolution, ref, kind }) =>
    resolution && kind === 'failure' && described.includes(resolution)
      ? { text: `When ${inSentence(label)}: ${inSentence(resolution)}`, ref }
      : [],
  );
  const workflow = met.find((lesson) => lesson.kind === 'workflow' && isSure(lesson));
  return [
    ...recoveries.slice(0, 2),
    ...(verdict?.passed ? [{ text: verdict.text, ref: verdict.ref }] : []),
    ...(workflow ? [{ text: `The usual procedure: ${workflow.title}` }] : []),
  ];
}

function inSentence(text: string): string {
  return text.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase());
}

function procedureOf({ workflows }: Clues): Account['procedure'] {
  const own = (steps: Clues['workflows']['runs'][number]['steps']): string[] =>
    steps.map(({ key }) => key).filter((key) => !isHandover(key));
  const [run] = workflows.runs.toSorted((left, right) => own(right.steps).length - own(left.steps).length);

  if (!run || own(run.steps).length < LEAST_STEPS) return undefined;
  // In name order, so that the same commands in another order are the same pattern.
  const name = own(run.steps).sort().slice(0, 5).map(inlineCode).join(', ');
  return { name, steps: run.steps.map(commandOf) };
}
