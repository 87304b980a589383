import { useEffect, useState } from 'preact/hooks';

const SETTLE_MS = 700;
const IS_MAC = /Mac/.test(navigator.userAgent);

/** A decision that writes takes two keys, since a page can come to the front while somebody is typing. */
export const MAIN_KEY = IS_MAC ? 'Meta+Enter' : 'Control+Enter';

/** As it is printed on the keyboard. */
export function keyLabel(key: string): string {
  return key.replace('Meta+', '⌘').replace('Control', 'Ctrl');
}

/** Makes each element's `aria-keyshortcuts` click it, except in a form, and never from a key that is held down. */
export function useShortcuts(): void {
  useEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const { key, ctrlKey, metaKey, altKey, repeat } = event;
      if (altKey || document.querySelector('form')) return;
      const name = `${ctrlKey ? 'Control+' : ''}${metaKey ? 'Meta+' : ''}${key.length === 1 ? key.toUpperCase() : key}`;
      const target = document.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(name)}"]`);
      if (!target) return;
      event.preventDefault();
      if (!repeat) target.click();
    };
    document.addEventListener('keydown', press);
    return () => document.removeEventListener('keydown', press);
  }, []);
}

/** False for a moment after `shown` changes, so that a key that was pressed twice cannot approve what came next unread. */
export function useSettled(shown: unknown): boolean {
  const [settled, setSettled] = useState<{ shown: unknown }>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled({ shown }), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return settled !== undefined && settled.shown === shown;
}
