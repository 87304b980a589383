import { diffArrays } from 'diff';
import type { VNode } from 'preact';
import { count } from '../../src/core/app';
import { Prose } from '../shared/parts';
import type { LessonState } from './protocol';

/** What failed beside what worked, with the words that differ marked. */
export function Comparison({ lesson }: Pick<LessonState, 'lesson'>): VNode | null {
  if (lesson.kind !== 'landmine' || !lesson.failing) return null;
  const isCommand = lesson.source === 'transcript';
  const { fixRecord } = lesson;
  return (
    <div class="columns">
      <section class="card failing">
        <h3>{isCommand ? 'Failing' : 'What was tried'}</h3>
        <pre>{marked(lesson.failing, lesson.working)}</pre>
        {lesson.error && <p class={isCommand ? 'output' : undefined}>{lesson.error}</p>}
      </section>
      {(isCommand || lesson.fix) && (
        <section class={lesson.fix ? 'card working' : 'card'}>
          <h3>Working</h3>
          {lesson.working && <pre>{marked(lesson.working, lesson.failing)}</pre>}
          {lesson.fix !== lesson.working && (
            <p>
              <Prose text={lesson.fix ?? 'No fix has been seen to work in two conversations.'} />
            </p>
          )}
          {lesson.fix && fixRecord && (
            <p class="muted">
              Worked in {fixRecord.worked} of the {count(fixRecord.tried, 'conversation')} that tried it.
            </p>
          )}
        </section>
      )}
    </div>
  );
}

function marked(text: string, other: string | undefined): (VNode | string)[] {
  if (other === undefined) return [text];
  const parts = diffArrays(text.split(' '), other.split(' ')).filter((part) => !part.added);
  // Marking every word of two unrelated commands would say nothing.
  if (parts.every((part) => part.removed)) return [text];
  return parts.flatMap((part, index) => [
    index > 0 ? ' ' : '',
    part.removed ? <mark>{part.value.join(' ')}</mark> : part.value.join(' '),
  ]);
}
