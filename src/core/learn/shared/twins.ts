import { jaccard, splitSpans, terms, unique } from '../../base';
import { isWithin } from '../landmines/match';
import type { Lesson } from '../lesson';
import type { SharedLesson } from './read';

/** Two rules that share this much of their words say the same. */
const SAME_WORDS = 0.75;
/** Less than this of an error or a cure could be found in an unrelated lesson. */
const [SHORTEST_ERROR, SHORTEST_CURE] = [12, 4];

/**
 * Adds a team's lessons to a person's own, which come best first. Files that hold the same lesson become one, in the
 * words of the first, and so do a file and the lesson that was mined here: the file gives the words, and the store the
 * id and the evidence.
 */
export function withShared(own: readonly Lesson[], files: readonly SharedLesson[]): Lesson[] {
  const distinct: SharedLesson[] = [];
  for (const file of files) {
    const index = distinct.findIndex((other) => isCopy(other, file));
    const first = distinct[index];
    if (first) distinct[index] = withCopy(first, file);
    else distinct.push(file);
  }
  const twins = new Map<Lesson, SharedLesson>();
  let alone = distinct;
  for (const isTwin of [sharesId, isSameMistake, saysTheSame]) {
    alone = alone.filter((shared) => {
      const twin = own.find((lesson) => !twins.has(lesson) && isTwin(lesson, shared));
      if (twin) twins.set(twin, shared);
      return !twin;
    });
  }
  return [...own.map((lesson) => joined(lesson, twins.get(lesson))), ...alone];
}

function sharesId(left: Lesson, right: Lesson): boolean {
  return [left.id, ...left.aliases].some((id) => id === right.id || right.aliases.includes(id));
}

/** A lesson's causes come commonest first, and the rare ones may be strays. */
function isSameMistake(left: Lesson, right: Lesson): boolean {
  const [own = [], other = []] = [left.trigger?.causes, right.trigger?.causes];
  return sharesId(left, right) || own.includes(other[0] ?? '\0') || other.includes(own[0] ?? '\0');
}

/**
 * For a file that a person wrote, which names no cause. A wrong match would silence the mined lesson, so it must have
 * that lesson's words, or else its occasion and its cure and name nothing else.
 */
function saysTheSame(own: Lesson, { rule: written, shared }: SharedLesson): boolean {
  const { rule, error, cure, trigger, failing, working } = own;
  if (!trigger) return jaccard(terms(rule), terms(written)) >= SAME_WORDS;
  const isMet =
    shared.commands.some((command) => isWithin(trigger.subjects[0] ?? '', command)) ||
    shared.errors.some((each) => each.length >= SHORTEST_ERROR && error?.includes(each));
  const isCured = cure !== undefined && cure.text.length >= SHORTEST_CURE && written.includes(cure.text);
  if (!isMet || !isCured) return false;
  const known = terms([rule, error, failing, working].join(' '));
  const named = splitSpans(written).flatMap(({ code, text }) => (code ? [...terms(text)] : []));
  return named.every((term) => known.has(term));
}

/** Two files may give one rule for different occasions. */
function isCopy(left: SharedLesson, right: SharedLesson): boolean {
  const contentOf = ({ rule, paths, agents, shared }: SharedLesson): string =>
    JSON.stringify([rule, paths, agents, shared.commands, shared.errors]);
  return isSameMistake(left, right) || contentOf(left) === contentOf(right);
}

function withCopy(first: SharedLesson, copy: SharedLesson): SharedLesson {
  return {
    ...first,
    aliases: unique([...first.aliases, copy.id, ...copy.aliases]),
    paths: unique([...first.paths, ...copy.paths]),
    agents: first.agents.length > 0 ? unique([...first.agents, ...copy.agents]) : [],
    scope: copy.agents.length > 0 ? first.scope : copy.scope,
    evidence: [...first.evidence, ...copy.evidence],
    trigger: eitherTrigger(first, copy),
    shared: {
      files: [...first.shared.files, ...copy.shared.files],
      commands: unique([...first.shared.commands, ...copy.shared.commands]),
      attempts: [...first.shared.attempts, ...copy.shared.attempts],
      errors: unique([...first.shared.errors, ...copy.shared.errors]),
    },
  };
}

/** The file was reviewed, so it holds whatever this store doubts or a model said. */
function joined(own: Lesson, file: SharedLesson | undefined): Lesson {
  if (!file) return own;
  const { title, rule, shared } = file;
  const challenge = `${own.statusReason} The team's file is still told: change or delete it if it no longer holds.`;
  return {
    ...own,
    ...{ title, rule, shared, confidence: 'sure', status: 'active' },
    ...{ doubt: undefined, unproposed: undefined, riskyFix: undefined, imported: undefined, seen: true },
    ...{ answered: undefined, confirmed: undefined },
    statusReason: own.status === 'challenged' ? challenge : undefined,
    aliases: unique([...own.aliases, file.id, ...file.aliases]).filter((id) => id !== own.id),
    score: Math.max(own.score, file.score),
    paths: file.paths.length > 0 ? file.paths : own.paths,
    evidence: [...own.evidence, ...file.evidence],
    trigger: eitherTrigger(own, file),
  };
}

function eitherTrigger({ trigger: left }: Lesson, { trigger: right }: Lesson): Lesson['trigger'] {
  if (!left || !right) return left ?? right;
  return {
    causes: unique([...left.causes, ...right.causes]),
    subjects: unique([...left.subjects, ...right.subjects]),
    attempts: [...left.attempts, ...right.attempts],
  };
}
