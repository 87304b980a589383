import type { VNode } from 'preact';
import { count, describeLoss, localTime, type Overview } from '../../src/core/app';
import { useFocusWhenLost } from '../shared/focus';
import { startPage, type PageProps } from '../shared/page';
import { LessonLink, Link, Prose } from '../shared/parts';
import { Agents } from './agents';
import { Findings, Groundwork } from './findings';
import { NewsView } from './news';
import type { FromOverview, OverviewState, PartProps } from './protocol';
import { NextStep } from './steps';
import './overview.css';

type Props = PageProps<OverviewState, FromOverview>;

function OverviewPage(props: Props): VNode {
  const { state, send } = props;
  const { project, overview, skipped, isScanning, isTrusted } = state;
  if (!overview) return <BeforeScan {...props} />;
  const { scan, news } = overview;
  const part = { overview, send };
  return (
    <>
      <h1>{headline(overview, project)}</h1>
      <p class="facts" role="status">
        <span>
          From {overview.sources}
          {isScanning ? '. Scanning again…' : `, as of ${localTime(scan.scannedAt)}`}
        </span>
        {scan.conversations > 0 && <Link onClick={() => send({ type: 'go', to: 'insights' })}>Insights</Link>}
        <Link onClick={() => send({ type: 'go', to: 'status' })}>
          {scan.skipped.length > 0 ? `Skipped ${count(scan.skipped.length, 'file')}` : 'What Forge read'}
        </Link>
      </p>
      <Sources {...part} />
      {isTrusted ? <NextStep {...part} skipped={skipped} /> : <Restricted {...props} />}
      {overview.returned.map(({ id, title }) => (
        <p class="notice warning" key={id}>
          A change that was taken back is in the code again: <Prose text={title} />.{' '}
          <LessonLink lessonId={id}>Decide whether to keep warning</LessonLink>
        </p>
      ))}
      <Agents {...part} />
      {news && <NewsView {...part} news={news} />}
      <Groundwork {...part} />
      <Findings {...part} />
    </>
  );
}

function headline({ toll, groundwork, sure, candidates }: Overview, project: string): string {
  if (toll.mistakes > 0) {
    const cost = toll.calls > 0 ? `, which cost ${describeLoss(toll)}` : '';
    return `Agents repeated ${count(toll.mistakes, 'mistake')} in ${project}${cost}`;
  }
  if (groundwork?.audited)
    return `${count(groundwork.audited, 'thing')} to mend in what agents are told about ${project}`;
  if (sure > 0) return `${count(sure, 'thing')} that agents should know about ${project}`;
  if (candidates > 0) return `${count(candidates, 'possible lesson')} in ${project}, for you to confirm or dismiss`;
  return `Nothing to warn agents of in ${project}`;
}

/** Says what the findings lack, and how to get it. */
function Sources({ overview: { scan, hasFewTranscripts }, send }: PartProps): VNode {
  const { conversations, notes, gitFailed, unreadCheckpoints } = scan;
  const found = conversations === 0 ? 'no transcripts of agents' : `only ${count(conversations, 'conversation')}`;
  return (
    <>
      {notes.map((note) => (
        <p class={gitFailed ? 'notice warning' : 'notice'}>
          <Prose text={note} />
        </p>
      ))}
      {hasFewTranscripts && (
        <p class="notice">
          Forge found {found} for this project, so it starts from the instruction files and the git history. It learns
          from each conversation that you have here from now on.{' '}
          <Link onClick={() => send({ type: 'folders' })}>My transcripts are elsewhere</Link>
        </p>
      )}
      {unreadCheckpoints && (
        <p class="notice">
          This repository keeps agents' conversations in git, which Forge can read too.{' '}
          <Link onClick={() => send({ type: 'scan', withCheckpoints: true })}>Read Checkpoints</Link>
        </p>
      )}
    </>
  );
}

function BeforeScan(props: Props): VNode {
  const { project, isScanning, isTrusted } = props.state;
  const button = useFocusWhenLost<HTMLButtonElement>(isScanning);
  return (
    <>
      <h1>{isScanning ? `Reading ${project}…` : `Find what agents keep getting wrong in ${project}`}</h1>
      <p>
        Forge reads this project's git history, and the transcripts that coding agents keep of their work in it. Nothing
        leaves this machine, and no project file changes without your approval.
      </p>
      {!isTrusted && <Restricted {...props} />}
      {isScanning && (
        <p class="muted" role="status">
          What it finds will appear here. A long history can take half a minute.
        </p>
      )}
      {isTrusted && !isScanning && (
        <button ref={button} class="primary" onClick={() => props.send({ type: 'scan' })}>
          Scan Project
        </button>
      )}
    </>
  );
}

function Restricted({ send }: Props): VNode {
  return (
    <p class="notice warning">
      In Restricted Mode Forge only shows what it already knows.{' '}
      <Link onClick={() => send({ type: 'go', to: 'trust' })}>Manage Trust</Link>
    </p>
  );
}

startPage(OverviewPage);
