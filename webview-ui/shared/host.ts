import type { FromPage, Place } from './protocol';

/** What the editor keeps for a page while it is hidden and across a window reload. */
interface Saved {
  place?: Place;
  kept?: Record<string, unknown>;
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): Saved | undefined;
  setState(saved: Saved): void;
};

const editor = acquireVsCodeApi();

export function post(message: FromPage): void {
  editor.postMessage(message);
}

export function saved(): Saved {
  return editor.getState() ?? {};
}

export function save(change: Saved): void {
  editor.setState({ ...saved(), ...change });
}
