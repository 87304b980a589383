import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count, estimateTokens, type Warning } from '../../src/core/app';
import { startPage, useKept, type PageProps } from '../shared/page';
import { Link, Prose } from '../shared/parts';
import type { BriefingMessage, BriefingState } from './protocol';
import './briefing.css';

type Props = PageProps<BriefingState, BriefingMessage>;

startPage(BriefingPage);

function BriefingPage({ state, send, busy }: Props): VNode {
  const { warnings, caution, data, waiting } = state;
  const [copied, setCopied] = useState<string>();
  const copy = (): void => {
    send({ type: 'copy' });
    setCopied(state.markdown);
  };
  return (
    <>
      <h1>Briefing</h1>
      <Request state={state} send={send} busy={busy} />
      <DataNotice state={state} send={send} busy={busy} />
      {data !== 'none' && (
        <>
          <h2>{warnings.length > 0 ? count(warnings.length, 'warning') : 'No warnings'}</h2>
          {warnings.length === 0 && <p>Nothing that went wrong before bears on this task.</p>}
          <Warnings warnings={warnings} send={send} />
        </>
      )}
      {caution && (
        <>
          <h2>Whatever the task</h2>
          <Warnings warnings={[caution]} send={send} />
        </>
      )}
      <Remarks heading="Positive patterns to apply" lines={state.positive} />
      <Remarks heading="Confidence areas to watch" lines={state.lowConfidence} />
      {(warnings.length > 0 || caution) && (
        <div class="actions">
          <button type="button" class="primary" onClick={copy}>
            Copy
          </button>
          <span class="muted" role="status">
            {copied === state.markdown
              ? 'Copied. Paste it to your agent.'
              : `About ${count(estimateTokens(state.markdown), 'token')}, to paste to your agent.`}
          </span>
        </div>
      )}
      {waiting > 0 && (
        <p>
          {count(waiting, 'proposal awaits', 'proposals await')} your review.{' '}
          <Link onClick={() => send({ type: 'review' })}>Review Proposals</Link>
        </p>
      )}
      {data === 'enough' && <p class="muted">Drawn from {state.quality}</p>}
    </>
  );
}

function Request({ state, send }: Props): VNode {
  const [task, setTask] = useKept('task', state.task);
  const ask = (files: string[]): void => {
    // The draft belongs to this briefing, which must show its own task if it is asked for again.
    setTask(state.task);
    send({ type: 'ask', request: { task, files } });
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    ask(state.files);
  };
  return (
    <form onSubmit={submit}>
      <div class="task">
        <input
          type="text"
          aria-label="Task"
          placeholder="What are you about to do?"
          value={task}
          onInput={(event) => setTask(event.currentTarget.value)}
        />
        <button type="submit">Brief Again</button>
      </div>
      <ul class="files" aria-label="Open and changed files">
        {state.files.map((file) => (
          <li>
            <code>{file}</code>{' '}
            <Link label={`Leave out ${file}`} onClick={() => ask(state.files.filter((other) => other !== file))}>
              ×
            </Link>
          </li>
        ))}
      </ul>
    </form>
  );
}

function DataNotice({ state, send, busy }: Props): VNode | null {
  if (state.data === 'enough') return null;
  return (
    <div class="notice">
      <p>{state.data === 'none' ? state.quality : `Drawn from ${state.quality} Briefings improve as history grows.`}</p>
      {!state.scanned && (
        <p>
          <button type="button" disabled={busy} onClick={() => send({ type: 'scan' })}>
            Scan Project
          </button>{' '}
          reads the git history and the agents' transcripts of this project.
        </p>
      )}
    </div>
  );
}

function Warnings({ warnings, send }: { warnings: Warning[]; send: Props['send'] }): VNode {
  return (
    <ol class="warnings">
      {warnings.map(({ id, kind, title, action, support, file }) => (
        <li class="card">
          <h3>
            <Link onClick={() => send({ type: 'open', id })}>
              <Prose text={title} />
            </Link>
          </h3>
          {action.replace(/\.$/, '') !== title && (
            <p>
              <Prose text={action} />
            </p>
          )}
          <div class="facts">
            <span class="badge">{kind}</span>
            <span>{support}</span>
            {file && <span>concerns {file}</span>}
          </div>
        </li>
      ))}
    </ol>
  );
}

function Remarks({ heading, lines }: { heading: string; lines: string[] }): VNode | null {
  if (lines.length === 0) return null;
  return (
    <>
      <h2>{heading}</h2>
      <ul>
        {lines.map((line) => (
          <li>
            <Prose text={line} />
          </li>
        ))}
      </ul>
    </>
  );
}
