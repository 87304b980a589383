import {
  IDLE_DAYS,
  IDLE_SPRINTS,
  clip,
  count,
  describeStanding,
  isOpenGap,
  skillLibrary,
  type AssessedGap,
  type Context,
  type SkillOverview,
} from '../../core/app';
import type { Row } from '../shell/row';

/** The Skills tree. A group with nothing in it is left out. */
export function skillRows(context: Context): Row[] {
  const { overviews, gaps, unreadable } = skillLibrary(context);
  const ofScope = (scope: string): Row[] => overviews.filter(({ skill }) => skill.scope === scope).map(skillRow);
  const group = (id: string, label: string, children: Row[], expanded: boolean): Row[] =>
    children.length > 0 ? [{ id, label, description: String(children.length), children, expanded }] : [];
  return [
    ...group('project', 'Project Skills', ofScope('project'), true),
    ...group('gaps', 'Gaps', gaps.filter(({ gap }) => isOpenGap(gap)).map(gapRow), true),
    ...group('user', 'Your Skills', ofScope('user'), false),
    ...group('closed', 'Closed Gaps', gaps.filter(({ gap }) => !isOpenGap(gap)).map(gapRow), false),
    ...group(
      'unreadable',
      'Unreadable Files',
      unreadable.map(({ file, line, message }, index) => ({
        id: `problem:${index}`,
        label: file.split(/[\\/]/).at(-1) ?? file,
        description: `${line ? `line ${line}: ` : ''}${message}`,
        tooltip: `${file}\n${message}`,
        icon: 'error',
        color: 'list.errorForeground',
        command: 'forge.checkSkills',
      })),
      true,
    ),
  ];
}

export function verdictOf({ unmet, levelsUp }: AssessedGap): string {
  return (
    unmet.map(({ reason }) => reason).join(' ') ||
    (levelsUp ? `Ready to level up ${levelsUp.name}.` : 'Ready to forge.')
  );
}

function skillRow(overview: SkillOverview): Row {
  const { skill, usage, validation } = overview;
  const problems = overview.problems.filter(({ level }) => level !== 'hint');
  const broken = problems.some(({ level }) => level === 'error');
  const advice =
    usage.idle?.advisory &&
    `Not loaded for ${count(usage.idle.days, 'day')}. Deleting it is proposed only after ${IDLE_SPRINTS} sprints and ${IDLE_DAYS} days.`;
  return {
    id: `skill:${skill.path}`,
    label: skill.name,
    description: describeStanding(overview) + (problems.length > 0 ? ` · ${count(problems.length, 'problem')}` : ''),
    tooltip: [
      clip(skill.description, 400),
      skill.path,
      `Offered ${usage.offered}, loaded ${usage.loaded}, used ${usage.used}, failed ${usage.failed}.`,
      skill.scope === 'project' && advice,
      ...overview.warnings.map(({ detail }) => detail),
      ...problems.slice(0, 5).map(({ line, message }) => `Line ${line}: ${message}`),
    ]
      .filter(Boolean)
      .join('\n'),
    icon: broken ? 'error' : validation?.complete ? 'verified' : 'tools',
    color: broken ? 'list.errorForeground' : undefined,
    context: skill.scope === 'project' ? 'forge.skill' : undefined,
    subject: skill.file,
    command: 'forge.openSkill',
  };
}

function gapRow(assessed: AssessedGap): Row {
  const { gap, unmet } = assessed;
  const open = isOpenGap(gap);
  const isReady = unmet.every(({ criterion }) => criterion === 'text');
  const readiness = unmet.length === 0 ? 'ready' : isReady ? 'to be written' : 'not ready';
  const state = open ? readiness : gap.status.replaceAll('-', ' ');
  return {
    id: `gap:${gap.id}:${gap.line}`,
    label: gap.name,
    description: [
      state,
      count(gap.times_encountered, 'encounter'),
      ...(gap.recorded_by === 'agent' ? ['from an agent'] : []),
    ].join(' · '),
    tooltip: [gap.description, ...gap.phrases.slice(0, 3).map((phrase) => `"${phrase}"`), verdictOf(assessed)]
      .filter(Boolean)
      .join('\n'),
    icon: !open ? 'circle-slash' : isReady ? 'lightbulb' : 'circle-large-outline',
    context: open ? 'forge.openGap' : undefined,
    subject: gap.id,
    command: 'forge.listGaps',
  };
}
