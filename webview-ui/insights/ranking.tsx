import type { VNode } from 'preact';
import { plainText } from '../../src/core/app';
import { BarCells } from '../shared/bars';
import { Prose } from '../shared/parts';
import type { Bar } from './protocol';
import { useRoving } from './roving';

interface RankingProps {
  name: string;
  bars: Bar[];
  /** The labels are paths, and not Forge's wording. */
  paths?: boolean;
  onOpen(id: string): void;
}

/** Bars on one scale. Each is a button that opens its subject. */
export function Ranking({ name, bars, paths, onOpen }: RankingProps): VNode {
  const { onKeyDown, stop } = useRoving(bars.map(({ id }) => id));
  const longest = Math.max(1, ...bars.map((bar) => bar.value));
  return (
    <div class="bars" role="toolbar" aria-orientation="vertical" aria-label={name} onKeyDown={onKeyDown}>
      {bars.map(({ id, label, value, detail, candidate }) => (
        <button
          key={id}
          class="bar"
          title={`${candidate ? 'Candidate: ' : ''}${paths ? label : plainText(label)}\n${detail}`}
          onClick={() => onOpen(id)}
          {...stop(id)}
        >
          <BarCells
            label={
              <>
                {candidate && <span class="badge">candidate</span>}{' '}
                {paths ? <Path path={label} /> : <Prose text={label} />}
              </>
            }
            share={value / longest}
            detail={detail}
            unsure={candidate}
          />
        </button>
      ))}
    </div>
  );
}

/** It wraps after a slash, and its last part, which tells it from its neighbours, stands out. */
function Path({ path }: { path: string }): VNode {
  const parts = path.split(/(?<=\/)/);
  return (
    <span class="path">
      {parts.slice(0, -1).map((folder) => (
        <span class="muted">
          {folder}
          <wbr />
        </span>
      ))}
      <strong>{parts.at(-1)}</strong>
    </span>
  );
}
