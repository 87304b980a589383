import type { ComponentChildren, VNode } from 'preact';
import type { CitedText, EpisodeFriction } from '../../src/core/app';
import { EvidenceLink, LessonLink, Link, Prose } from '../shared/parts';
import type { FromReflect, ReflectState } from './protocol';

/** The three things that mattered. Each is cut to two lines, and is whole in its tooltip and among the findings. */
export function Highlights({ items }: { items: CitedText[] }): VNode {
  return (
    <ol class="highlights" aria-label="What mattered">
      {items.map(({ text, ref }) => (
        <li>
          <span class="clamped" title={text}>
            <Prose text={text} />
          </span>
          {ref && <EvidenceLink target={ref}>Show</EvidenceLink>}
        </li>
      ))}
    </ol>
  );
}

/** All that Forge read out of the episode, each with a link to its evidence. */
export function Findings({
  state: { account, known, cost },
  send,
}: {
  state: ReflectState;
  send(message: FromReflect): void;
}): VNode {
  const { intent, shipped, divergences, verdict, roadblocks, repeats } = account;
  const pages = [...(known.profile ? [{ title: 'The project profile', file: known.profile }] : []), ...known.themes];
  return (
    <details class="findings" aria-label="Findings">
      <summary>All findings</summary>
      <p class="muted">{cost.join(' · ')}</p>
      <h2>Intent and delivery</h2>
      <ul>
        <Item label="Stated" of={intent} />
        <Item label="Shipped" of={shipped} />
        {verdict && <Item label="Checked" of={verdict} />}
        {divergences.map((each) => (
          <Item label="Differs" of={each} />
        ))}
      </ul>
      <Group
        heading="Roadblocks"
        items={roadblocks.map((each) => (
          <RoadblockItem roadblock={each} />
        ))}
      />
      <Group
        heading="Repeated actions"
        items={repeats.map((each) => (
          <Item of={each} />
        ))}
      />
      {pages.length > 0 && (
        <Group
          heading="Already known"
          items={pages.map(({ title, file }) => (
            <li>
              <Link onClick={() => send({ type: 'open-file', file })}>
                <Prose text={title} />
              </Link>
            </li>
          ))}
        />
      )}
    </details>
  );
}

function Group({ heading, items }: { heading: string; items: VNode[] }): VNode {
  return (
    <>
      <h2>{heading}</h2>
      {items.length > 0 ? <ul>{items}</ul> : <p class="muted">None observed.</p>}
    </>
  );
}

function Item({ of, label, children }: { of: CitedText; label?: string; children?: ComponentChildren }): VNode {
  return (
    <li>
      {label && <strong>{label}: </strong>}
      <Prose text={of.text} /> {of.ref && <EvidenceLink target={of.ref}>Show</EvidenceLink>}
      {children}
    </li>
  );
}

function RoadblockItem({ roadblock }: { roadblock: EpisodeFriction }): VNode {
  const { kind, count, resolution, lessonId } = roadblock;
  return (
    <Item of={roadblock}>
      <div class="facts">
        {count > 1 && kind !== 'wedge' && <span>{count} times</span>}

        {resolution && (
          <span>
            Cleared by: <Prose text={resolution} />
          </span>
        )}
        {lessonId && <LessonLink lessonId={lessonId}>A recurring lesson</LessonLink>}
      </div>
    </Item>
  );
}
