import { count, distinct, inlineCode, sum, terms, unique } from '../../base';
import { isEditing, onlyLooks } from '../../calls';
import {
  eventRef,
  frictionsOf,
  isJob,
  isObjection,
  isOpen,
  isQuotable,
  isSure,
  type Clues,
  type Lesson,
} from '../../learn';
import { isRequest, type Conversation } from '../../observe';
import type { Account, CitedText, EpisodeFriction } from './account';
import { costOfConversations } from './cost';
import { findDiagnostics } from './diagnostics';
import { findRepeats, findRoadblocks, worstRoadblocks } from './frictions';
import { summaryOf } from './intent';
import { limitRoadblocks } from './limits';
import { REPAIR, type Reading } from './reading';
import { checkKind, readWork, type WorkCall } from './work';

const MAX_WISHES = 3;
/** A rule that is put as a fact about a thing, as in "the lock file should never be edited". */
const LAYS_DOWN = /^(?!(?:it|this|that|they|these|those)\b).*\b(?:should|must) (?:never|always)\b/i;

export interface Transcript {
  conversation: Conversation;
  clues: Clues;
}

/** Reads what the conversations of one piece of work, oldest first, were asked, what they did and what stood in their way. */
export function readConversations(transcripts: readonly Transcript[], lessons: readonly Lesson[]): Reading {
  const conversations = transcripts.map(({ conversation }) => conversation);
  const clues = transcripts.map((each) => each.clues);
  const main = conversations.flatMap(({ id, events }) =>
    events.flatMap((event) => (event.subagent ? [] : { ...event, ref: eventRef(id, event.id) })),
  );
  const quote = ({ text, ref }: CitedText): CitedText => ({ text, ref });
  // A conversation that carries out an approved plan opens with the plan, and nobody typed that.
  const requests = main.filter(isRequest);
  const request =
    requests.find((event) => event.type === 'task' || event.via !== 'command' || /\s/.test(event.text.trim())) ??
    requests[0];
  const intent = request
    ? { text: summaryOf(request.text), ref: request.ref }
    : { text: conversations[0]?.title ?? '' };
  const works = conversations.map(readWork);
  const work = works.flat();
  const ids = new Set(conversations.map(({ id }) => id));
  const met = lessons.filter(
    (lesson) => isOpen(lesson) && lesson.sightings.some(({ conversationId }) => ids.has(conversationId)),
  );
  const limits = limitRoadblocks(conversations);
  const roadblocks = worstRoadblocks(
    clues.map((each, index) => findRoadblocks(each, met, works.slice(index).flat())),
    limits,
  );
  const repeats = findRepeats(
    work,
    clues.flatMap((each) => frictionsOf(each)),
  );
  const verdict = verdictOf(work);
  const last = main.findLast(({ type }) => type !== 'advice' && type !== 'skills-offered');
  const refused = last?.type === 'call' && last.status === 'rejected' && last.action !== 'other';
  const files = unique(conversations.flatMap(({ changedFiles }) => changedFiles));
  const commits = sum(conversations.map((conversation) => conversation.commits.length));
  const corrected = roadblocks.some(isObjection);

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
    files,
    commits,
    divergences: [],
    repeats,
    roadblocks,
    worked: whatWorked(roadblocks, verdict, met),
    verdict,
    checkRuns: work.filter(({ checks }) => checks.length > 0).length,
    wishes: wishesOf(clues, met),
    completed: last?.type !== 'interruption' && !refused && limits.every(({ resolution }) => resolution),
    acceptance: refused ? 'rejected' : corrected ? 'modified' : commits > 0 ? 'accepted' : 'unknown',
    cost: costOfConversations(conversations, work),
    skills: unique(
      clues
        .flatMap(({ skills }) => skills.spans)
        .filter(({ kind, outcome }) => kind === 'skill' && outcome !== 'missing')
        .map(({ name }) => name),
    ),
    phases: Object.entries({
      investigate: work.some(
        ({ call }) => call.action === 'read' || call.action === 'search' || call.action === 'shell',
      ),
      edit: files.length > 0,
      verify: work.some(({ checks }) => checks.length > 0),
      commit: commits > 0,
    }).flatMap(([phase, reached]) => (reached ? phase : [])),
    lessonIds: met.filter((lesson) => isSure(lesson) || isJob(lesson)).map(({ id }) => id),
    // Running a check often is diligence; returning to one file again and again is doubt.
    lowConfidence: repeats.flatMap(({ label }) => /^Reworking (.*)/.exec(label)?.[1] ?? []).slice(0, 3),
    diagnostics: findDiagnostics(works),
    tags: work
      .flatMap(({ cause }) => (cause?.command && !onlyLooks(cause.command) ? cause.command.program : []))
      .filter((program) => !/\s/.test(program)),
  };
}

