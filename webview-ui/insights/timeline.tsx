import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import {
  FEW_CALLS,
  count,
  frictionTimeline,
  localDay,
  unescapeText,
  type Evidence,
  type Period,
  type Timeline,
} from '../../src/core/app';
import type { PageProps } from '../shared/page';
import { EvidenceList, LessonLink, Prose } from '../shared/parts';
import { Chart } from './chart';
import type { FromInsights, InsightsState } from './protocol';
import { describeRate, kindsIn, nameOf } from './wording';

/** The chart of friction, its key, and the evidence of the period that is open. */
export function FrictionOverTime({ state, send }: PageProps<InsightsState, FromInsights>): VNode {
  const { activities, approvals } = state;
  const timeline = useMemo(() => frictionTimeline(activities, approvals), [activities, approvals]);
  const [pointed, setPointed] = useState<string>();
  const columns = timeline.periods.concat(timeline.later ?? []);
  const opened = columns.find(({ from, until }) => from === state.opened?.from && until === state.opened.until);
  const omitted = [
    timeline.omitted.conversations > 0 && count(timeline.omitted.conversations, 'earlier conversation'),
    timeline.omitted.approvals > 0 && count(timeline.omitted.approvals, 'earlier approval'),
  ].filter(Boolean);
  return (
    <section>
      <h2>Friction per 100 tool calls</h2>
      <p class="muted">
        Friction is any trouble that an agent met. A conversation counts towards the {timeline.unit} when it started, in
        your time zone ({new Intl.DateTimeFormat().resolvedOptions().timeZone}).
        {omitted.length > 0 && ` The chart leaves out ${omitted.join(' and ')}.`}
      </p>
      <Chart
        timeline={timeline}
        opened={opened}
        onPoint={setPointed}
        onOpen={(period) => send({ type: 'period', span: period && { from: period.from, until: period.until } })}
      />
      <Signs timeline={timeline} />
      <Readout timeline={timeline} period={columns.find(({ start }) => start === pointed) ?? opened} />
      <div aria-live="polite">
        {opened && <Opened name={nameOf(opened, timeline)} period={opened} evidence={state.opened?.evidence ?? []} />}
      </div>
    </section>
  );
}

/** Explains the marks that this chart has. */
function Signs({ timeline: { periods, later, ceiling } }: { timeline: Timeline }): VNode {
  return (
    <div class="facts signs">
      {(later || periods.some(({ approvals }) => approvals.length > 0)) && (
        <span>
          <span class="diamond" /> rules approved
        </span>
      )}
      {periods.some(({ fewCalls }) => fewCalls) && (
        <span>
          <span class="swatch few" /> under {FEW_CALLS} calls, so a rough rate
        </span>
      )}
      {periods.some(({ rate = 0 }) => rate > ceiling) && <span>↑ above the scale</span>}
      {periods.some(({ calls }) => calls === 0) && <span>a gap has no calls, so no rate</span>}
    </div>
  );
}

/** The key to the kinds, with the numbers of one period or else of all. */
function Readout({ timeline, period }: { timeline: Timeline; period: Period | undefined }): VNode {
  const shown = period ?? timeline.overall;
  const amounts = new Map(kindsIn(shown).map(({ kind, amount }) => [kind, amount]));
  return (
    <div class="readout">
      <p>
        <strong>{period ? nameOf(period, timeline) : `Since ${timeline.periods[0]?.start}`}:</strong>{' '}
        {describeRate(shown)}
        {period && period.approvals.length > 0 && `; ${count(period.approvals.length, 'rule')} approved`}
      </p>
      <dl>
        {kindsIn(timeline.overall).map(({ kind, meaning }) => (
          <div>
            <dt>
              <span class={`swatch ${kind}`} /> {count(amounts.get(kind) ?? 0, kind)}
            </dt>
            <dd class="muted">{meaning}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

function Opened({ name, period, evidence }: { name: string; period: Period; evidence: Evidence[] }): VNode {
  const { approvals, frictions } = period;
  return (
    <section class="card opened">
      <h3>
        {name}
        {frictions.length > evidence.length && `: the first ${evidence.length} of ${frictions.length}`}
      </h3>
      {approvals.map(({ at, rule, lessonId }) => (
        <p>
          <span class="diamond" /> <span class="muted">Approved on {localDay(at)}:</span>{' '}
          <Prose text={unescapeText(rule)} /> {lessonId && <LessonLink lessonId={lessonId}>Open the lesson</LessonLink>}
        </p>
      ))}
      {period.conversations > 0 && frictions.length === 0 && <p class="muted">No friction was seen.</p>}
      <EvidenceList evidence={evidence} shown={3} />
    </section>
  );
}
