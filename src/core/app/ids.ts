// Finds what a person means by an id that they typed.
import { ForgeError, clip, plainText } from '../base';
import { readProposals } from '../formats';
import { readLessons, type Lesson } from '../learn';
import type { Proposal } from '../proposals';
import type { Project } from '../store';

const MATCHES_LISTED = 8;

export function lessonByTypedId(project: Project, typed: string): Lesson {
  const lessons = matching(readLessons(project), typed, idsOfLesson);
  const isOther = lessons.length === 0 && matching(readProposals(project), typed, idsOfProposal).length > 0;
  if (isOther) throw new ForgeError('wrong_call', `${typed} is a proposal, and this takes a lesson. ${LISTS.lesson}`);
  return theOne(lessons, typed, 'lesson');
}

export function proposalByTypedId(project: Project, typed: string): Proposal {
  const proposals = matching(readProposals(project), typed, idsOfProposal);
  const isOther = proposals.length === 0 && matching(readLessons(project), typed, idsOfLesson).length > 0;
  if (isOther) throw new ForgeError('wrong_call', `${typed} is a lesson, and this takes a proposal. ${LISTS.proposal}`);
  return theOne(proposals, typed, 'proposal');
}

export function lessonOrProposalByTypedId(project: Project, typed: string): Lesson | Proposal {
  const all = [...readLessons(project), ...readProposals(project)];
  const found = matching(all, typed, (each) => ('category' in each ? idsOfProposal(each) : idsOfLesson(each)));
  return theOne(found, typed, 'lesson or proposal');
}

const LISTS = {
  lesson: 'Run "lessons --all" for their ids.',
  proposal: 'Run "proposals --all" for their ids.',
  'lesson or proposal': 'Run "lessons --all" or "proposals --all" for their ids.',
};

function idsOfLesson({ id, aliases }: Lesson): string[] {
  return [id, ...aliases];
}

/** A proposal's `aliases` are topics, which nobody is shown. */
function idsOfProposal({ id }: Proposal): string[] {
  return [id];
}

/** A whole id comes before an alias, and that before a start. The start may leave out the word before the first hyphen. */
function matching<T>(all: readonly T[], typed: string, idsOf: (each: T) => string[]): T[] {
  if (typed.trim() === '') throw new ForgeError('wrong_call', 'The id is empty.');
  const starts = (id: string): boolean => id.startsWith(typed) || id.replace(/^[a-z]+-/, '').startsWith(typed);
  const tests: ((ids: string[]) => boolean)[] = [
    ([id]) => id === typed,
    (ids) => ids.includes(typed),
    (ids) => ids.some(starts),
  ];
  return tests.map((test) => all.filter((each) => test(idsOf(each)))).find((found) => found.length > 0) ?? [];
}

function theOne<T extends { id: string; title: string }>(found: T[], typed: string, noun: keyof typeof LISTS): T {
  const [first, second] = found;
  if (!first) throw new ForgeError('not_found', `There is no ${noun} ${typed}. ${LISTS[noun]}`);
  if (!second) return first;
  const listed = found.slice(0, MATCHES_LISTED).map(({ id, title }) => `  ${id}  ${clip(plainText(title), 70)}`);
  const rest = found.length > MATCHES_LISTED ? [`  …and ${found.length - MATCHES_LISTED} more`] : [];
  const lines = [`${typed} is the start of more than one id. Type more of it:`, ...listed, ...rest];
  throw new ForgeError('wrong_call', lines.join('\n'));
}
