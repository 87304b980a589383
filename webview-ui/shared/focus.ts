import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/**
 * Gives an element the focus while the page has the keyboard and nothing in it does: when the page opens or comes back to
 * the front, and when `occasion` changes, as it does when the button that was pressed goes away.
 */
export function useFocusWhenLost<T extends HTMLElement>(occasion: unknown): RefObject<T | null> {
  const element = useRef<T>(null);
  useEffect(() => {
    const take = (): void => {
      if (document.hasFocus() && document.activeElement === document.body)
        element.current?.focus({ preventScroll: true });
    };
    take();
    window.addEventListener('focus', take);
    return () => window.removeEventListener('focus', take);
  }, [occasion]);
  return element;
}
