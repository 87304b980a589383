// Whether two passages speak of the same thing, going by what they stand under.
import { sharedCount, terms } from '../../base';
import type { Passage } from '../instructions/passages';

/** Headings that sort rules by their kind. Any other names a part of the project, to which its rules keep. */
const BY_KIND =
  /^\W*\w?\W*$|\b(?:rules?|notes?|important|critical|general|guidelines|conventions?|style|standards|commands|development|workflow|tool(?:s|ing)|set ?up|overview|format\w*|lint\w*|packages?|dependencies|git|commits?|test(?:s|ing)?|build|instructions|reminders?|lessons|practices|principles|misc\w*|other|more)\b/i;

export function areApart(first: Passage, second: Passage): boolean {
  const isLabel = ({ lead }: Passage): boolean => /:\W*$/.test(lead) || (lead !== '' && lead.split(' ').length < 5);
  if (first.lead !== second.lead && isLabel(first) && isLabel(second)) return true;
  // The first heading is mostly the file's title.
  const [one, other] = [first, second].map(({ headings }) => (headings.length > 1 ? headings.slice(1) : headings));
  const [own = [], others = []] = [one, other].map((each, side) =>
    each?.filter((title) => !(side ? one : other)?.includes(title)),
  );
  if (own.length === 0 || others.length === 0) return false;
  const namesPart = (titles: string[]): boolean => titles.some((title) => !BY_KIND.test(title));
  const [words, otherWords] = [terms(own.join(' ')), terms(others.join(' '))];
  // As "Unit tests" and "Integration tests" are.
  const shared = sharedCount(words, otherWords);
  return (namesPart(own) && namesPart(others)) || (shared > 0 && shared < Math.min(words.size, otherWords.size));
}
