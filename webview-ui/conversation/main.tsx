import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { count, type CallEvent, type ConversationEvent } from '../../src/core/app';
import { startPage, type PageProps } from '../shared/page';
import { Link, Prose } from '../shared/parts';
import type { ConversationState, FromConversation } from './protocol';
import './conversation.css';

const PROMPTS = {
  typed: 'Person',
  queued: 'Person, while the agent worked',
  rejection: 'Person, rejecting a call',
  answer: 'Person, answering',
  command: 'Person ran',
};

const UNREPORTED = {
  piped: 'its output shows an error, and the pipe hid the exit code',
  hidden: 'its output shows an error, though none was reported',
};

/** How a call's failure showed. Undefined for one that does not count as failed. */
type Shown = ConversationState['failed'][number]['shown'] | undefined;

function ConversationPage({ state, send }: PageProps<ConversationState, FromConversation>): VNode {
  const focused = useRef<HTMLLIElement>(null);
  useEffect(() => {
    focused.current?.scrollIntoView({ block: 'center' });
    focused.current?.focus({ preventScroll: true });
  }, [state.focusId]);
  const failed = new Map(state.failed.map(({ id, shown }) => [id, shown]));
  const more = (amount: number, word: string, edge: ConversationEvent | undefined): VNode | null =>
    amount > 0 && edge ? (
      <button onClick={() => send({ type: 'focus', eventId: edge.id })}>{count(amount, `${word} step`)}</button>
    ) : null;

  return (
    <>
      <h1>{state.title}</h1>
      <div class="facts">
        {state.facts.map((fact) => (
          <span>{fact}</span>
        ))}
        {!state.isPooled && <Link onClick={() => send({ type: 'forget' })}>Forget this conversation</Link>}
      </div>
      <p class="muted">
        {state.isPooled
          ? 'Only the calls that failed in this conversation were shared, with what then worked.'
          : 'Secrets are masked, and long output is shortened.'}
      </p>
      {more(state.earlier, 'earlier', state.events[0])}
      <ol class="events">
        {state.events.map((event) => {
          const inFocus = event.id === state.focusId;
          return (
            <li
              class={event.subagent ? `${event.type} nested` : event.type}
              aria-current={inFocus}
              tabIndex={-1}
              ref={inFocus ? focused : undefined}
            >
              <Event event={event} open={inFocus} shown={failed.get(event.id)} />
            </li>
          );
        })}
      </ol>
      {more(state.later, 'later', state.events.at(-1))}
    </>
  );
}

function Event({ event, open, shown }: { event: ConversationEvent; open: boolean; shown: Shown }): VNode {
  const folded = (summary: string, text: string): VNode => (
    <details open={open}>
      <summary>{summary}</summary>
      <pre>{text}</pre>
    </details>
  );
  switch (event.type) {
    case 'prompt':
      return <Speech who={PROMPTS[event.via]} text={event.text} />;
    case 'reply':
      return <Speech who={event.subagent ? 'Subagent' : 'Agent'} text={event.text} />;
    case 'call':
      return <Call call={event} open={open} shown={shown} />;
    case 'task':
      return folded('A plan or brief written by an agent', event.text);
    case 'advice':
      return folded('Context added by a hook', event.text);
    case 'skills-offered':
      return folded(`${count(event.names.length, 'skill')} on offer`, event.names.join(', '));
    case 'skill-loaded':
      return <span class="muted">Loaded the skill {event.name}</span>;
    case 'interruption':
      return <span class="muted">The person interrupted</span>;
  }
}

function Speech({ who, text }: { who: string; text: string }): VNode {
  return (
    <>
      <h3>{who}</h3>
      <div class="speech">
        <Prose text={text} />
      </div>
    </>
  );
}

function Call({ call, open, shown }: { call: CallEvent; open: boolean; shown: Shown }): VNode {
  const troubled = shown !== undefined || call.status === 'rejected' || call.status === 'cancelled';
  const [firstLine = '', ...moreLines] = call.input.split('\n');
  const details = [
    ...(moreLines.length > 0 ? [call.input] : []),
    ...Object.entries(call.args ?? {}).map(([name, value]) => `${name}: ${value}`),
    call.output,
  ].filter(Boolean);
  const line = (
    <>
      <span class="muted">{call.tool}</span> <code>{firstLine}</code> <Outcome call={call} shown={shown} />
    </>
  );
  if (details.length === 0) return <div class="bare">{line}</div>;
  return (
    <details open={open || troubled}>
      <summary>{line}</summary>
      {details.map((text) => (
        <pre>{text}</pre>
      ))}
    </details>
  );
}

function Outcome({ call: { status, exitCode }, shown }: { call: CallEvent; shown: Shown }): VNode | null {
  if (shown && shown !== 'reported') {
    return (
      <>
        <span class="trouble">failed</span> <span class="muted">({UNREPORTED[shown]})</span>
      </>
    );
  }
  if (status === 'ok' || status === 'unknown') return null;
  const ending = exitCode ? `exit ${exitCode}` : status;
  const isExcused = !shown && (status === 'failed' || status === 'denied');
  return isExcused ? (
    <span class="muted">{ending}, not counted as a failure</span>
  ) : (
    <span class="trouble">{ending}</span>
  );
}

startPage(ConversationPage);
