const MOST_REMEMBERED = 4000;

/** Keeps the results of a pure function of text. All are dropped together when there are too many. */
export function remember<T>(compute: (text: string) => T, most = MOST_REMEMBERED): (text: string) => T {
  const results = new Map<string, { value: T }>();
  return (text) => {
    let result = results.get(text);
    if (!result) {
      if (results.size >= most) results.clear();
      result = { value: compute(text) };
      results.set(text, result);
    }
    return result.value;
  };
}

/** Keeps the result of a pure function for as long as the object that it was asked about lives. */
export function rememberFor<Subject extends object, T>(compute: (subject: Subject) => T): (subject: Subject) => T {
  const results = new WeakMap<Subject, T>();
  return (subject) => {
    let result = results.get(subject);
    if (result === undefined) results.set(subject, (result = compute(subject)));
    return result;
  };
}
