import { clip, count } from '../../base';
import { because, isTellable, quoteSubject, shortId, type Lesson } from '../../learn';
import type { Episode } from '../../observe';
import type { CitedText, EpisodeFriction } from './account';
import { bareReading, type Reading } from './reading';

/** How a landmine cites a change and its revert, as opposed to a fix or a dependency of the same commit. */
const REVERT_LABELS = new Set(['Tried', 'Reverted', 'Undone']);
const AFTERTHOUGHT =
  /^(?:fixup|squash|amend)!|\b(?:oops|forgot|again|another (?:try|attempt)|follow-?up)\b|^fix(?:\(.*\))?:? (?:the )?(?:typo|lint|tests?|build|ci)\b/i;

/** The reverts among an episode's commits and the later reverts of them, each with the reason that its landmine gives. */
export function revertRoadblocks({ commits, lost }: Episode, lessons: readonly Lesson[]): EpisodeFriction[] {
  const found = new Map<string, EpisodeFriction>();
  for (const { hash, subject, undo } of commits.filter((commit) => commit.undo)) {
    const lesson = lessons.find(
      ({ source, evidence }) =>
        source === 'git' && evidence.some(({ ref, label }) => ref === hash && REVERT_LABELS.has(label ?? '')),
    );
    const isTried = undo === 'reverted';
    const change = isTried ? subject : lesson?.failing;
    const label = change
      ? `${isTried ? 'Later reverted' : 'Reverted'} ${quoteSubject(change) ?? 'a change'}`
      : (quoteSubject(subject) ?? 'Reverted a change');
    const text = lesson?.error && isTellable(lesson.error) ? label + because(lesson.error.replace(/\.$/, '')) : label;
    found.set(lesson?.id ?? hash, { kind: 'revert', label, text, count: 1, ref: hash });
  }
  if (found.size > 0 || lost !== 'all') return [...found.values()];
  return [{ kind: 'revert', label: 'Its commits were discarded', text: 'Its commits were discarded', count: 1 }];
}

/** Work that no conversation recorded shows its trouble in commits that mend the one before. */
export function readCommits(episode: Episode, messages: CitedText[]): Reading {
  const { commits } = episode;
  const subjects = commits.slice(0, 3).map(({ subject }) => clip(subject, 90));
  return {
    ...bareReading(episode),
    intent: {
      text: subjects.join('; ') + (commits.length > 3 ? `; and ${commits.length - 3} more` : '') || episode.title,
      ref: commits[0]?.hash,
    },
    statements: messages,
    repeats: mendsIn(commits),
    acceptance: commits.some(({ undo }) => undo) ? 'rejected' : commits.length > 0 ? 'accepted' : 'unknown',
    phases: commits.length > 0 ? ['commit'] : [],
  };
}

export function mendsIn(commits: Episode['commits']): EpisodeFriction[] {
  const mends = commits.slice(1).filter(({ subject }) => AFTERTHOUGHT.test(subject));
  const [mend] = mends;
  if (!mend) return [];
  const text = `${count(mends.length, 'commit')} mended earlier ones, such as ${quoteSubject(mend.subject) ?? shortId(mend)}`;
  return [{ label: 'Commits that mend the one before', text, count: mends.length, ref: mend.hash }];
}
