import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Period, Timeline } from '../../src/core/app';
import { useRoving } from './roving';
import { describePeriod, kindsIn, showRate } from './wording';

/** The pixels that a date and a number need. */
const DATE_WIDTH = 52;
const NUMBER_WIDTH = 28;

const DATES = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
const AMOUNTS = new Intl.NumberFormat('en', { notation: 'compact' });

interface ChartProps {
  timeline: Timeline;
  opened: Period | undefined;
  /** Gives the first day of the period under the pointer or the focus. */
  onPoint(start: string | undefined): void;
  onOpen(period: Period | undefined): void;
}

/** A column for each period: its approvals, its rate by kind of friction, its date, and the calls behind the rate. */
export function Chart({ timeline, opened, onPoint, onOpen }: ChartProps): VNode {
  const { periods, later, ceiling } = timeline;
  const columns = later ? [...periods, later] : periods;
  const hasContent = (period: Period): boolean => period.conversations + period.approvals.length > 0;
  const { onKeyDown, stop } = useRoving(columns.filter(hasContent).map(({ start }) => start));
  const mostCalls = Math.max(0, ...periods.map(({ calls }) => calls));

  const chart = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(DATE_WIDTH);
  useLayoutEffect(() => {
    const first = chart.current?.querySelector('.column');
    const observer = new ResizeObserver(() => setWidth(Math.max(1, first?.clientWidth ?? 0)));
    if (first) observer.observe(first);
    return () => observer.disconnect();
  }, [periods[0]?.start]);
  const dateStep = Math.ceil(DATE_WIDTH / width);
  // A date that is wider than its column runs on to the right, so the last ones may have no room.
  const hasDate = (index: number): boolean =>
    index % dateStep === 0 && (dateStep === 1 || (periods.length - index) * width >= DATE_WIDTH);

  return (
    <div
      ref={chart}
      class={`timeline${width < NUMBER_WIDTH ? ' tight' : ''}${dateStep > 1 ? ' sparse' : ''}`}
      role="toolbar"
      aria-label="Friction per 100 tool calls"
      onKeyDown={(event) => (event.key === 'Escape' ? onOpen(undefined) : onKeyDown(event))}
      onPointerLeave={() => onPoint(undefined)}
      onFocusOut={() => onPoint(undefined)}
    >
      <div class="scale" aria-hidden>
        {[ceiling, ceiling / 2, 0].map((rate) => (
          <span data-rate={rate} />
        ))}
      </div>
      <span class="caption" aria-hidden>
        Tool calls, up to {AMOUNTS.format(mostCalls)} a {timeline.unit}
      </span>
      {columns.map((period, index) => {
        const { start, calls, approvals } = period;
        const label = describePeriod(period, timeline);
        return (
          <button
            key={start}
            class={period === later ? 'column later' : 'column'}
            title={label}
            aria-label={label}
            aria-pressed={period === opened}
            disabled={!hasContent(period)}
            onClick={() => onOpen(period === opened ? undefined : period)}
            onPointerEnter={() => onPoint(start)}
            onFocusIn={() => onPoint(start)}
            {...stop(start)}
          >
            <span class="plot">
              {approvals.length > 0 && (
                <span class="approved">
                  <span class="diamond" />
                  <span class="number">{approvals.length}</span>
                </span>
              )}
              {period.rate !== undefined && <Stack period={period} ceiling={ceiling} />}
            </span>
            <span class="date">
              {period === later ? 'Later' : hasDate(index) && <span>{DATES.format(new Date(start))}</span>}
            </span>
            <span class="work">
              {calls > 0 && (
                <>
                  <span class="number">{AMOUNTS.format(calls)}</span>
                  <span class="calls" style={{ '--share': calls / mostCalls }} />
                </>
              )}
            </span>
          </button>
        );
      })}
    </div>
  );
}

/** A rate above the scale shows only as a stub at its top, under an arrow, so that it does not draw the eye. */
function Stack({ period, ceiling }: { period: Period; ceiling: number }): VNode {
  const { rate = 0, fewCalls } = period;
  return (
    <>
      <span class="rate">
        <span class={rate === 0 ? undefined : 'number'}>{showRate(period)}</span>
        {rate > ceiling && '↑'}
      </span>
      <span
        class={`stack${fewCalls ? ' few' : ''}${rate > ceiling ? ' above' : ''}`}
        style={{ '--share': Math.min(1, rate / ceiling) }}
      >
        {kindsIn(period).map(({ kind, amount }) => (
          <span class={kind} style={{ flexGrow: amount }} />
        ))}
      </span>
    </>
  );
}
