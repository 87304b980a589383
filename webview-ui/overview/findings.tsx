import type { VNode } from 'preact';
import { addsToTitle, afterTitle, clip, count, describeLoss, localDay, type Finding } from '../../src/core/app';
import { EvidenceLink, LessonLink, Link, Prose } from '../shared/parts';
import type { PartProps } from './protocol';

/** About two lines of the page. The link below has the rest. */
const LONGEST_LINE = 200;

export function Findings({ overview: { findings, sure, candidates, groundwork }, send }: PartProps): VNode {
  const all = [sure > 0 && count(sure, 'sure lesson'), candidates > 0 && count(candidates, 'candidate')].filter(
    Boolean,
  );
  return (
    <section aria-label="Findings">
      {findings.length > 0 && <h2>{findings.every(({ doubt }) => doubt) ? 'Not sure yet' : 'What matters most'}</h2>}
      <FindingList findings={findings} send={send} />
      <p class="facts">
        {all.length > 0 && (
          <Link onClick={() => send({ type: 'go', to: 'landmines' })}>See {all.join(' and ')} in the sidebar</Link>
        )}
        {!groundwork && <Link onClick={() => send({ type: 'go', to: 'audit' })}>Audit the instruction files</Link>}
      </p>
    </section>
  );
}

export function FindingList({ findings, send }: { findings: Finding[] } & Pick<PartProps, 'send'>): VNode {
  return (
    <ol class="found">
      {findings.map((finding) => {
        const { id, title, rule, source, support, lost, lastSeen, proposal, isShared, doubt } = finding;
        const what = proposal?.category === 'rule' ? 'rule' : 'repair';
        return (
          <li key={id}>
            <h3>
              <LessonLink lessonId={id}>
                <Prose text={title} />
              </LessonLink>
            </h3>
            {!doubt && addsToTitle(finding) && (
              <p>
                <Prose text={afterTitle({ title, action: rule })} />
              </p>
            )}
            <div class="facts">
              <strong>{source === 'git' ? localDay(lastSeen) : support}</strong>
              {doubt && (
                <span>
                  Candidate. <Prose text={doubt} />
                </span>
              )}
              {lost.calls > 0 && <span>{describeLoss(lost)} lost</span>}
              {proposal && (
                <Link onClick={() => send({ type: 'go', to: 'review', id: proposal.id })}>
                  {proposal.status === 'pending' ? `Review the ${what}` : `✓ The ${what} is in ${proposal.path}`}
                </Link>
              )}
              {isShared && source !== 'manual' && <span>shared with the team</span>}
            </div>
          </li>
        );
      })}
    </ol>
  );
}

/** The audit and git's lessons, which need no transcripts. */
export function Groundwork({ overview: { groundwork }, send }: PartProps): VNode | null {
  if (!groundwork) return null;
  const { audit, audited, auditLimit, reverts, hotspots } = groundwork;
  return (
    <>
      <section aria-label="Audit">
        <h2>In the instruction files</h2>
        {audited === 0 && <p class="muted">The audit has no findings.</p>}
        {auditLimit && (
          <p class="muted">
            <Prose text={auditLimit} />
          </p>
        )}
        <ol class="found">
          {audit.map(({ id, file, line, text, code, message, remedy }) => (
            <li key={id}>
              <p>
                <Prose text={message} />
              </p>
              {code !== 'over_budget' && code !== 'not_loaded' && <pre>{clip(text.trim(), LONGEST_LINE)}</pre>}
              <div class="facts">
                <EvidenceLink target={`file:${file}:${line}`}>
                  {file}:{line}
                </EvidenceLink>
                {remedy === 'repair' && (
                  <Link onClick={() => send({ type: 'go', to: 'repair', id })}>Review the repair</Link>
                )}
              </div>
            </li>
          ))}
        </ol>
        {audited > audit.length && (
          <p>
            <Link onClick={() => send({ type: 'go', to: 'audit' })}>
              See all {count(audited, 'finding')} of the audit
            </Link>
          </p>
        )}
      </section>
      <section aria-label="Git history">
        <h2>In the git history</h2>
        {reverts.length + hotspots.length === 0 && <p class="muted">Forge has nothing from it to show here.</p>}
        <FindingList findings={reverts} send={send} />
        {hotspots.map(({ id, path, summary }) => (
          <p class="facts" key={id}>
            <Link onClick={() => send({ type: 'go', to: 'hotspot', id })}>{path}</Link>
            <span>is a hotspot, with {summary}</span>
          </p>
        ))}
      </section>
    </>
  );
}
