import { stemmer } from 'stemmer';

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could did do does
  doing don dont each for from get got had has have here how i if in instead into is it its just let like ll me more most
  my need no not now of on once one only or other our out over please re same should so some such than that the their them
  then there these they this those to too up us use used using ve very was we were what when where which while who why
  will with without would yes you your`.split(/\s+/),
);

/** The meaningful words of a text in lower case, with identifiers and paths split into their parts. */
export function words(text: string): string[] {
  const parts =
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return parts.filter((word) => word.length > 1 && !STOP_WORDS.has(word) && !/^\d+$/.test(word));
}

/** The distinct stems of {@link words}, so that "tests" meets "testing". */
export function terms(text: string): Set<string> {
  return new Set(words(text).map((word) => stemmer(word)));
}

export function sharedCount<T>(left: ReadonlySet<T>, right: ReadonlySet<T>): number {
  let shared = 0;
  for (const item of left) if (right.has(item)) shared += 1;
  return shared;
}

/** Shared items over all items, from 0 to 1. */
export function jaccard<T>(left: ReadonlySet<T>, right: ReadonlySet<T>): number {
  const shared = sharedCount(left, right);
  return shared === 0 ? 0 : shared / (left.size + right.size - shared);
}
