// The lines that name a command or a path, and the moments in a conversation that break them.
import picomatch from 'picomatch';
import { clip, inlineCode, oneLine, shortHash, unique } from '../../base';
import {
  commandsOf,
  directoryOf,
  holdsWord,
  isFileEdit,
  isGlance,
  isInProject,
  isViewer,
  shellCall,
  onlyLooks,
  parseCommand,
  purposeOf,
  showCall,
  subjectOf,
  type SimpleCommand,
} from '../../calls';
import { eventRef, matchesAttempt, shapesOf, type Evidence, type Trigger } from '../../learn';
import type { CallEvent, Conversation } from '../../observe';
import type { Guidance } from '../instructions/guidance';
import { codeIn, introductionOf, isShellLine, passagesOf, sentencesOf, wordsIn } from '../instructions/passages';
import { ordersIn, type Order } from './stances';

/** One command or path of an order. */
export interface Watched {
  key: string;
  file: Guidance;
  order: Order;
  code: string;
  /** How a call breaks it: by running what is forbidden, or by changing a file there. */
  attempts: Trigger['attempts'];
  path?: string;
  /** It is to be run before this, which breaks the line in a conversation that changed files and never ran it. */
  before?: 'commit' | 'push';
}

/** Words of programming languages that are programs too. */
const AMBIGUOUS =
  /^(?:any|as|cut|date|default|echo|env|eval|exec|exit|file|find|head|id|let|open|print\w*|read|return|set|sleep|sort|source|tail|test|time\w*|true|type|wait|which)$/;
const EDITS = /^(?:\w+ ){0,3}(?:manually |hand-)?(?:edit|modify|change|touch)\b/i;
/** It forbids the command with no arguments, which a call with some does not break. */
const ONLY_BARE = /\b(?:bare|plain|whole|full|entire|unfiltered|all)\b/i;
/** The one condition that it has is the moment. */
const BEFORE =
  /^(?!.*\b(?:if|when|unless|after|for|that|only)\b).*\bbefore (?:every |each |any |you |making a )?(commit|push)(?:ting|ing|s|es)?\W*$/i;
const DUE =
  /^(?!.*\b(?:if|when|unless|for|changes? to)\b)(?=.*\brun\b|before).*\bbefore (?:every |each |any |you )?(commit|push)/i;
/** A command that may well run the others. */
const RUNS_ALL = /\b(?:verify|check|ci|all|validate|pre-?commit|prek)\b/;
const REPROACH =
  /\b(?:forg[eo]t|(?:did|do|have|are|were)(?:n['’]?t| not)|why (?:did|are|do|not)|told you|supposed to|should(?:n['’]?t| not| have)|never|stop|instead|remember)\b|别用|不要|忘了/i;
/** A longer prompt is a brief or a pasted log. */
const LONGEST_REPROACH = 500;
const SHORTEST_CODE = 3;

export function watchedIn(file: Guidance): Watched[] {
  return [...ordersIn(file), ...orderedCommandsIn(file)].flatMap((order) => {
    const codes = unique(codeIn(order.sentence)).filter(
      (code) => code.length >= SHORTEST_CODE && /^[\w./*-]/.test(code),
    );
    return codes.map((code) => {
      const isBanned = order.shunned.includes(code) && !order.isConditional;
      const isPath = isBanned && EDITS.test(order.sentence) && /^[\w.*][\w./*-]*$/.test(code);
      const [, before] =
        (order.wanted.includes(code) &&
          code.includes(' ') &&
          BEFORE.exec(wordsIn(order.sentence).replace(/(?: and before|, even| [-–—]|[;:(]).*/, ''))) ||
        [];
      return {
        ...{ key: shortHash(order.sentence, code), file, order, code },
        attempts: isBanned && !EDITS.test(order.sentence) ? attemptsAt(code, order) : [],
        path: isPath ? code.replace(/^\.\/|\/\**$/g, '') : undefined,
        before: before?.toLowerCase() as Watched['before'],
      };
    });
  });
}

/** The first breach of each line in one conversation, by its key. What the person asked for breaks nothing. */
export function breachesIn(watched: readonly Watched[], { id, events, root }: Conversation): Record<string, Evidence> {
  const found: Record<string, Evidence> = {};
  const checkable = watched.filter(({ attempts, path }) => attempts.length > 0 || path);
  const owed = new Set(watched.filter(({ before }) => before));
  let [unasked, hasChanged] = [checkable, false];
  for (const event of events) {
    const note = ({ key }: Watched, label: string, excerpt: string): void => {
      found[key] ??= { ref: eventRef(id, event.id), timestamp: event.at, excerpt: clip(oneLine(excerpt), 300), label };
    };
    if (event.type === 'prompt') {
      const { text, via } = event;
      const isReproach = REPROACH.test(text);
      unasked = checkable.filter(({ code }) => isReproach || !holdsWord(text, code));
      const isPersons = isReproach && via !== 'command' && text.length <= LONGEST_REPROACH;
      for (const each of isPersons ? watched : []) if (reproaches(text, each)) note(each, 'Said', text);
    } else if (event.type === 'call') {
      hasChanged ||=
        isFileEdit(event) && event.paths.some((path) => isInProject(path) && !/\.(?:mdx?|txt)$/.test(path));
      for (const command of owed.size > 0 && !isGlance(event) ? commandsOf(event) : []) {
        // Agents also commit in repositories that they make for a test.
        const isHere =
          isInProject(directoryOf(event, command, root)) &&
          !/\bgit init\b|mktemp|-C \/(?:private\/)?tmp/.test(event.input);
        for (const each of owed) {
          if (mayRun(command, each.code)) owed.delete(each);
          else if (hasChanged && event.status === 'ok' && isHere && subjectOf(command).startsWith(`git ${each.before}`))
            note(each, 'Did', showCall(event, command, root));
        }
      }
      for (const each of unasked)
        if (!found[each.key] && breaks(event, each)) note(each, 'Did', shown(event, each, root));
    }
  }
  return found;
}

