import {
  addsToTitle,
  describeDoubt,
  describeSupport,
  inlineCode,
  isJob,
  isOnlyShared,
  isOpen,
  isSure,
  isUnread,
  localDay,
  plainText,
  type Hotspot,
  type Lesson,
} from '../../core/app';
import { LARGEST_BADGE, type Row } from '../shell/row';

/** As many as a person reads. The rest are one click away. */
const TOP = 10;
/** Beside this many sure landmines, the candidates start folded. */
const FEW = 5;

export const FIRST_SCAN: Row = {
  id: 'scan',
  label: 'Scan Project',
  description: 'to find your own',
  tooltip: "A scan reads this project's git history and your agents' transcripts of it. Nothing leaves this machine.",
  icon: 'sync',
  command: 'forge.scan',
};

export function lessonRow(lesson: Lesson): Row {
  const doubt = describeDoubt(lesson);
  // The count is at the row's edge, and twice it would only take room from the title.
  const isBadged = lesson.source === 'transcript' && !lesson.team && lesson.occurrences <= LARGEST_BADGE;
  const marks = [
    lesson.source === 'git' ? localDay(lesson.lastSeen) : !isBadged && describeSupport(lesson),
    lesson.shared && !isOnlyShared(lesson) && 'shared',
    lesson.answered && 'model',
    isOpen(lesson) && isUnread(lesson) && 'unread',
    doubt && 'candidate',
    lesson.confirmed && 'confirmed',
    lesson.scope !== 'repository' && lesson.scope,
    lesson.awaitsDecision
      ? 'back in the code'
      : lesson.status !== 'active' && (lesson.shared && !isOpen(lesson) ? 'muted' : lesson.status),
  ];
  const description = marks.filter(Boolean).join(' · ');
  return {
    id: lesson.id,
    subject: lesson.id,
    label: lesson.title,
    description,
    spoken: isBadged ? describeSupport(lesson) : undefined,
    tooltip: [
      plainText(lesson.title),
      ...(addsToTitle(lesson) ? [plainText(lesson.rule)] : []),
      ...(doubt ? [`Not sure: ${plainText(doubt)}`] : []),
      ...(isOnlyShared(lesson) ? [] : [`${describeSupport(lesson)} · last seen ${localDay(lesson.lastSeen)}`]),
      ...(lesson.shared ? [`Shared in ${lesson.shared.files.join(' and ')}`] : []),
    ].join('\n\n'),
    badge: lesson.source === 'transcript' ? lesson.occurrences : undefined,
    ...iconOf(lesson),
    context: contextOf(lesson),
    command: 'forge.openLesson',
  };
}

export function landmineTree(lessons: Lesson[]): Row[] {
  const open = lessons.filter((lesson) => lesson.kind === 'landmine' && isOpen(lesson) && isSure(lesson));
  // A job is shown among the skill gaps.
  const candidates = lessons.filter((lesson) => isOpen(lesson) && !isSure(lesson) && !isJob(lesson)).map(lessonRow);
  const unread = open.filter((lesson) => isUnread(lesson) && !lesson.answered);
  const known = open.filter((lesson) => !unread.includes(lesson));
  const closed = (status: Lesson['status']): Row[] =>
    lessons.filter((lesson) => lesson.status === status).map(lessonRow);
  return [
    ...group('Recorded by agents', unread.map(lessonRow), true),
    ...known.slice(0, TOP).map(lessonRow),
    ...group('More', known.slice(TOP).map(lessonRow)),
    ...candidateGroup(candidates, known.length < FEW),
    ...group('Resolved', closed('resolved')),
    ...group('Dismissed', closed('dismissed')),
  ];
}

export function patternTree(lessons: Lesson[], hotspots: Hotspot[]): Row[] {
  const ofKind = (kind: Lesson['kind']): Row[] =>
    lessons.filter((lesson) => lesson.kind === kind && isOpen(lesson) && isSure(lesson)).map(lessonRow);
  return [
    ...group('Hotspots', hotspots.slice(0, 5).map(hotspotRow), true),
    ...group('Corrections', ofKind('correction'), true),
    ...group('Workflows', ofKind('workflow'), true),
  ];
}

function candidateGroup(rows: Row[], expanded: boolean): Row[] {
  const tooltip =
    'Forge is not sure of these, so it neither proposes them nor tells agents. Confirm, reword or dismiss each.';
  return group('Candidates', rows, expanded).map((row) => ({
    ...row,
    tooltip,
    children: [...rows.slice(0, TOP), ...group('More candidates', rows.slice(TOP))],
  }));
}

function contextOf(lesson: Lesson): string {
  if (!isOpen(lesson)) return 'forge.closedLesson';
  if (lesson.shared) return 'forge.sharedLesson';
  if (!isSure(lesson)) return 'forge.candidateLesson';
  return lesson.confirmed ? 'forge.confirmedLesson' : 'forge.openLesson';
}

function hotspotRow({ id, path, summary }: Hotspot): Row {
  return {
    id: `hotspot ${id}`,
    subject: id,
    label: inlineCode(path),
    description: summary,
    tooltip: `${path}\n${summary}`,
    icon: 'flame',
    command: 'forge.openHotspot',
  };
}

function group(label: string, children: Row[], expanded = false): Row[] {
  return children.length === 0
    ? []
    : [{ id: `group ${label}`, label, description: String(children.length), children, expanded }];
}

function iconOf({ kind, source, status, confidence, shared }: Lesson): Pick<Row, 'icon' | 'color'> {
  if (status !== 'active')
    return { icon: { challenged: 'question', resolved: 'pass', dismissed: 'circle-slash' }[status] };
  if (shared) return { icon: 'organization', color: 'list.warningForeground' };
  if (kind !== 'landmine') return { icon: kind === 'workflow' ? 'list-ordered' : 'comment' };
  return {
    icon: { transcript: 'warning', git: 'git-commit', manual: 'note' }[source],
    color: confidence === 'sure' ? 'list.warningForeground' : undefined,
  };
}
