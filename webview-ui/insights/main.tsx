import type { VNode } from 'preact';
import { count } from '../../src/core/app';
import { post } from '../shared/host';
import { startPage, type PageProps } from '../shared/page';
import { LessonLink, Prose } from '../shared/parts';
import { ScorecardView } from '../shared/scorecard';
import type { FromInsights, InsightsState } from './protocol';
import { Ranking } from './ranking';
import { FrictionOverTime } from './timeline';
import './insights.css';

type Props = PageProps<InsightsState, FromInsights>;

function InsightsPage(props: Props): VNode {
  const { project, activities, costliest, files, folders, scorecards } = props.state;
  const hasHotspots = files.length + folders.length > 0;
  const hasMarks = hasHotspots || activities.length + costliest.length > 0;
  return (
    <>
      <h1>Insights for {project}</h1>
      <p class="muted">
        {activities.length > 0
          ? `From ${count(activities.length, 'conversation')} and the git history.`
          : 'Forge has read no conversations yet.'}{' '}
        {hasMarks ? 'Every column and bar opens its evidence.' : 'Nothing in the git history stands out.'}
      </p>
      {activities.length > 0 && <FrictionOverTime {...props} />}
      {costliest.length > 0 && <Costliest {...props} />}
      {hasHotspots && <Hotspots {...props} />}
      {scorecards.length > 0 && <Scorecards {...props} />}
      {activities.length > 0 && <Replay {...props} />}
    </>
  );
}

function Costliest({ state: { costliest } }: Props): VNode {
  return (
    <section>
      <h2>Costliest mistakes</h2>
      <p class="muted">
        By the calls that they wasted.
        {costliest.some(({ candidate }) => candidate) &&
          ' A candidate is one that Forge is not sure of, and does not warn agents of.'}
      </p>
      <Ranking
        name="Costliest mistakes"
        bars={costliest}
        onOpen={(lessonId) => post({ type: 'open-lesson', lessonId })}
      />
    </section>
  );
}

function Hotspots({ state: { files, folders }, send }: Props): VNode {
  const groups = [
    { name: 'Files', bars: files, measure: 'by the commits that fixed or reverted them' },
    {
      name: 'Folders',
      bars: folders,
      measure: 'by the episodes that met friction there. An episode is one conversation or one run of commits',
    },
  ].filter(({ bars }) => bars.length > 0);
  return (
    <section>
      <h2>Hotspots</h2>
      {groups.map(({ name, bars, measure }) => (
        <div key={name} class="hotspots">
          <p>
            <strong>{name}</strong>
            <span class="muted">, {measure}.</span>
          </p>
          <Ranking name={name} bars={bars} paths onOpen={(id) => send({ type: 'hotspot', id })} />
        </div>
      ))}
    </section>
  );
}

function Scorecards({ state: { scorecards }, send }: Props): VNode {
  return (
    <section>
      <h2>Scorecards</h2>
      <p class="muted">
        Of the conversations that had the chance, how many made the mistake. This is an observation, not an effect:
        models and tasks change too.
      </p>
      <div class="columns">
        {scorecards.map((card) => (
          <section class="card">
            <h3>
              <LessonLink lessonId={card.lessonId}>
                <Prose text={card.title} />
              </LessonLink>
            </h3>
            <ScorecardView
              card={card}
              onReword={() => send({ type: 'reword', lessonId: card.lessonId })}
              onGuard={card.canGuard ? () => send({ type: 'guard', lessonId: card.lessonId }) : undefined}
            />
          </section>
        ))}
      </div>
    </section>
  );
}

function Replay({ state, send, busy }: Props): VNode {
  return (
    <section>
      <h2>Replay</h2>
      <p role="status">
        {state.replay ??
          'Walk through the past conversations in order, to see how many repeats Forge would have warned of in time.'}
      </p>
      <button disabled={busy} onClick={() => send({ type: 'replay' })}>
        Replay History
      </button>
    </section>
  );
}

startPage(InsightsPage);
