import {
  addsToTitle,
  afterTitle,
  count,
  describeDoubt,
  describeSupport,
  isOnlyShared,
  isOpen,
  isSure,
  isUnread,
  localDay,
  readLessons,
  readScanState,
  readSuppressed,
  wasteOf,
  type Lesson,
  type Project,
} from '../../core/app';
import type { CliCommand, CliResult } from '../command';
import { askAbout } from '../terminal/returned';
import { numbered } from '../terminal/text';

/** How many a person is shown unless they ask for all. JSON is never cut. */
const SHOWN = { sure: 15, candidates: 10 };

const CANDIDATES = 'Candidates: not proposed, and not told to agents. Run "confirm ID" or "dismiss ID".';

export const lessonsCommand: CliCommand<{ all?: boolean; suppressed?: boolean }> = {
  usage: 'lessons',
  description: 'list the lessons, best first and sure before candidate',
  addOptions: (command) =>
    command
      .option('--all', 'include resolved and dismissed lessons')
      .option('--suppressed', 'list the frequent failures that were judged not to be lessons, with the reasons'),
  run({ project, options }) {
    if (options.suppressed) return listSuppressed(project);
    const lessons = readLessons(project).filter((lesson) => options.all || isOpen(lesson));
    const settled = lessons.filter(({ awaitsDecision }) => !awaitsDecision);
    const [sure, candidates] = [settled.filter(isSure), settled.filter((lesson) => !isSure(lesson))];
    const list = (group: Lesson[], most: number): string[] => {
      const shown = options.all ? group : group.slice(0, most);
      const rest = group.length - shown.length;
      return [...shown.map(toText), ...(rest > 0 ? [`…and ${rest} more. Add --all to see them.`] : [])];
    };
    const blocks = [
      ...askAbout(lessons.filter(({ awaitsDecision }) => awaitsDecision)),
      ...list(sure, SHOWN.sure),
      ...(candidates.length > 0 ? [CANDIDATES, ...list(candidates, SHOWN.candidates)] : []),
    ];
    const none = readScanState(project)
      ? 'No lessons yet: nothing has gone wrong twice.'
      : 'No lessons yet. Run "scan" first.';
    return { json: lessons.map(lessonJson), text: blocks.join('\n\n') || none };
  },
};

/** Sightings and triggers are working data, and are left out so that they need not stay the same between releases. */
export function lessonJson(lesson: Lesson): object {
  const { sightings, trigger, shared, team, ...published } = lesson;
  return {
    ...published,
    shared: shared && { files: shared.files, commands: shared.commands },
    team: team && { people: team.people, of: team.of },
    wastedCalls: wasteOf(lesson).calls,
  };
}

export function lessonFacts(lesson: Lesson): string {
  return [
    lesson.id,
    lesson.kind,
    describeSupport(lesson),
    ...(isOnlyShared(lesson) ? [] : [`last seen ${localDay(lesson.lastSeen)}`]),
    ...(lesson.shared?.files ?? []),
    ...(lesson.scope === 'repository' ? [] : [`${lesson.scope} only`]),
    ...(lesson.confirmed ? ['confirmed'] : []),
    ...(lesson.answered ? [isUnread(lesson) ? "a model's answer, unread" : "a model's answer"] : []),
    ...(lesson.status === 'active' ? [] : [lesson.status]),
  ].join(' · ');
}

function toText(lesson: Lesson, index: number): string {
  const doubt = describeDoubt(lesson);
  const lines = [
    lesson.title,
    lessonFacts(lesson),
    ...(addsToTitle(lesson) ? [afterTitle({ title: lesson.title, action: lesson.rule })] : []),
    ...(doubt ? [`Not sure: ${doubt}`] : []),
  ];
  return numbered(index, lines);
}

function listSuppressed(project: Project): CliResult {
  const groups = readSuppressed(project);
  const text = groups.map(
    (group) => `${group.title}\n    ${count(group.conversations, 'conversation')} · ${group.reason}`,
  );
  return { json: groups, text: text.join('\n\n') || 'Nothing was suppressed.' };
}
