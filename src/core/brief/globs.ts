import picomatch from 'picomatch';
import type { Topic } from './relevance';

/** Parts a lesson's places into plain paths and patterns. A pattern without a folder, such as `*.sql`, holds in every folder. */
export function placesOf(places: readonly string[]): Pick<Topic, 'paths' | 'patterns'> {
  // Brackets and parentheses are common in the names of routes.
  const isGlob = (place: string): boolean => /[*?]|\{.*,.*\}/.test(place);
  const patterns = places.filter(isGlob).map((glob) => {
    const anywhere = glob.replace(/\/$/, '/**').replace(/^[^/]*$/, '**/$&');
    return picomatch.makeRe(anywhere.replace(/[()]/g, '\\$&'), { dot: true }).source;
  });
  return { paths: places.filter((place) => !isGlob(place)), patterns: patterns.length > 0 ? patterns : undefined };
}
