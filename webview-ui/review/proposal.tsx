import type { VNode } from 'preact';
import { localDay, parseRef } from '../../src/core/app';
import { useFocusWhenLost } from '../shared/focus';
import { useKept, type PageProps } from '../shared/page';
import { EvidenceList, LessonLink, Link, Prose } from '../shared/parts';
import { Diffs } from './diff';
import { EditForm, RejectForm, type Editable } from './forms';
import { MAIN_KEY, keyLabel, useSettled } from './keys';
import { BacktestCard, CostCard, GateTrace, Notices } from './measures';
import type { FromReview, ProposalState } from './protocol';

type Props = PageProps<ProposalState, FromReview>;

/** An open form. It closes by itself once the proposal has taken another step, and keeps its text if that failed. */
interface OpenForm {
  steps: number;
  edit?: Editable;
}

const STANDING = { pending: '', applied: 'good', rejected: '', dropped: 'warning' };

export function ProposalPage(props: Props): VNode {
  const { state, send } = props;
  const { status, undo, files, evidence } = state;
  return (
    <>
      <Navigation {...props} />
      <h1>
        <Prose text={state.title} />
      </h1>
      <div class="facts">
        <span class="badge">{state.kind}</span>
        <span>{state.origin}</span>
        {state.lessonId && <LessonLink lessonId={state.lessonId}>Open the lesson</LessonLink>}
      </div>
      <p class="rationale">
        <Prose text={state.rationale} />
      </p>
      {(status !== 'pending' || state.canReopen) && (
        <p class={`notice ${STANDING[status]}`} role="status">
          <Prose text={state.remark} />
        </p>
      )}
      {status !== 'applied' && <Notices texts={state.obstacles} level="error" />}
      <Notices texts={state.warnings} level="warning" />
      <Diffs files={files} />
      {state.received !== undefined && <pre>{state.received}</pre>}
      {undo && !undo.exact && (
        <section aria-label="What undoing changes">
          <h2>What undoing changes now</h2>
          <Notices texts={undo.warnings} level="warning" />
          <Diffs files={undo.files} />
        </section>
      )}
      {status === 'applied' && state.obstacles.length > 0 && (
        <section aria-label="In the way of Undo">
          <h2>In the way of Undo</h2>
          <Notices texts={state.obstacles} level="warning" />
          <Link onClick={() => send({ type: 'show', id: state.id })}>Check again</Link>
        </section>
      )}
      <Decision {...props} />
      <Notices texts={state.notes} />
      {state.cost && (
        <div class="columns">
          <BacktestCard backtest={state.backtest} />
          <CostCard cost={state.cost} />
        </div>
      )}
      {evidence.length > 0 && (
        <section>
          <h2>Evidence</h2>
          <EvidenceList evidence={evidence} shown={3} />
        </section>
      )}
      <section>
        <h2>Gates</h2>
        <GateTrace gates={state.gates} />
        {state.analyst === 'scores' && (
          <p>
            <Link onClick={() => send({ type: 'score', id: state.id })}>Have the analyst score it</Link>
          </p>
        )}
      </section>
      {state.steps.length > 0 && (
        <section>
          <h2>History</h2>
          <p class="muted">{state.steps.map(({ at, action }) => `${action} on ${localDay(at)}`).join(', then ')}</p>
        </section>
      )}
    </>
  );
}

function Navigation({ state: { place }, send }: Props): VNode {
  return (
    <nav class="facts">
      <Link onClick={() => send({ type: 'show' })}>‹ All proposals</Link>
      <span class="spacer" />
      {place.index > 0 && place.of > 1 && (
        <>
          {place.previous && (
            <Link shortcut="P" onClick={() => send({ type: 'show', id: place.previous })}>
              Previous
              <Key name="P" />
            </Link>
          )}
          <span>
            {place.index} of {place.of}
          </span>
          {place.index < place.of && (
            <Link shortcut="N" onClick={() => send({ type: 'show', id: place.next })}>
              Next
              <Key name="N" />
            </Link>
          )}
        </>
      )}
    </nav>
  );
}

function Decision({ state, send, busy }: Props): VNode {
  const { id, status, hash, editable, undo, place } = state;
  const [kept, keep] = useKept<OpenForm | null>('form', null);
  const steps = state.steps.length;
  const form = kept?.steps === steps ? kept : null;
  const bar = useFocusWhenLost<HTMLDivElement>(`${status} ${steps} ${form === null}`);
  const isSettled = useSettled(`${hash} ${form === null}`);

  const close = (): void => keep(null);
  if (form?.edit) {
    const save = (edit: Editable): void => send({ type: 'edit', id, edit });
    return (
      <EditForm
        value={form.edit}
        line={lineAtIssue(state)}
        onChange={(edit) => keep({ steps, edit })}
        onSubmit={save}
        onCancel={close}
        busy={busy}
      />
    );
  }
  if (form && status === 'pending') {
    return <RejectForm onSubmit={(reason) => send({ type: 'reject', id, reason })} onCancel={close} busy={busy} />;
  }
  const button = (label: string, act: FromReview | OpenForm | undefined, key?: string): VNode => (
    <button
      key={label}
      type="button"
      class={key === MAIN_KEY ? 'primary' : undefined}
      aria-keyshortcuts={label === 'Approve' && !isSettled ? undefined : key}
      disabled={busy || !act}
      onClick={() => act && ('type' in act ? send(act) : keep(act))}
    >
      {label}
      {key && <Key name={key} />}
    </button>
  );
  const isPending = status === 'pending';
  return (
    <div class="actions decision" ref={bar} tabIndex={-1} role="group" aria-label="Decision">
      {isPending && button('Approve', hash ? { type: 'approve', ids: [id], shownHash: hash } : undefined, MAIN_KEY)}
      {status === 'applied' && place.next && button('Next Proposal', { type: 'show', id: place.next }, MAIN_KEY)}
      {status === 'applied' && !place.next && button('Done', { type: 'done' }, MAIN_KEY)}
      {isPending && state.hasScripts && button('Test Scripts', { type: 'test-scripts', id })}
      {editable && button('Edit', { steps, edit: editable }, 'E')}
      {isPending && button('Reject', { steps }, 'R')}
      {isPending && !state.canReopen && button('Later', { type: 'later', ids: [id] }, 'L')}
      {status === 'applied' && button('Undo', undo && { type: 'undo', id, shownHash: undo.hash })}
      {state.canReopen && button('Bring Back', { type: 'reopen', id })}
      <span class="spacer" />
      {state.analyst === 'wording' && (
        <Link onClick={() => send({ type: 'deepen', lessonId: state.lessonId ?? '' })}>
          Ask the analyst for wording
        </Link>
      )}
      {state.files.length > 0 && <Link onClick={() => send({ type: 'open-diff' })}>Compare side by side</Link>}
    </div>
  );
}

/** The first line that would change or, where the wording is left to the person, the one that the evidence names. */
function lineAtIssue({ files: [file], evidence, path }: ProposalState): number | undefined {
  const hunk = file?.hunks[0];
  if (hunk) return hunk.newStart + hunk.lines.findIndex((line) => !line.startsWith(' '));
  return evidence
    .map(({ ref }) => parseRef(ref))
    .flatMap((ref) => (ref.kind === 'file' && ref.path === path && ref.line) || [])[0];
}

function Key({ name }: { name: string }): VNode {
  return <kbd aria-hidden="true">{keyLabel(name)}</kbd>;
}
