// Lines of guidance that teach a mistake which the transcripts show.
import { count, groupBy, inlineCode, unique } from '../../base';
import { listOf } from '../../calls';
import { isProposable, type Lesson } from '../../learn';
import { joinLike, linesOf } from '../files/text';
import type { Survey, Surveyed } from '../instructions/survey';
import { findingAt, spotAt, type AuditFinding, type Repair } from './finding';
import { wrongCommands } from './wrong-commands';
import { wrongPaths, type Teaching } from './wrong-paths';

export function findMisleading(survey: Survey, lessons: readonly Lesson[]): AuditFinding[] {
  const taken = new Set<string>();
  const isFree = ({ file, line, wrong }: Teaching): boolean => {
    const key = [file.path, line, wrong].join('\n');
    return !taken.has(key) && Boolean(taken.add(key));
  };
  return lessons.filter(isOfRepository).flatMap((lesson) => {
    const isPath = lesson.trigger?.causes[0]?.startsWith('path:');
    const teachings = (isPath ? wrongPaths : wrongCommands)(survey, lesson).filter(isFree);
    const repair = teachings.length > 0 && isProposable(lesson) ? repairOf(lesson, teachings) : undefined;
    return teachings.map((teaching) =>
      findingAt(spotAt(teaching.file, teaching.line), 'misleads', describe(lesson, teaching), {
        ...{ about: teaching.wrong, lessonId: lesson.id, conversations: lesson.occurrences },
        ...{ evidence: lesson.evidence, repair },
      }),
    );
  });
}

/** A line that fails on one machine, or in one sandbox, may be right for everyone else. */
function isOfRepository({ kind, source, status, scope, occurrences }: Lesson): boolean {
  return (
    kind === 'landmine' && source === 'transcript' && status === 'active' && scope === 'repository' && occurrences > 1
  );
}

function describe({ occurrences, title, cure }: Lesson, { wrong, right, how }: Teaching): string {
  const [met, typed] = [count(occurrences, 'conversation'), inlineCode(cure?.text ?? '')];
  if (how === 'path')
    return `Agents looked for ${inlineCode(wrong)} in ${met}, and it was not there.${right ? ` They found it at ${inlineCode(right)}.` : ''}`;
  const problems = {
    call: `${title}. Agents met that in ${met}.`,
    open: `${title} unless it gets ${typed}, which this line leaves to the reader. Agents met that in ${met}.`,
    setup: `Agents failed in ${met} by starting commands of this kind without ${typed}, as this line does.`,
  };
  return problems[how] + (right ? ` It should say ${inlineCode(right)}.` : '');
}

/** One edit for every copy. With no line that Forge can word, it changes nothing and asks the person. */
function repairOf(lesson: Lesson, teachings: Teaching[]): Repair | undefined {
  const worded = teachings.filter(({ edit }) => edit);
  const [first] = worded.length > 0 ? worded : teachings;
  if (!first) return undefined;
  const byFile = groupBy(worded.length > 0 ? worded : teachings, ({ file }) => file);
  const places = [...groupBy(teachings, ({ file }) => file.path)].map(([path, own]) => {
    const lines = unique(own.map(({ line }) => line + 1));
    return `${inlineCode(path)} (${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')})`;
  });
  const files = byFile.size > 1 ? count(byFile.size, 'file') : inlineCode(first.file.path);
  return {
    topic: `repair:${lesson.id}`,
    title: `Correct ${inlineCode(first.wrong)} in ${files}`,
    rationale: `${describe(lesson, first)} The mistake is taught in ${listOf(places, 'and')}, and a new rule would only contradict that.`,
    changes: [...byFile].map(([file, own]) => ({ path: file.path, before: file.text, after: edited(file, own) })),
  };
}

function edited({ text }: Surveyed, teachings: Teaching[]): string {
  const lines = linesOf(text);
  for (const { line, edit } of teachings) lines[line] = edit?.(lines[line] ?? '') ?? lines[line] ?? '';
  return joinLike(lines, text);
}