/** How the checks stood when the editing was over. */
function verdictOf(work: readonly WorkCall[]): Account['verdict'] {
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
  const { ref } = shown.act;
  // What a shell command edited is not known, and may have mended the failure.
  if (failing && work.slice(work.indexOf(shown.act) + 1).some(({ call }) => call.action === 'shell' && isEditing(call)))
    return undefined;
  if (failing) return { passed: false, text: `${inlineCode(failing.name)} was still failing at the end.`, ref };
  const names = passing.map(({ name }) => inlineCode(name)).sort();
  const listed =
    names.length > 3
      ? `${names.slice(0, 2).join(', ')} and ${count(names.length - 2, 'other check')}`
      : names.join(', ').replace(/, (?=`[^`]*`$)/, ' and ');
  return { passed: true, text: `${listed} passed after the last edit.`, ref };
}

/** Only a cure that other conversations bear out is passed on. One conversation cannot tell it from what merely came next. */
function whatWorked(
  roadblocks: readonly EpisodeFriction[],
  verdict: Account['verdict'],
  met: readonly Lesson[],
): CitedText[] {
  const cures = new Map(met.filter(isSure).map(({ id, cure }) => [id, cure?.text]));
  const recoveries = roadblocks.flatMap(({ label, resolution, ref, lessonId = '' }) =>
    resolution?.includes(cures.get(lessonId) || '\0')
      ? { text: `When ${inSentence(label)}: ${inSentence(resolution)}`, ref }
      : [],
  );
  return [
    ...distinct(recoveries, ({ text }) => text).slice(0, 2),
    ...(verdict?.passed ? [{ text: verdict.text, ref: verdict.ref }] : []),
  ];
}

function inSentence(text: string): string {
  return text.replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase());
}

/** What a person said was to hold from now on, or has asked for in other conversations too. Other remarks are about the task. */
function wishesOf(clues: readonly Clues[], met: readonly Lesson[]): CitedText[] {
  const recurring = met.filter((lesson) => lesson.kind === 'correction' && isSure(lesson));
  const wishes = clues.flatMap(({ conversation, corrections }) =>
    corrections.statements.flatMap(({ form, standing, pointed, corrects, rule, eventId, weight, template }) => {
      const recurs = recurring.some(({ sightings }) => sightings.some((each) => each.eventId === eventId));
      // "Do not commit" is about that moment, where "use this and not that" is about the project.
      const lasts =
        standing || (corrects && ((pointed && /\b(?:use|prefer)\b/i.test(rule)) || (recurs && terms(rule).size > 2)));
      const isRule = form === 'instruction' || (form === 'remark' && LAYS_DOWN.test(rule));
      return isRule && lasts && isQuotable(rule) && (standing || !template)
        ? { text: rule, ref: eventRef(conversation.id, eventId), weight }
        : [];
    }),
  );
  const clearest = wishes.sort((left, right) => right.weight - left.weight);
  return distinct(clearest, ({ text }) => text)
    .slice(0, MAX_WISHES)
    .map(({ text, ref }) => ({ text, ref }));
}
