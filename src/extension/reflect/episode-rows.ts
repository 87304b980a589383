import {
  count,
  listEpisodes,
  listRetrospectives,
  localDay,
  plainText,
  unique,
  type Context,
  type Episode,
  type Outcome,
} from '../../core/app';
import type { Row } from '../shell/row';

const MAX_CHOICES = 300;
const OUTCOME_LOOKS: Record<Outcome, Pick<Row, 'icon' | 'color'>> = {
  success: { icon: 'pass', color: 'charts.green' },
  partial: { icon: 'circle-large-outline', color: 'charts.yellow' },
  failure: { icon: 'error', color: 'charts.red' },
};
const ICONS: Record<Episode['kind'], Row['icon']> = {
  conversation: 'comment-discussion',
  commits: 'git-commit',
  imported: 'git-commit',
  merged: 'git-merge',
};

/** The Reflections view: what is waiting, and what is done. */
export function reflectionRows(context: Context): Row[] {
  const waiting = listEpisodes(context)
    .filter((episode) => episode.waiting)
    .map((episode) => {
      const row = episodeRow(episode);
      if (episode.drafted) return { ...row, icon: 'edit', description: `draft · ${row.description}` };
      return episode.reflected ? { ...row, description: `has gone on · ${row.description}` } : row;
    });
  const groups: [label: string, children: Row[]][] = [
    ['Waiting', waiting],
    ['Done', retrospectiveRows(context)],
  ];
  return groups
    .filter(([, children]) => children.length > 0)
    .map(([label, children]) => ({ id: label, label, description: String(children.length), children, expanded: true }));
}

/** Any retrospective, or any significant episode, those that are waiting first. */
export function reflectionChoices(context: Context, which: 'episodes' | 'retrospectives'): Row[] {
  if (which === 'retrospectives') return retrospectiveRows(context);
  const episodes = listEpisodes(context);
  return unique([...episodes.filter(({ waiting }) => waiting), ...episodes.filter(({ significant }) => significant)])
    .slice(0, MAX_CHOICES)
    .map((episode) => {
      const row = episodeRow(episode);
      return episode.reflected ? { ...row, description: `${row.description} · reflected` } : row;
    });
}

function retrospectiveRows(context: Context): Row[] {
  return listRetrospectives(context).map(
    ({ name, episodeId, task, timestamp, outcome, deviationType, lesson, inferred }) => ({
      id: name,
      label: task,
      description: [
        localDay(timestamp),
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
    }),
  );
}

function episodeRow({ id, kind, title, endedAt, files, friction, parts }: Episode): Row {
  const description = [
    localDay(endedAt),
    ...(parts ? [count(parts.length, 'episode')] : []),
    count(files.length, 'file'),
    ...(friction > 0 ? [count(friction, 'friction')] : []),
  ].join(' · ');
  return {
    id: `episode:${id}`,
    label: title,
    description,
    tooltip: `${plainText(title)}\n${description}`,
    icon: ICONS[kind],
    context: 'forge.waitingEpisode',
    subject: id,
    command: 'forge.reflect',
  };
}
