// Lines of guidance that teach a mistake which the transcripts show.
import { count, groupBy, inlineCode, unique } from '../../base';
import { listOf } from '../../calls';
import { isProposable, type Lesson } from '../../learn';
import { joinLike, linesOf } from '../files/text';
import type { Survey, Surveyed } from '../instructions/survey';
import { isEditable } from '../instructions/told';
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
    const follows = ({ file, line }: Teaching, by = 1): boolean =>
      teachings.some((each) => each.file === file && each.line === line - by);
    // A block of commands that all make the mistake is one finding.
    return teachings.flatMap((teaching) => {
      if (follows(teaching) && teaching.how !== 'path') return [];
      const more = follows(teaching, -1) && teaching.how !== 'path' ? ' The commands below it do the same.' : '';
      return findingAt(spotAt(teaching.file, teaching.line), 'misleads', describe(lesson, teaching) + more, {
        ...{ about: teaching.wrong, lessonId: lesson.id, conversations: lesson.occurrences },
        ...{ evidence: lesson.evidence, repair },
      });
    });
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
  const sought = `Agents looked for ${inlineCode(wrong)} in ${met}, and it was not there.${right ? ` They found it at ${inlineCode(right)}.` : ''}`;
  const advice = right ? ` It should say ${inlineCode(right)}.` : '';
  const descriptions = {
    path: sought,
    output: `${sought} A command makes it, so the line may hold for one way of running that, and should give both.`,
    call: `${title}. Agents met that in ${met}.${advice}`,
    open: `${title} unless it gets ${typed}, which this line leaves to the reader. Agents met that in ${met}.${advice}`,
    // Git does not hold an environment, so its folder is a fact about one machine.
    setup:
      cure?.kind === 'environment'
        ? `Agents failed in ${met} by running commands of this kind outside the project's environment, as this line does. On their machine it was ${typed}.`
        : `Agents failed in ${met} by starting commands of this kind without ${typed}, as this line does.${advice}`,
  };
  return descriptions[how];
}

/** One edit for every copy. With no line that Forge can word, it changes nothing and asks the person. */
function repairOf(lesson: Lesson, teachings: Teaching[]): Repair | undefined {
  const editable = teachings.filter(({ file }) => isEditable(file.path));
  const worded = editable.filter(({ edit }) => edit);
  const covered = worded.length > 0 ? worded : editable;
  const [first] = covered;
  if (!first) return undefined;
  const byFile = groupBy(covered, ({ file }) => file);
  const places = [...groupBy(teachings, ({ file }) => file.path)].map(([path, own]) => {
    const lines = unique(own.map(({ line }) => line + 1));
    return `${inlineCode(path)} (${lines.length > 1 ? 'lines' : 'line'} ${lines.join(', ')})`;
  });
  const left = unique(teachings.flatMap((each) => (covered.includes(each) ? [] : inlineCode(each.file.path))));
  const caveats = [
    left.length > 0 ? ` Correct what is left in ${listOf(left, 'and')} yourself.` : '',
    lesson.cure?.kind === 'environment' ? ` Check that everyone's setup makes ${inlineCode(lesson.cure.text)}.` : '',
  ];
  const files = byFile.size > 1 ? count(byFile.size, 'file') : inlineCode(first.file.path);
  return {
    topic: `repair:${lesson.id}`,
    title: `Correct ${inlineCode(first.wrong)} in ${files}`,
    rationale: `${describe(lesson, first)} The mistake is taught in ${listOf(places, 'and')}, and a new rule would only contradict that.${caveats.join('')}`,
    changes: [...byFile].map(([file, own]) => ({ path: file.path, before: file.text, after: edited(file, own) })),
  };
}

function edited({ text }: Surveyed, teachings: Teaching[]): string {
  const lines = linesOf(text);
  for (const { line, edit } of teachings) lines[line] = edit?.(lines[line] ?? '') ?? lines[line] ?? '';
  return joinLike(lines, text);
}
