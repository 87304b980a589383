const MOST_REMEMBERED = 4000;

/** Keeps the results of a pure function of text. All are dropped together when there are too many. */
export function remember<T>(compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, { value: T }>();
  return (text) => {
    let result = results.get(text);
    if (!result) {
      if (results.size >= MOST_REMEMBERED) results.clear();
      result = { value: compute(text) };
      results.set(text, result);
    }
    return result.value;
  };
}
