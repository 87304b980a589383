// The course of some work as a dossier shows it: what people said, what was run, and how that went.
import { fitting, screened } from '../../analyst';
import { oneLine, unique } from '../../base';
import {
  annotate,
  commandsOf,
  isFileEdit,
  isGlance,
  isInProject,
  onlyLooks,
  purposeOf,
  relativeTo,
  subjectOf,
  wentWrong,
} from '../../calls';
import type { CallEvent, ConversationEvent } from '../../observe';
import { shortened } from './exhibit';

export interface CourseLine {
  text: string;
  /** The lightest lines are the first to go when room is short. */
  weight: number;
}

const WEIGHTS = { said: 9, trouble: 7, conclusion: 6, telling: 5, edit: 3, command: 2, aside: 1, glance: 0 };
const LONGEST = { said: 700, conclusion: 600, command: 600, aside: 200, error: 240 };
/** A message or a file written on the spot says nothing of how a command is used. */
const WRITTEN_OUT =
  /"\$\(cat <<-?['"]?(\w+)['"]?\n[^]*?(?:\n\s*\1\s*\)"|$)|(?<=<<-?['"]?(\w+)['"]?.*)\n[^]*?(?:\n\2(?=\n|$)|$)/g;

/** A line for each event that says something. `isTelling` picks the calls that matter most here. */
export function courseOf(
  events: readonly ConversationEvent[],
  root: string | undefined,
  isTelling: (call: CallEvent) => boolean,
): CourseLine[] {
  const spoken = events.filter(({ type, subagent }) => !subagent && /^(?:prompt|reply|call)$/.test(type));
  const conclusions = new Set(spoken.filter((_, index) => (spoken[index + 1]?.type ?? 'prompt') === 'prompt'));
  const turns = turnsIn(events, root);
  const lines = events.flatMap((event): CourseLine | [] => {
    if (event.type === 'call') return callLine(event, root, isTelling(event), turns.has(event)) ?? [];
    if (event.subagent) return [];
    const line = (label: string, text: string, kind: 'said' | 'conclusion' | 'aside'): CourseLine => ({
      text: `${label}: ${shortened(text, LONGEST[kind])}`,
      weight: WEIGHTS[kind],
    });
    if (event.type === 'prompt') return line('User', event.text, 'said');
    if (event.type === 'task') return line('Plan', screened(event.text), 'conclusion');
    if (event.type === 'skill-loaded') return line('Loaded skill', event.name, 'conclusion');
    if (event.type === 'interruption') return { text: 'The user interrupted.', weight: WEIGHTS.trouble };
    if (event.type !== 'reply') return [];
    return line('Agent', screened(event.text), conclusions.has(event) ? 'conclusion' : 'aside');
  });
  return lines.filter(({ text }, index) => text !== lines[index - 1]?.text);
}

/** The weightiest lines that fit, in their order. Of equal ones, those that say something new come first, spread over the whole. */
export function fitCourse(lines: readonly CourseLine[], room: number): string[] {
  const fresh = new Set(new Map(lines.map((line) => [line.text, line])).values());
  const ranked = lines
    // Multiples of the golden ratio fall evenly over any range.
    .map((line, index) => ({ line, rank: line.weight - (fresh.has(line) ? 0 : 3) + ((index * 0.618) % 1) }))
    .sort((left, right) => right.rank - left.rank);
  const kept = new Set(fitting(ranked, ({ line }) => line.text, room).map(({ line }) => line));
  return lines.flatMap((line) => (kept.has(line) ? line.text : []));
}

/** The parts of a course that people typed, those with what agents did, and the commands that worked. */
export function deedsIn(course: string): { typed: string; done: string; worked: string } {
  const linesOf = (pattern: RegExp): string => course.match(pattern)?.join('\n') ?? '';
  return {
    typed: linesOf(/^User: .*/gm),
    done: linesOf(/^(?:User|Ran|Failed|Refused|Edited|Loaded skill): .*?(?= => |$)/gm),
    // People speak of running a skill, or a file of tests.
    worked: linesOf(/^(?:Ran|Loaded skill): .*|^Edited: .*(?:test|spec).*/gm),
  };
}

/** The calls at which a command began to fail, or passed again. A failure shown without its end would mislead. */
function turnsIn(events: readonly ConversationEvent[], root: string | undefined): Set<CallEvent> {
  const failing = new Set<string>();
  const turns = new Set<CallEvent>();
  for (const call of events) {
    if (call.type !== 'call') continue;
    const annotation = annotate(call, root);
    const subjects = commandsOf(call).flatMap((command) => (onlyLooks(command) ? [] : subjectOf(command)));
    // A check is often run another way than the one in which it failed.
    for (const name of subjects.flatMap((subject) => [subject, purposeOf(subject) ?? subject])) {
      if (wentWrong(annotation) && !failing.has(name)) {
        failing.add(name);
        turns.add(call);
      } else if (annotation.outcome === 'passed' && failing.delete(name)) turns.add(call);
    }
  }
  return turns;
}

function callLine(
  call: CallEvent,
  root: string | undefined,
  isTelling: boolean,
  isTurn: boolean,
): CourseLine | undefined {
  const annotation = annotate(call, root);
  const input = relativeTo(root, call.input);
  const shown = shortened(
    call.action === 'shell' ? compact(`${entering(call)}${input}`) : `${call.tool} ${input}`,
    LONGEST.command,
  );
  if (call.status === 'rejected') return { text: `Refused: ${shown}`, weight: WEIGHTS.trouble };
  if (wentWrong(annotation)) {
    const error = unique(annotation.causes.slice(0, 2).map(({ line }) => line)).join(' ⏎ ');
    return {
      text: `Failed: ${shown} => ${shortened(screened(error), LONGEST.error)}`,
      weight: WEIGHTS[isTurn ? 'trouble' : 'telling'],
    };
  }
  if (isFileEdit(call))
    return { text: `Edited: ${shortened(call.paths.join(', '), LONGEST.aside)}`, weight: WEIGHTS.edit };
  if (call.action !== 'shell' || annotation.outcome !== 'passed') return undefined;
  const usual = isTelling ? 'telling' : isGlance(call) ? 'glance' : 'command';
  return { text: `Ran: ${shown}`, weight: WEIGHTS[isTurn ? 'trouble' : usual] };
}

/** A command on as few lines as it can be run on, without the long texts that it passes. */
export function compact(command: string): string {
  return command
    .replace(WRITTEN_OUT, (_, inQuotes?: string) => (inQuotes ? '"…"' : ' …'))
    .replace(/\s*\\\n\s*/g, ' ')
    .replace(/(?<=\bgit) -C \.(?= )|^cd \. && /g, '')
    .replace(/'[^']*'|"(?:[^"\\]|\\.)*"/gs, (quoted) =>
      quoted.length > LONGEST.aside && /^.[A-Z#*]/.test(quoted) ? '"…"' : oneLine(quoted),
    );
}

/** An agent's shell stays where an earlier `cd` left it, which the command itself does not show. */
function entering({ cwd, input }: CallEvent): string {
  return cwd && cwd !== '.' && isInProject(cwd) && !input.startsWith('cd ') ? `cd ${cwd} && ` : '';
}
