import type { VNode } from 'preact';
import { count, type Reflected } from '../../src/core/app';
import { LessonLink, Link, Prose } from '../shared/parts';
import type { FromReflect } from './protocol';

/** What a finished reflection wrote. */
export function Result({ result, send }: { result: Reflected; send(message: FromReflect): void }): VNode {
  const { retrospective, retro, themes, landmines, decisions, proposal, suggestsMutation, notes } = result;
  const fileLink = (file: string, text: string): VNode => (
    <Link onClick={() => send({ type: 'open-file', file })}>
      <Prose text={text} />
    </Link>
  );
  return (
    <section class="result card" role="status">
      <h2>Reflection saved</h2>
      <ul>
        <li>{fileLink(retrospective, 'The retrospective')}</li>
        <li>{fileLink(retro, 'The findings with your answers')}</li>
        {themes.map(({ file, title }) => (
          <li>{fileLink(file, `Theme: ${title}`)}</li>
        ))}
        {result.noted?.map(({ id, title }) => (
          <li>
            <LessonLink lessonId={id}>
              <Prose text={`Agents will be told: ${title}`} />
            </LessonLink>
          </li>
        ))}
        {landmines.map(({ id, title }) => (
          <li>
            <LessonLink lessonId={id}>
              <Prose text={`Dead end: ${title}`} />
            </LessonLink>
          </li>
        ))}
        {decisions > 0 && <li>{count(decisions, 'design decision')}, filed by module</li>}
      </ul>
      {proposal && (
        <p class="notice">
          Forge found a skill-worthy workflow. It waits for whenever you want to review it:{' '}
          <Link onClick={() => send({ type: 'open-proposal' })}>{proposal.title}</Link>
        </p>
      )}
      {suggestsMutation && (
        <p class="notice">
          There are enough retrospectives to look for skill improvements.{' '}
          <Link onClick={() => send({ type: 'analyse-mutations' })}>Run mutation analysis</Link>
        </p>
      )}
      {notes.map((note) => (
        <p class="notice warning">
          <Prose text={note} />
        </p>
      ))}
      <div class="actions">
        <button type="button" onClick={() => send({ type: 'reopen' })}>
          Reflect Again
        </button>
      </div>
    </section>
  );
}
