import { buildId, checkpoint, shortHash, unique, type Work } from '../../base';
import {
  frictionsOf,
  mineConversations,
  readMinedLessons,
  refreshChronicle,
  saveMined,
  scoredLessons,
  type Clues,
  type Lesson,
} from '../../learn';
import { listConversations, updateEpisodes, type Trouble } from '../../observe';
import type { Project } from '../../store';
import { readCheckout, recording, stillAnswers, type Answers } from '../checkout';
import { keepUpReflections } from '../reflections/upkeep';
import { reviseSkills } from '../skills/revise';
import { loadClues } from './clues';
import { minedHistory, type ObservedHistory } from './history';

export interface Learning {
  history: ObservedHistory;
  /** The clues that the scan has just made, by conversation. */
  fresh?: Map<string, Clues>;
  /** The stored results may be damaged, or quote what was forgotten. */
  isStale: boolean;
  /** Another store's lessons, whose ids are to lead to these. */
  imported?: readonly Lesson[];
}

/** What the lessons of the conversations were mined from, and what else their clues are needed for. */
interface Learned {
  answers: Answers;
  troubles: [conversationId: string, Trouble][];
}

/**
 * Brings lessons, episodes and skill usage up to date. Conversations are mined again only when they changed, or the
 * checkout did in something that mining asked about, so most commits leave them alone. The caller holds the scan lock.
 */
export async function learn(project: Project, learning: Learning, work: Work): Promise<void> {
  const { store } = project;
  const conversations = listConversations(project);
  const checkout = readCheckout(project);
  const key = shortHash(
    buildId(),
    checkout.instructions,
    JSON.stringify([...checkout.scripts]),
    ...conversations.map(({ id, revision }) => id + revision),
  );
  const known = learning.isStale ? undefined : store.readCache<Learned>('learned', key);
  const history = await minedHistory(project, learning.history, work);
  const lastConversation = conversations.reduce((last, { endedAt }) => (endedAt > last ? endedAt : last), '');
  const fromHistory = history ? scoredLessons(history, lastConversation) : [];
  const updateChronicle = (troubles: Learned['troubles']): Promise<void> =>
    store.withLock(() => {
      updateEpisodes(project, new Map(troubles));
      refreshChronicle(project, history?.hotspots);
    });

  if (known && stillAnswers(checkout, known.answers)) {
    await updateChronicle(known.troubles);
    const kept = readMinedLessons(project).filter(({ source }) => source !== 'git');
    saveMined(project, fromHistory, undefined, { kept });
  } else {
    const clues = await loadClues(project, work, learning.fresh);
    work.progress?.('Finding lessons');
    const asked = recording(checkout);
    const { lessons, suppressed } = mineConversations(clues, asked.checkout);
    await checkpoint(work);
    const troubles: Learned['troubles'] = clues.map((each) => [each.conversation.id, troubleOf(each)]);
    await updateChronicle(troubles);
    saveMined(project, [...lessons, ...fromHistory], suppressed, { imported: learning.imported });
    await reviseSkills(project, clues, work);
    store.writeCache('learned', key, { answers: asked.answers, troubles } satisfies Learned);
  }
  await keepUpReflections(project, work);
}

function troubleOf(clues: Clues): Trouble {
  const frictions = frictionsOf(clues);
  return {
    frictions: frictions.length,
    paths: unique(frictions.flatMap(({ paths }) => paths)),
    stuck: frictions.some(({ kind, resolution }) => kind === 'wedge' && !resolution),
  };
}
