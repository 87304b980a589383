// What a task has to say for a lesson to bear on it.
import { splitSpans, unique } from '../base';
import { commandsOfLesson, isOnlyShared, type Lesson } from '../learn';
import { placesOf } from './globs';
import { topicOf, type Topic } from './relevance';
import { spelling, tellingTerms } from './task';

/** With fewer conversations and retrospectives than this, little has had the chance to recur. */
export const ENOUGH_HISTORY = 5;

const COMMON_SHARE = 0.25;
/** Several words, or a name such as `pre-commit`, which nobody writes by chance. */
const COMPOUND = /[\p{L}\d][ _-]+[\p{L}\d]/u;
/** A shorter error, such as "permission denied", could be any program's. */
const ERROR_WORDS = { least: 4, most: 10 };

/** Whether so many of a project's conversations made this mistake that it is worth knowing whatever the task. */
export function isCommon({ source, kind, occurrences, team }: Lesson, own: number): boolean {
  const conversations = team?.among ?? own;
  const isMistake = source === 'transcript' && kind !== 'workflow';
  return isMistake && conversations >= ENOUGH_HISTORY && occurrences >= conversations * COMMON_SHARE;
}

/** Gives the topic of any one of a project's lessons. */
export function lessonTopics(lessons: readonly Lesson[]): (lesson: Lesson) => Topic {
  const seen = new Set(lessons.flatMap(({ sightings }) => sightings.map(({ conversationId }) => conversationId)));
  return (lesson) => ({
    ...(lesson.trigger ? commandTopic(lesson, isCommon(lesson, seen.size)) : statedTopic(lesson)),
    ...(lesson.shared && placesOf(lesson.paths)),
  });
}

/** A mined landmine is named by its commands and what it quotes as code. Its prose is Forge's, and fits many tasks. */
function commandTopic(lesson: Lesson, common: boolean): Topic {
  const { title, rule, failing, error, paths } = lesson;
  const named = lesson.shared?.commands ?? [];
  const commands = unique([...(isOnlyShared(lesson) ? [] : commandsOfLesson(lesson)), ...named]);
  // A path is matched as a file. Its parts are words of half the project's tasks.
  const code = codeIn(title).filter((text) => !/^\S*\/\S*$/.test(text));
  const main = commands.filter(
    (command, index) => index === 0 || named.includes(command) || [title, rule].join().includes(command),
  );
  const jobs = unique(main.flatMap((command) => tellingTerms(command.split(' ').at(-1) ?? '').slice(-1)));
  const prose = [title, rule].map((text) => text.replace(/`[^`]*`/g, ''));
  return {
    ...topicOf([...main, ...code], [error ?? '', failing ?? '', ...codeIn(rule), ...prose], paths),
    phrases: phrasesOf(
      [...commands, ...code].filter((text) => COMPOUND.test(text)),
      error,
    ),
    jobs: jobs.join(' '),
    common: common || undefined,
  };
}

function statedTopic(lesson: Lesson): Topic {
  const { kind, source, title, rule, failing, error, module, phrases = [], paths, evidence } = lesson;
  const added = evidence.find(({ label }) => label === 'Added')?.excerpt.split('\n', 1)[0];
  if (added === undefined) {
    const topic = topicOf([title, failing ?? ''], [rule, error ?? '', module ?? '', ...phrases], paths);
    const quoted = source === 'manual' ? phrasesOf([failing ?? ''], error) : undefined;
    // A workflow's title is made of the words of commands, though none of them alone calls for it.
    return { ...topic, phrases: quoted, jobs: kind === 'workflow' ? '' : undefined };
  }
  // A task names what a dependency is wanted for, as the commit that added it did, more often than the dependency.
  const dependencies = codeIn(title).filter((name) => failing?.includes(name));
  const own = tellingTerms(dependencies.join(' '));
  const wishes = dependencies.flatMap((name) => ['add', 'install', 'use', 'with'].map((verb) => `${verb} ${name}`));
  return {
    ...topicOf([...dependencies, added], [rule, failing ?? ''], paths),
    phrases: phrasesOf([...wishes, ...dependencies], null),
    purpose: tellingTerms(added)
      .filter((stem) => !own.includes(stem))
      .join(' '),
  };
}

function phrasesOf(texts: string[], error: string | null): string[] | undefined {
  const words = spelling(error ?? '')
    .trim()
    .split(' ');
  const quoted = words.length >= ERROR_WORDS.least ? [words.slice(0, ERROR_WORDS.most).join(' ')] : [];
  const phrases = unique([...texts, ...quoted].map(spelling)).filter((phrase) => COMPOUND.test(phrase));
  return phrases.length > 0 ? phrases : undefined;
}

function codeIn(text: string): string[] {
  return splitSpans(text).flatMap((span) => (span.code ? span.text : []));
}
