// One failure as a dossier shows it: the call, its error, what was said next and what was done about it.
import { screened } from '../../analyst';
import { unique } from '../../base';
import { annotate, isGlance, linesOf, relativeTo, wentWrong } from '../../calls';
import type { CallEvent, Conversation, ConversationEvent } from '../../observe';
import type { Change, Occurrence } from '../landmines/failure';
import { shortened } from './exhibit';

export interface ExampleLine {
  label: string;
  text: string;
  /** It is an output or the agent's talk, and nothing that was done. */
  isPrinted?: boolean;
}

const LONGEST = { call: 170, error: 200, words: 190, edit: 70 };
/** What is said or done this many events later is about something else. */
const REACH = 6;
const EDIT_CONTEXT = 14;

export function exampleOf(failure: Occurrence, conversation: Conversation | undefined): ExampleLine[] {
  const { events = [], root } = conversation ?? {};
  const index = events.findIndex(({ id }) => id === failure.id);
  const [call, ...later] =
    index < 0 ? [] : events.slice(index).filter((each) => each.subagent === events[index]?.subagent);
  const show = (text: string, limit: number): string => shortened(relativeTo(root, text), limit);
  // The rest of a compound command is often the cause.
  const isWhole =
    call?.type === 'call' && call.action === 'shell' && relativeTo(root, call.input).length <= LONGEST.call;
  // Once it works again, the talk has moved on.
  const cured = later.findIndex(({ id }) => id === failure.recovery?.id);
  const words = later
    .slice(0, cured < 0 ? REACH : Math.min(cured, REACH))
    .find(({ type }) => type === 'reply' || type === 'prompt');
  return [
    {
      label: failure.outcome === 'passed' ? 'Ran' : 'Failed',
      text: show(isWhole ? call.input : failure.failing, LONGEST.call),
    },
    { label: 'Error', text: show(errorOf(failure, call, root), LONGEST.error), isPrinted: true },
    ...(words?.type === 'reply'
      ? [{ label: 'Agent', text: show(screened(words.text), LONGEST.words), isPrinted: true }]
      : []),
    ...(words?.type === 'prompt' ? [{ label: 'Person', text: show(words.text, LONGEST.words) }] : []),
    ...remedyOf(failure, later).map(({ label, text }) => ({ label, text: show(text, LONGEST.call) })),
  ];
}

/** The line that names the cause, with those after it, which often say what to do. */
function errorOf({ line, hint }: Occurrence, call: ConversationEvent | undefined, root?: string): string {
  const lines = call?.type === 'call' ? linesOf(relativeTo(root, call.output)) : [];
  const at = lines.findIndex((each) => each.includes(line.slice(0, 40)));
  const isNews = (each: string): boolean =>
    /\p{L}{3}/u.test(each) && !line.includes(each.trim()) && !/^\s*at /.test(each);
  const sequel = unique([hint ?? '', ...(at < 0 ? [] : lines.slice(at + 1, at + 4))].filter(isNews)).slice(0, 2);
  // An order may run over several lines.
  const whole = [line, ...sequel].join('\n');
  return screened(whole) === whole ? whole : unique([screened(line), screened(whole)]).join('\n');
}

function remedyOf({ recovery }: Occurrence, later: readonly ConversationEvent[]): ExampleLine[] {
  const end = recovery ? later.findIndex(({ id }) => id === recovery.id) : REACH;
  const calls = later.slice(0, Math.max(end, 0)).filter((each) => each.type === 'call');
  const edited = recovery?.changes.find(({ kind }) => kind === 'edit')?.value;
  const edit = calls.find(({ action, status, paths }) => action === 'edit' && status === 'ok' && paths[0] === edited);
  if (recovery) {
    const extras = recovery.changes.flatMap(besideCommand);
    const worked = { label: 'Worked', text: unique([...extras.slice(0, 2), recovery.working]).join(' ') };
    return edit ? [{ label: 'Edited', text: describeEdit(edit) }] : [worked];
  }
  const tried = calls.find((call) => call.action === 'shell' && !isGlance(call));
  return tried ? [{ label: wentWrong(annotate(tried)) ? 'Next, in vain' : 'Next', text: tried.input }] : [];
}

/** What was different about the call that worked, where its command does not show it. */
function besideCommand({ kind, value, text = value }: Change): string[] {
  const phrases: Partial<Record<Change['kind'], string>> = {
    step: `${text} ;`,
    escalate: '(with escalated permissions, outside the sandbox)',
    setting: `(${text})`,
    directory: `(from ${value === '.' ? 'the repository root' : value})`,
    retry: '(unchanged)',
  };
  return [phrases[kind] ?? []].flat();
}

/** Only the part that differs, with a little of what surrounds it. */
function describeEdit({ paths: [path = ''], args = {}, input }: CallEvent): string {
  const { old = '', new: now = '' } = args;
  if (old === now) return input;
  const same = [...old].findIndex((character, index) => character !== now[index]);
  const from = Math.max(0, (same < 0 ? old.length : same) - EDIT_CONTEXT);
  const [before, after] = [old, now].map((text) => shortened(text.slice(from), LONGEST.edit));
  return `${path.replace(/.*\//, '')}: ${before} → ${after}`;
}
