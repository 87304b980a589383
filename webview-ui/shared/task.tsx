import type { ComponentChildren, VNode } from 'preact';
import { localDay, type Task } from '../../src/core/app';
import { Prose } from './parts';

/** A cure that is no rule, with the ways to hand it to an agent, and how the mistake has fared since. */
export function TaskView(props: {
  task: Task;
  onHandOver(way: 'copy' | 'chat'): void;
  children?: ComponentChildren;
}): VNode {
  const { text, support, handedAt, score } = props.task;
  return (
    <>
      <p>
        <Prose text={text} />
      </p>
      <div class="facts">
        <span>{support}</span>
        {props.children}
      </div>
      {handedAt && score && (
        <p class="notice" role="status">
          Handed over on {localDay(handedAt)}. {score.summary}
        </p>
      )}
      <div class="actions">
        <button onClick={() => props.onHandOver('chat')}>Send to Chat</button>
        <button onClick={() => props.onHandOver('copy')}>Copy Task</button>
      </div>
    </>
  );
}
