import { readLessons } from '../../learn';
import { readEpisodes } from '../../observe';
import type { Project } from '../../store';
import { fillBatch, withdraw } from '../batch';
import { writeBatch } from '../batch-files';
import { isPersonal } from '../facts';
import { submitProposals } from '../pipeline';
import { drainQueue } from '../queue/queue';
import { findSkillProposals } from '../skills/find';
import { draftDriftRepairs } from './drift';
import { readGuidance } from './guidance';
import { draftLessonRules, followLessons } from './lessons';
import { draftPlaceholderFills } from './placeholders';

/** Every run drafts all that these sources have to say, so what it does not draft again is out of date. */
const OUT_OF_DATE: Record<string, string> = {
  lesson: 'Its lesson was merged into another, went into a skill, or no longer calls for a rule.',
  placeholder: 'Its placeholders were filled or have changed.',
  drift: 'The file was repaired or has changed.',
};

/**
 * Drafts skill changes, rules, placeholder fills and drift repairs, drains the queue, and makes up the sprint's batch from those and
 * from what other sources have submitted. `asked` means that the user wants more than the batch already gave.
 */
export async function findProposals(
  project: Project,
  { asked = false, ...options }: Parameters<typeof submitProposals>[2] & { asked?: boolean },
): Promise<void> {
  const lessons = readLessons(project);
  await findSkillProposals(project, options, lessons);
  const guidance = readGuidance(project);
  const times = [
    readEpisodes(project)[0]?.endedAt ?? '',
    ...lessons.map((lesson) => (lesson.source === 'manual' ? '' : lesson.lastSeen)),
  ];
  const drafts = [
    ...draftLessonRules(project, lessons, times.sort().at(-1) ?? ''),
    ...(await draftPlaceholderFills(project, guidance)),
    ...(await draftDriftRepairs(project, guidance)),
  ];
  await drainQueue(project, options);
  await project.store.withLock(async () => {
    const current = new Set((await submitProposals(project, drafts, { signal: options.signal })).map(({ id }) => id));
    followLessons(project, lessons);
    withdraw(project, (proposal) => {
      const isOurs = /^(?:lesson|placeholder|drift):/.test(proposal.topic) && proposal.author === 'forge';
      const detail = isOurs && !isPersonal(proposal) && !current.has(proposal.id) && OUT_OF_DATE[proposal.source];
      return detail ? { code: 'out_of_date', detail } : undefined;
    });
    fillBatch(project, asked);
    writeBatch(project);
  });
}
