import type { VNode } from 'preact';
import { count, groupBy, type ListedFinding } from '../../src/core/app';
import { startPage, type PageProps } from '../shared/page';
import { EvidenceLink, EvidenceList, LessonLink, Prose } from '../shared/parts';
import { TaskView } from '../shared/task';
import type { AuditState, FromAudit } from './protocol';
import './audit.css';

type Props = PageProps<AuditState, FromAudit>;

const TITLES: Record<ListedFinding['code'], string> = {
  misleads: 'Lines that mislead',
  contradiction: 'Contradictions',
  not_loaded: 'Not loaded',
  ignored: 'Lines that agents ignore',
  stale: 'Stale names',
  duplicate: 'Repeats',
  over_budget: 'Over budget',
};
const REMEDIES = { repair: 'Review the Repair', guard: 'Make It a Guard', guarded: 'Turn Guard Off' };

function AuditPage(props: Props): VNode {
  const { state, send, busy } = props;
  const { findings, tasks } = state;
  const files = new Set(findings.map(({ file }) => file));
  return (
    <>
      <h1>Audit of {state.project}</h1>
      <p class="muted">
        {findings.length > 0
          ? `${count(findings.length, 'finding')} in ${count(files.size, 'file')}. Nothing changes until you approve a repair.`
          : 'The audit found nothing wrong with what agents are given.'}
      </p>
      <div class="actions">
        <button disabled={busy} onClick={() => send({ type: 'refresh' })}>
          Audit Again
        </button>
        <button disabled={busy} onClick={() => send({ type: 'ask' })}>
          Ask a Model for Contradictions
        </button>
      </div>
      {[...groupBy(findings, ({ code }) => code)].map(([code, same]) => (
        <section key={code}>
          <h2>{TITLES[code]}</h2>
          <ul class="findings">
            {same.map((finding) => (
              <FindingView {...props} finding={finding} />
            ))}
          </ul>
        </section>
      ))}
      {tasks.length > 0 && (
        <section>
          <h2>Tasks for the repository</h2>
          <p class="muted">A rule would only work around these. Forge edits no code: hand them to your agent.</p>
          <ul class="findings">
            {tasks.map((task) => (
              <li class="card" key={task.lessonId}>
                <TaskView task={task} onHandOver={(way) => send({ type: 'task', lessonId: task.lessonId, way })}>
                  <LessonLink lessonId={task.lessonId}>Evidence</LessonLink>
                </TaskView>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

function FindingView({ finding, send, busy }: Props & { finding: ListedFinding }): VNode {
  const { id, code, file, line, text, message, other, remedy, saves, evidence = [] } = finding;
  const isAboutLine = code !== 'over_budget' && (code !== 'not_loaded' || line > 1);
  return (
    <li class="card">
      <div class="facts">
        <EvidenceLink target={`file:${file}:${line}`}>
          {file}:{line}
        </EvidenceLink>
        {other && (
          <EvidenceLink target={`file:${other.file}:${other.line}`}>
            {other.file}:{other.line}
          </EvidenceLink>
        )}
        {remedy === 'guarded' && <span class="badge">Guarded</span>}
        {remedy && (
          <button
            class="remedy"
            disabled={busy}
            onClick={() => send({ type: remedy === 'repair' ? remedy : 'guard', id })}
          >
            {code === 'over_budget' && saves ? 'Review the Move' : REMEDIES[remedy]}
          </button>
        )}
      </div>
      <p>
        <Prose text={message} />
      </p>
      {isAboutLine && <pre>{text.trim()}</pre>}
      {other && other.text.trim() !== text.trim() && <pre>{other.text.trim()}</pre>}
      {evidence.length > 0 && (
        <details>
          <summary>Evidence</summary>
          <EvidenceList evidence={evidence} />
        </details>
      )}
    </li>
  );
}

startPage(AuditPage);