/** What a guard on a forbidden option would look for. The line does not say whose option it is, and the calls do. */
export function attemptsToGuard({ attempts }: Watched, evidence: readonly Evidence[]): Trigger['attempts'] {
  const programs = evidence.flatMap(({ label, excerpt }) =>
    label === 'Did' ? (commandsOf(shellCall(excerpt))[0]?.program ?? []) : [],
  );
  return attempts.flatMap((attempt) =>
    attempt.program ? attempt : unique(programs).map((program) => ({ ...attempt, program })),
  );
}

function attemptsAt(code: string, { sentence, passage }: Order): Trigger['attempts'] {
  if (/^--[\w-]+$/.test(code)) return [{ program: '', has: [`word:${code}`], lacks: [] }];
  const isRun = /\brun\b/i.test(wordsIn(sentence));
  if (
    !/^[a-z][\w.-]*(?: [\w.:/=-]+)*$/.test(code) ||
    (AMBIGUOUS.test(code) && !isRun) ||
    ONLY_BARE.test(wordsIn(sentence))
  )
    return [];
  const marksOf = (command: string): [string, string[]] => {
    const [{ program = '', marks = [] } = {}] = shapesOf(shellCall(command));
    return [program, marks.filter((mark) => /^(?:word|via):|^bare$/.test(mark))];
  };
  const [program, has] = marksOf(code);
  // The operands of a program that only shows things leave no marks, so the ban would cover all its uses.
  if (isViewer(program) && / [^-]/.test(code)) return [];
  const allowed = codeIn(passage.text)
    .map(marksOf)
    .flatMap(([other, marks]) =>
      other === program && has.every((mark) => mark === 'bare' || marks.includes(mark)) ? marks : [],
    );
  const lacks = unique(allowed).filter((mark) => !has.includes(mark) && mark !== 'bare');
  const short = has.map((mark) => (mark === 'word:--force' ? 'word:-f' : mark));
  return (has.includes('word:--force') ? [has, short] : [has]).map((marks) => ({ program, has: marks, lacks }));
}

function breaks(call: CallEvent, watched: Watched): boolean {
  const { path } = watched;
  if (path === undefined) return breaking(call, watched) !== undefined;
  return isFileEdit(call) && call.paths.some((each) => picomatch.isMatch(each, [path, `${path}/**`], { dot: true }));
}

/** Another command with the same purpose keeps the line's spirit. */
function mayRun(command: SimpleCommand, code: string): boolean {
  const subject = subjectOf(command);
  if (command.program === 'git' || onlyLooks(command)) return false;
  return command.text.includes(code) || RUNS_ALL.test(subject) || (purposeOf(subject) ?? subject) === purposeOf(code);
}

/** The commands of a block that a sentence introduces as due before a commit, each as an order of its own. */
function orderedCommandsIn(file: Guidance): Order[] {
  return passagesOf(file)
    .filter(isShellLine)
    .flatMap((passage) => {
      const [, moment] = DUE.exec(passage.headings.at(-1) ?? '') ?? DUE.exec(introductionOf(passage)) ?? [];
      if (!moment) return [];
      const commands = parseCommand(passage.text).filter(({ program, incidental }) => program !== 'git' && !incidental);
      return commands.map(({ text }) => ({
        ...{ passage, sentence: `Run ${inlineCode(text)} before you ${moment.toLowerCase()}.` },
        ...{ forbids: false, isConditional: true, wanted: [text], shunned: [] },
      }));
    });
}

function breaking(call: CallEvent, { attempts, code }: Watched): SimpleCommand | undefined {
  if (call.action !== 'shell' || !call.input.includes(code.replace(/ .*/, ''))) return undefined;
  return commandsOf(call).find((command) => {
    const own = attempts.map((attempt) => ({ ...attempt, program: attempt.program || command.program }));
    const isOnlyALook = onlyLooks(command) && !own.some(({ program }) => code.startsWith(program) && isViewer(program));
    return !isOnlyALook && matchesAttempt({ attempts: own }, shellCall(command.text));
  });
}

function shown(call: CallEvent, watched: Watched, root: string | undefined): string {
  return watched.path === undefined
    ? showCall(call, breaking(call, watched), root)
    : `${call.tool} ${call.paths.join(' ')}`;
}

/** The person complains, in one sentence, of just what the line says. */
function reproaches(said: string, { code, order, attempts, path }: Watched): boolean {
  const isTelling = attempts.length > 0 || path !== undefined || (order.wanted.includes(code) && /\w[ /]\S/.test(code));
  return (
    isTelling &&
    sentencesOf(said).some((sentence) => {
      const at = holdsWord(sentence, code) ? sentence.indexOf(code) : -1;
      const before = sentence.slice(0, Math.max(0, at));
      // "Do not run it now" goes against a line that demands it, and is no reminder of that line.
      const forbids =
        /\b(?:do(?:n['’]?t| not)|never|stop|instead of|should(?:n['’]?t| not)|why (?:did|are|do) you(?! not))\b(?! forget)/i.test(
          before,
        );
      return at >= 0 && REPROACH.test(before) && forbids === order.shunned.includes(code);
    })
  );
}
