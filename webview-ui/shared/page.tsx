import { render, type ComponentType, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import './base.css';
import { post, save, saved } from './host';
import type { Place, ToPage } from './protocol';

export interface PageProps<State, Message> {
  state: State;
  send(message: Message): void;
  /** A message that was sent has not been handled yet. */
  busy: boolean;
}

/** Starts a page. The view is mounted afresh when the page turns to another subject. */
export function startPage<State, Message>(View: ComponentType<PageProps<State, Message>>): void {
  const root = document.getElementById('page');
  if (root) render(<Shell View={View} />, root);
}

/** Like `useState`, but the value survives hiding the page and reloading the window. */
export function useKept<T>(name: string, initial: T): [T, (value: T) => void] {
  const key = `${saved().place?.subject} ${name}`;
  const [, redraw] = useState(0);
  const keep = (value: T): void => {
    save({ kept: { ...saved().kept, [key]: value } });
    redraw((draws) => draws + 1);
  };
  return [(saved().kept?.[key] as T | undefined) ?? initial, keep];
}

function Shell<State, Message>({ View }: { View: ComponentType<PageProps<State, Message>> }): VNode {
  const [shown, setShown] = useState<{ place: Place; state: State }>();
  const [error, setError] = useState<string>();
  const [unhandled, setUnhandled] = useState(0);

  useEffect(() => {
    window.addEventListener('message', ({ data }: MessageEvent<ToPage<State>>) => {
      if (data.type === 'state') {
        if (data.place.subject !== saved().place?.subject) {
          setError(undefined);
          window.scrollTo(0, 0);
        }
        save({ place: data.place });
        setShown(data);
      } else if (data.type === 'failed') {
        setShown(undefined);
        setError(data.message);
      } else if (data.type === 'handled') {
        setUnhandled((count) => Math.max(0, count - 1));
        setError(data.error);
      }
    });
    post({ type: 'ready' });
  }, []);

  const send = (body: Message): void => {
    setUnhandled((count) => count + 1);
    post({ type: 'message', body });
  };
  return (
    <main aria-busy={!shown && !error}>
      {error && (
        <p class="notice error pinned" role="alert">
          {error}
        </p>
      )}
      {!shown && !error && (
        <p class="muted loading" role="status">
          Loading…
        </p>
      )}
      {shown && <View key={shown.place.subject} state={shown.state} send={send} busy={unhandled > 0} />}
    </main>
  );
}
