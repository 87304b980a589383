import {
  count,
  day,
  logName,
  plainText,
  readEpisodes,
  readRetrospectives,
  reflectedIds,
  waitingEpisodes,
  type Episode,
  type Outcome,
  type Project,
} from '../../core/app';
import type { Row } from '../shell/row';

const MAX_CHOICES = 300;
const OUTCOME_LOOKS: Record<Outcome, Pick<Row, 'icon' | 'color'>> = {
  success: { icon: 'pass', color: 'charts.green' },
  partial: { icon: 'circle-large-outline', color: 'charts.yellow' },
  failure: { icon: 'error', color: 'charts.red' },
};

/** The Reflections view: what is waiting, and what is done. */
export function reflectionTree(project: Project): Row[] {
  const waiting = waitingEpisodes(project).map((episode) => {
    const row = episodeRow(episode);
    const started = project.store.exists(logName(episode.id, 'draft.json'));
    return started ? { ...row, icon: 'edit', description: `draft · ${row.description}` } : row;
  });
  const groups: [label: string, children: Row[]][] = [
    ['Waiting', waiting],
    ['Done', retrospectiveRows(project)],
  ];
  return groups
    .filter(([, children]) => children.length > 0)
    .map(([label, children]) => ({ id: label, label, description: String(children.length), children, expanded: true }));
}

/** Any significant episode can be chosen, those that are waiting first. */
export function episodeChoices(project: Project): Row[] {
  const episodes = readEpisodes(project);
  const reflected = reflectedIds(project);
  return [...new Set([...waitingEpisodes(project, episodes), ...episodes.filter(({ significant }) => significant)])]
    .slice(0, MAX_CHOICES)
    .map(episodeRow)
    .map((row) => (reflected.has(row.subject ?? '') ? { ...row, description: `${row.description} · reflected` } : row));
}

export function retrospectiveRows(project: Project): Row[] {
  return readRetrospectives(project)
    .toReversed()
    .map(({ name, episodeId, task, timestamp, outcome, deviationType, lesson, inferred }) => ({
      id: name,
      label: task,
      description: [
        day(timestamp),
        ...(outcome === 'success' ? [] : [outcome]),
        ...(deviationType === 'none' ? [] : [deviationType]),
      ].join(' · '),
      tooltip: [plainText(task), `Outcome: ${outcome}${inferred ? ' (inferred)' : ''}`, plainText(lesson)]
        .filter(Boolean)
        .join('\n'),
      ...OUTCOME_LOOKS[outcome],
      context: episodeId && 'forge.reflectedEpisode',
      subject: episodeId ?? name,
      command: 'forge.openRetrospective',
    }));
}

function episodeRow({ id, kind, title, endedAt, files, friction }: Episode): Row {
  const description = [
    day(endedAt),
    count(files.length, 'file'),
    ...(friction > 0 ? [count(friction, 'friction')] : []),
  ].join(' · ');
  return {
    id: `episode:${id}`,
    label: title,
    description,
    tooltip: `${plainText(title)}\n${description}`,
    icon: kind === 'conversation' ? 'comment-discussion' : 'git-commit',
    context: 'forge.waitingEpisode',
    subject: id,
    command: 'forge.reflect',
  };
}
