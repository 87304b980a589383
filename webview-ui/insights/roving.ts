import { useState } from 'preact/hooks';

interface Roving {
  /** For the element that holds the buttons. */
  onKeyDown(event: KeyboardEvent): void;
  /** For each enabled button. */
  stop(key: string): { tabIndex: number; onFocus(): void };
}

const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  Home: -Infinity,
  End: Infinity,
};

/** Makes a group of buttons one tab stop, within which the arrow keys, Home and End move. `keys` name the enabled ones. */
export function useRoving(keys: readonly string[]): Roving {
  const [visited, setVisited] = useState<string>();
  const current = keys.find((key) => key === visited) ?? keys[0];
  return {
    onKeyDown(event) {
      const step = STEPS[event.key];
      if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>('button:enabled')];
      const next = buttons.indexOf(event.target as HTMLElement) + step;
      buttons[Math.max(0, Math.min(buttons.length - 1, next))]?.focus();
    },
    stop: (key) => ({ tabIndex: key === current ? 0 : -1, onFocus: () => setVisited(key) }),
  };
}
