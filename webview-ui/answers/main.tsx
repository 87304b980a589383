import type { VNode } from 'preact';
import { count, localDay, type ListedAnswer } from '../../src/core/app';
import { startPage, type PageProps } from '../shared/page';
import { LessonLink, Link, Prose } from '../shared/parts';
import type { AnswersState, FromAnswers } from './protocol';
import './answers.css';

type Props = PageProps<AnswersState, FromAnswers>;

const KINDS = {
  lessons: 'Lessons',
  reflection: 'A reflection',
  skill: "A skill's scores",
  mutation: 'Mutation analysis',
  instructions: 'The instruction files',
};

function AnswersPage(props: Props): VNode {
  const { state, send } = props;
  return (
    <>
      <h1>Answers</h1>
      <p class="muted">
        {state.answers.length === 0
          ? 'No model has answered a dossier of this project yet.'
          : 'A model chose these words, and Forge checked them against the evidence. Agents get them once you approve a rule or share them.'}
      </p>
      <div class="actions">
        {state.pending > 0 && (
          <button class="primary" onClick={() => send({ type: 'run', command: 'reviewProposals' })}>
            Review {count(state.pending, 'Proposal')}
          </button>
        )}
        <button onClick={() => send({ type: 'run', command: 'deepen' })}>Deepen</button>
        <button onClick={() => send({ type: 'run', command: 'showAnalystLog' })}>Show What Was Sent</button>
      </div>
      {state.answers.map((answer) => (
        <AnswerView key={answer.id} {...props} answer={answer} />
      ))}
    </>
  );
}

function AnswerView({ answer, send, busy }: Props & { answer: ListedAnswer }): VNode {
  const { id, kind, by, at, items, refused } = answer;
  const unread = items.flatMap((item) => (item.isUnread ? item.id : []));
  return (
    <section>
      <h2>{KINDS[kind]}</h2>
      <div class="facts">
        <span>{localDay(at)}</span>
        <span>from {by}</span>
        <span>{items.length === 0 ? 'nothing changed' : count(items.length, 'change')}</span>
      </div>
      <ul class="items">
        {items.map((item) => (
          <li key={item.id} class="card">
            <div class="facts">
              <strong>{item.change}</strong>
              {item.standing && <span>{item.standing}</span>}
              {item.isUnread && <span class="badge">Not shared</span>}
              {item.lessonId && <LessonLink lessonId={item.lessonId}>Evidence</LessonLink>}
              <span class="drop">
                <Link label={`Drop: ${item.text}`} onClick={() => !busy && send({ type: 'drop', id: item.id })}>
                  Drop
                </Link>
              </span>
            </div>
            {item.title && (
              <p class="muted">
                <Prose text={item.title} />
              </p>
            )}
            <p>
              <Prose text={item.text} />
            </p>
            {item.before.map((line) => (
              <p class="muted">
                Was: <Prose text={line} />
              </p>
            ))}
          </li>
        ))}
      </ul>
      {refused.length > 0 && (
        <details open={items.length === 0}>
          <summary>{count(refused.length, 'item')} did not pass the check</summary>
          <ul>
            {refused.map(({ item, reason }) => (
              <li>
                {item}: <Prose text={reason} />
              </li>
            ))}
          </ul>
        </details>
      )}
      <div class="actions">
        {unread.length > 0 && (
          <button disabled={busy} onClick={() => send({ type: 'share', ids: unread })}>
            Share {unread.length} with Agents
          </button>
        )}
        <button disabled={busy} onClick={() => send({ type: 'drop', id })}>
          Drop This Answer
        </button>
      </div>
    </section>
  );
}

startPage(AnswersPage);
