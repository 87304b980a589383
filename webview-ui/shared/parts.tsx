import type { ComponentChildren, VNode } from 'preact';
import { localDay, parseRef, splitSpans, type Evidence } from '../../src/core/app';
import { post } from './host';

/** Forge's wording, with its code spans set as code. Nothing else in it is markup. */
export function Prose({ text }: { text: string }): VNode {
  return <>{splitSpans(text).map((span) => (span.code ? <code>{span.text}</code> : span.text))}</>;
}

/** A button that looks like a link. */
export function Link({
  onClick,
  label,
  shortcut,
  children,
}: {
  onClick(): void;
  label?: string;
  shortcut?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <button type="button" class="link" aria-label={label} aria-keyshortcuts={shortcut} onClick={onClick}>
      {children}
    </button>
  );
}

export function EvidenceLink({ target, children }: { target: string; children?: ComponentChildren }): VNode {
  return <Link onClick={() => post({ type: 'open-evidence', ref: target })}>{children ?? describeRef(target)}</Link>;
}

export function LessonLink({ lessonId, children }: { lessonId: string; children: ComponentChildren }): VNode {
  return <Link onClick={() => post({ type: 'open-lesson', lessonId })}>{children}</Link>;
}

/** Excerpts that each open their source. Those past `shown` are folded away. */
export function EvidenceList({ evidence, shown = 4 }: { evidence: Evidence[]; shown?: number }): VNode {
  const list = (items: Evidence[]): VNode => (
    <ul class="evidence">
      {items.map((item) => (
        <li>
          <div class="facts">
            {item.label && <strong>{item.label}</strong>}
            <span>{localDay(item.timestamp)}</span>
            <EvidenceLink target={item.ref} />
          </div>
          <pre>{item.excerpt}</pre>
        </li>
      ))}
    </ul>
  );
  return (
    <>
      {list(evidence.slice(0, shown))}
      {evidence.length > shown && (
        <details>
          <summary>{evidence.length - shown} more</summary>
          {list(evidence.slice(shown))}
        </details>
      )}
    </>
  );
}

function describeRef(target: string): string {
  const ref = parseRef(target);
  if (ref.kind === 'commit') return `Open commit ${ref.hash.slice(0, 7)}`;
  if (ref.kind === 'conversation') return 'Open in conversation';
  return `Open ${ref.kind === 'file' ? ref.path : ref.name.split('/').at(-1)}`;
}
