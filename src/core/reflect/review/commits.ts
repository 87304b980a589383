import type { Episode } from '../../observe/episodes/episode';
import { LOG_FORMAT, parseLog } from '../../observe/git/commit';
import { runGit } from '../../observe/git/run';
import type { Project } from '../../project/project';
import { ForgeError } from '../../store/errors';
import { clip, count } from '../../text/format';
import { bareReading, type Reading } from './reading';
import type { Observation, Roadblock } from './review';

const REVERT = /^revert\b:?\s*"?(.*?)"?$/i;
const AFTERTHOUGHT =
  /^(?:fixup|squash|amend)!|\b(?:oops|forgot|again|another (?:try|attempt)|follow-?up)\b|^fix(?:\(.*\))?:? (?:the )?(?:typo|lint|tests?|build|ci)\b/i;

/** The whole messages of the commits that this clone still has, oldest first, each with its hash as the ref. */
export async function commitMessages(project: Project, hashes: readonly string[]): Promise<Observation[]> {
  const input = hashes.filter((hash) => /^[0-9a-f]{40,64}$/.test(hash)).join('\n');
  if (!input || !project.repository) return [];
  try {
    const args = ['log', '-z', LOG_FORMAT, '--encoding=UTF-8', '--no-walk=unsorted', '--ignore-missing', '--stdin'];
    return parseLog(await runGit(project, args, { input: `${input}\n` }), () => true)
      .filter(({ hash }) => hashes.includes(hash))
      .map(({ hash, subject, body }) => ({ text: `${subject}\n\n${body}`.trim(), ref: hash }));
  } catch (error) {
    // The subjects in the episode's record still say what was meant.
    if (error instanceof ForgeError) return [];
    throw error;
  }
}

/** Work that no conversation recorded shows its trouble in reverts and in commits that mend the one before. */
export function readCommits(episode: Episode, messages: Observation[]): Reading {
  const { commits } = episode;
  const roadblocks = commits.flatMap(({ hash, subject }): Roadblock[] => {
    const undone = REVERT.exec(subject)?.[1];
    if (undone === undefined) return [];
    const body = messages.find(({ ref }) => ref === hash)?.text.slice(subject.length) ?? '';
    const reason = clip(body.replace(/This reverts commit \w+\.?|^[\w-]+-by: .*/gim, '').trim(), 200);
    const label = `Reverted “${clip(undone, 80)}”`;
    return [{ kind: 'revert', label, text: reason ? `${label}: ${reason}` : label, count: 1, ref: hash }];
  });
  const mends = commits.slice(1).filter(({ subject }) => AFTERTHOUGHT.test(subject));
  const [mend] = mends;
  const subjects = commits.slice(0, 3).map(({ subject }) => clip(subject, 90));
  return {
    ...bareReading(episode),
    intent: {
      text: subjects.join('; ') + (commits.length > 3 ? `; and ${commits.length - 3} more` : '') || episode.title,
      ref: commits[0]?.hash,
    },
    statements: messages,
    roadblocks,
    repeats: mend
      ? [
          {
            label: 'Commits that mend the one before',
            text: `${count(mends.length, 'commit')} mended earlier ones, such as “${clip(mend.subject, 80)}”`,
            count: mends.length,
            ref: mend.hash,
          },
        ]
      : [],
    acceptance: roadblocks.length > 0 ? 'rejected' : commits.length > 0 ? 'accepted' : 'unknown',
    phases: commits.length > 0 ? ['commit'] : [],
  };
}
