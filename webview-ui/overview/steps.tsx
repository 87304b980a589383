import { Fragment, type VNode } from 'preact';
import type { Step } from '../../src/core/app';
import { useFocusWhenLost } from '../shared/focus';
import { Link, Prose } from '../shared/parts';
import type { PartProps } from './protocol';

const NAMES: Record<Step['kind'], string> = { review: 'Review', deepen: 'Deepen', connect: 'Connect', share: 'Share' };

/** One step at a time, above a line that shows where it stands among the others. */
export function NextStep({ overview: { steps }, skipped, send }: PartProps & { skipped: string[] }): VNode | null {
  const next = steps.find((step) => step.open && !skipped.includes(offerOf(step)));
  const button = useFocusWhenLost<HTMLButtonElement>(next && offerOf(next));
  const take = ({ kind, open }: Step): void => send({ type: 'go', to: kind, id: open?.subject });
  if (steps.length === 0) return null;
  return (
    <section class="card next" aria-label="Next step">
      {next?.open ? (
        <p>
          <strong>Next: </strong>
          <Prose text={next.open.reason} />
        </p>
      ) : (
        <p>
          {steps.some(({ open }) => open) ? 'You have put off the rest.' : 'No step is left.'} Forge keeps up by itself,
          and the status bar says when it has found something new.
        </p>
      )}
      <div class="actions">
        {next?.open && (
          <Fragment key={offerOf(next)}>
            <button ref={button} class="primary" onClick={() => take(next)}>
              {next.open.action}
            </button>
            <button onClick={() => send({ type: 'skip', offer: offerOf(next) })}>Not Now</button>
          </Fragment>
        )}
        <ol class="steps" aria-label="All steps">
          {steps.map((step) => (
            <li aria-current={step === next ? 'step' : undefined}>
              {!step.open ? (
                <>
                  <span class="done" role="img" aria-label="Done:">
                    ✓
                  </span>{' '}
                  {NAMES[step.kind]}
                </>
              ) : step === next ? (
                NAMES[step.kind]
              ) : (
                <Link onClick={() => take(step)}>{NAMES[step.kind]}</Link>
              )}
            </li>
          ))}
        </ol>
      </div>
    </section>
  );
}

/** A step that was put off comes back with another proposal, agent or lesson to begin with. */
function offerOf({ kind, open }: Step): string {
  return `${kind} ${open?.subject ?? ''}`;
}
