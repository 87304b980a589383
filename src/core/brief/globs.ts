import picomatch from 'picomatch';
import type { Topic } from './relevance';

/**
 * Parts a lesson's places into plain paths and patterns. As in `.gitignore`, a pattern without a slash holds in every
 * folder, and one after `!` is left out of the others.
 */
export function placesOf(places: readonly string[]): Pick<Topic, 'paths' | 'patterns'> {
  const excepted = places.flatMap((place) => (place.startsWith('!') ? sourceOf(place.slice(1)) : []));
  const wanted = places.filter((place) => !place.startsWith('!'));
  if (excepted.length > 0)
    return { paths: [], patterns: [`^(?!${excepted.join('|')})(?:${wanted.map(sourceOf).join('|')})`] };
  const patterns = wanted.filter(isGlob).map(sourceOf);
  return {
    paths: wanted.filter((place) => !isGlob(place)).map(fromRoot),
    patterns: patterns.length > 0 ? patterns : undefined,
  };
}

/** Brackets and parentheses are common in the names of routes. */
function isGlob(place: string): boolean {
  return /[*?]|\{.*,.*\}/.test(place);
}

function fromRoot(place: string): string {
  return place.replace(/^\.?\//, '');
}

function sourceOf(place: string): string {
  const glob = isGlob(place)
    ? place.replace(/\/$/, '/**').replace(/^[^/]*$/, '**/$&')
    : `${place.replace(/\/$/, '')}{,/**}`;
  return picomatch.makeRe(fromRoot(glob).replace(/[()]/g, '\\$&'), { dot: true }).source;
}
