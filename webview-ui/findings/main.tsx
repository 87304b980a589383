import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count, type Outgoing } from '../../src/core/app';
import { startPage, type PageProps } from '../shared/page';
import { Prose } from '../shared/parts';
import type { FindingsState, FromFindings } from './protocol';
import './findings.css';

function FindingsPage({ state, send, busy }: PageProps<FindingsState, FromFindings>): VNode {
  const { hash, remote, sent, unchanged, removed, summary, files } = state.outgoing;
  return (
    <>
      <h1>Share Findings</h1>
      <p class="muted">With everyone's findings, Forge sees a mistake that each of you has made only once.</p>
      {state.paragraphs.map((text) => (
        <p>
          <Prose text={text} />
        </p>
      ))}
      <div class="actions">
        {state.hasNews && (
          <button class="primary" disabled={busy} onClick={() => send({ type: 'share', shownHash: hash })}>
            Push to {remote.name}
          </button>
        )}
        <button disabled={busy} onClick={() => send({ type: 'fetch' })}>
          Fetch the Team's
        </button>
        {unchanged + removed > 0 && (
          <button disabled={busy} onClick={() => send({ type: 'withdraw' })}>
            Withdraw Mine
          </button>
        )}
      </div>
      {sent > 0 && (
        <>
          <Exact files={files} />
          <h2>{count(summary.causes.length, 'cause')} in words</h2>
          {summary.causes.map((cause) => (
            <Cause {...cause} />
          ))}
          <h2>The rest</h2>
          <p>{state.rest}</p>
          <pre>{summary.commands.join(', ')}</pre>
        </>
      )}
    </>
  );
}

function Cause({ lines, failed, worked, conversations }: Outgoing['summary']['causes'][number]): VNode {
  const row = (name: string, texts: string[]): VNode | false =>
    texts.length > 0 && (
      <>
        <dt>{name}</dt>
        <dd>
          <pre>{texts.join('\n')}</pre>
        </dd>
      </>
    );
  return (
    <details class="cause">
      <summary>
        <span class="line">{lines[0]}</span> <span class="muted">· {count(conversations, 'conversation')}</span>
      </summary>
      <dl>
        {row('Failed', failed)}
        {row('With', lines)}
        {row('Then worked', worked)}
      </dl>
    </details>
  );
}

/** They can be megabytes, so they are laid out only on request. */
function Exact({ files }: Pick<Outgoing, 'files'>): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>The {count(files.length, 'file')}, exactly as they would be pushed</summary>
      {isOpen &&
        files.map(({ name, text }) => (
          <section class="exact">
            <h3>{name}</h3>
            <pre>{text}</pre>
          </section>
        ))}
    </details>
  );
}

startPage(FindingsPage);
