import type { VNode } from 'preact';
import { count, localDay, type Moved, type Overview } from '../../src/core/app';
import { LessonLink, Prose } from '../shared/parts';
import { FindingList } from './findings';
import type { PartProps } from './protocol';

const MOST_SHOWN = 3;

export function NewsView({ news, send }: PartProps & { news: NonNullable<Overview['news']> }): VNode {
  const { since, conversations, fresh, ratesFrom, worse, stopped } = news;
  const read = conversations > 0 ? `${count(conversations, 'conversation')} came in` : 'No conversation came in';
  return (
    <section aria-label="News">
      <h2>Since your visit on {localDay(since)}</h2>
      <p class="muted">
        {read}, and {fresh.length > 0 ? count(fresh.length, 'lesson is', 'lessons are') : 'no lesson is'} new.
      </p>
      <FindingList findings={fresh.slice(0, MOST_SHOWN)} send={send} />
      {fresh.length > MOST_SHOWN && <p class="muted">and {fresh.length - MOST_SHOWN} more, in the sidebar</p>}
      {worse.length + stopped.length > 0 && (
        <>
          <div class="columns">
            <Movement title="Got worse" lessons={worse} />
            <Movement title="Stopped" lessons={stopped} />
          </div>
          <p class="muted">
            Of the conversations that had the chance, how many made the mistake before {ratesFrom} (UTC) and since.
            Tasks and models change too, so this is no proof of a cause.
          </p>
        </>
      )}
    </section>
  );
}

function Movement({ title, lessons }: { title: string; lessons: Moved[] }): VNode | null {
  if (lessons.length === 0) return null;
  return (
    <section class="card" aria-label={title}>
      <h3>{title}</h3>
      {lessons.slice(0, MOST_SHOWN).map(({ id, title, rates }) => (
        <p key={id}>
          <LessonLink lessonId={id}>
            <Prose text={title} />
          </LessonLink>
          <span class="facts">
            {rates
              ? `${rates.before.mistakes} of ${rates.before.chances} before, ${rates.after.mistakes} of ${rates.after.chances} since${rates.couldBeLuck ? ', which could be luck' : ''}`
              : 'It happened again.'}
          </span>
        </p>
      ))}
      {lessons.length > MOST_SHOWN && <p class="muted">and {lessons.length - MOST_SHOWN} more</p>}
    </section>
  );
}
