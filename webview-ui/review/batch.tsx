import type { VNode } from 'preact';
import { count } from '../../src/core/app';
import { useFocusWhenLost } from '../shared/focus';
import type { PageProps } from '../shared/page';
import { Link, Prose } from '../shared/parts';
import { Diffs } from './diff';
import { MAIN_KEY } from './keys';
import { CostCard, Notices } from './measures';
import type { BatchState, FromReview, Summary } from './protocol';

type Props = PageProps<BatchState, FromReview>;

export function Batch(props: Props): VNode {
  const { pending, later, history, dropped } = props.state;
  return (
    <>
      <h1>{pending.length > 0 ? `${count(pending.length, 'proposal')} to review` : 'Nothing to review'}</h1>
      {pending.length > 0 ? <Pending {...props} /> : <Finished {...props} />}
      {history.length > 0 && (
        <section aria-label="History">
          <h2>History</h2>
          <List {...props} items={history} />
        </section>
      )}
      <Folded {...props} title="Put off for later" items={later} />
      <Folded {...props} title="Dropped or waiting for room" items={dropped} />
    </>
  );
}

function Finished({ send }: Props): VNode {
  return (
    <>
      <p class="muted">Forge drafts a proposal when a mistake recurs, or when your instructions fall out of date.</p>
      <button
        ref={useFocusWhenLost<HTMLButtonElement>('')}
        class="primary"
        aria-keyshortcuts={MAIN_KEY}
        onClick={() => send({ type: 'done' })}
      >
        Show Overview
      </button>
    </>
  );
}

function Pending(props: Props): VNode {
  const { state, send, busy } = props;
  const { ids, hash, files, cost, remarks } = state.together;
  const first = useFocusWhenLost<HTMLButtonElement>('');
  const apart = state.pending.length - ids.length;
  return (
    <>
      <p class="muted">
        Best first. Nothing in your project changes until you approve it, and every change can be undone.
      </p>
      <List {...props} items={state.pending} />
      {ids.length > 0 && (
        <section aria-label="Changes together">
          <h2>{apart > 0 ? `${ids.length} of them together` : 'All of them together'}</h2>
          <Diffs files={files} />
          <Notices texts={remarks} />
          <CostCard cost={cost} />
        </section>
      )}
      <div class="actions decision" role="group" aria-label="Decision">
        <button
          ref={first}
          type="button"
          class="primary"
          disabled={busy}
          onClick={() => send({ type: 'show', id: state.pending[0]?.id })}
        >
          One by One
        </button>
        <button
          type="button"
          disabled={busy || ids.length === 0}
          onClick={() => send({ type: 'approve', ids, shownHash: hash })}
        >
          Apply All
        </button>
        <button
          type="button"
          disabled={busy}
          onClick={() => send({ type: 'later', ids: state.pending.map(({ id }) => id) })}
        >
          Skip
        </button>
        {apart > 0 && <span class="muted">Apply All leaves out {count(apart, 'proposal')}, as marked.</span>}
        <span class="spacer" />
        {ids.length > 0 && <Link onClick={() => send({ type: 'open-diff' })}>Compare side by side</Link>}
      </div>
    </>
  );
}

function Folded(props: Props & { title: string; items: Summary[] }): VNode | null {
  if (props.items.length === 0) return null;
  return (
    <details class="folded">
      <summary>
        {props.title} ({props.items.length})
      </summary>
      <List {...props} />
    </details>
  );
}

function List({ items, send, busy }: Props & { items: Summary[] }): VNode {
  return (
    <ol class="proposals">
      {items.map(({ id, title, kind, path, remark, apart, undo, undoObstacle }) => (
        <li key={id}>
          <span class="badge">{kind}</span>
          <div>
            <Link onClick={() => send({ type: 'show', id })}>
              <Prose text={title} />
            </Link>
            <div class="muted">
              {path} · <Prose text={remark} />
            </div>
            {apart && (
              <div class="over">
                <Prose text={apart} />
              </div>
            )}
            {undoObstacle && (
              <details>
                <summary>Undo…</summary>
                <Notices texts={[undoObstacle]} level="warning" />
              </details>
            )}
            {undo && (
              <details>
                <summary>Undo…</summary>
                <Notices texts={undo.warnings} level="warning" />
                <Diffs files={undo.files} />
                <button type="button" disabled={busy} onClick={() => send({ type: 'undo', id, shownHash: undo.hash })}>
                  Undo
                </button>
              </details>
            )}
          </div>
        </li>
      ))}
    </ol>
  );
}
