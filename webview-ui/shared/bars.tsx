import type { ComponentChildren, VNode } from 'preact';
import './bars.css';

/** The content of a `.bar` row. An `unsure` bar is drawn as an outline. */
export function BarCells(props: { label: ComponentChildren; share: number; detail: string; unsure?: boolean }): VNode {
  return (
    <>
      <span class="label">{props.label}</span>
      <span class="track">
        {props.share > 0 && (
          <span class={props.unsure ? 'fill unsure' : 'fill'} style={{ width: `${100 * props.share}%` }} />
        )}
      </span>
      <span class="detail muted">{props.detail}</span>
    </>
  );
}
