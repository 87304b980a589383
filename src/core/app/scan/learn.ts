import { answersStamp } from '../../analyst';
import { buildId, checkpoint, shortHash, sum, type Work } from '../../base';
import {
  askAboutReturns,
  failuresIn,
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
import { poolStamp, readPool, readTeamEvidence, withTeamLandmines } from '../../team';
import { readCheckout, recording, stillAnswers, type Answers } from '../checkout';
import { keepUpReflections } from '../reflections/upkeep';
import { reviseSkills } from '../skills/revise';
import { learnFromAnswers } from './answers';
import { cluesOf, loadClues } from './clues';
import { minedHistory, type ObservedHistory } from './history';
import { troubleOf } from './trouble';

export interface Learning {
  history: ObservedHistory;
  /** The clues that the scan has just made, by conversation. */
  fresh?: Map<string, Clues>;
  /** The stored results may be damaged, or quote what was forgotten. */
  isStale: boolean;
  /** Nobody is waiting for the lessons, so a large store may put off mining a few conversations. */
  mayWait?: boolean;
  /** Another store's lessons, whose ids are to lead to these. */
  imported?: readonly Lesson[];
}

/** What the lessons of the conversations were last mined from, and what else their clues are needed for. */
interface Learned {
  answers: Answers;
  conversations: [id: string, revision: string, trouble: Trouble][];
}

/** Mining weighs all conversations together, so its cost follows the store. Each changed one pays for mining this many. */
const MINED_PER_CHANGE = 300;

/**
 * Brings lessons, episodes and skill usage up to date. Conversations are mined again only when they changed, or the
 * checkout did in something that mining asked about, so most commits leave them alone. Gives false when it put mining
 * off. The caller holds the scan lock.
 */
export async function learn(project: Project, learning: Learning, work: Work): Promise<boolean> {
  const { store } = project;
  const conversations = listConversations(project);
  const checkout = readCheckout(project);
  const key = shortHash(
    buildId(),
    checkout.instructions,
    JSON.stringify([...checkout.scripts]),
    answersStamp(store),
    poolStamp(project),
  );
  const known = learning.isStale ? undefined : store.readCache<Learned>('learned', key);
  const history = await minedHistory(project, learning.history, work);
  const lastConversation = conversations.reduce((last, { endedAt }) => (endedAt > last ? endedAt : last), '');
  const fromHistory = history ? scoredLessons(history, lastConversation) : [];
  const noteNews = (described: Learned['conversations']): Promise<void> =>
    store.withLock(() => {
      updateEpisodes(project, new Map(described.map(([id, , trouble]) => [id, trouble])));
      refreshChronicle(project, history?.hotspots);
      askAboutReturns(project, fromHistory);
    });
  const mined = new Map(known?.conversations.map(([id, revision]) => [id, revision]));
  const changed = conversations.filter(({ id, revision }) => mined.get(id) !== revision);
  const noneGone = conversations.filter(({ id }) => mined.has(id)).length === mined.size;
  const pooled = sum(readPool(project)?.members.map((member) => member.conversations) ?? []);
  const canWait =
    changed.length === 0 || (learning.mayWait && changed.length * MINED_PER_CHANGE < conversations.length + pooled);
  const isKept = known && noneGone && canWait && stillAnswers(checkout, known.answers);

  if (isKept) {
    const news = changed.flatMap((conversation) => cluesOf(project, conversation) ?? []);
    await noteNews([...known.conversations, ...news.map(describe)]);
    const kept = readMinedLessons(project).filter(({ source }) => source !== 'git');
    saveMined(project, fromHistory, undefined, { kept });
  } else {
    const clues = await loadClues(project, work, learning.fresh);
    work.progress?.('Finding lessons');
    const asked = recording(checkout);
    const { lessons: own, suppressed } = mineConversations(clues, asked.checkout);
    const team = await readTeamEvidence(project, failuresIn(clues), work);
    const lessons = withTeamLandmines(own, failuresIn(clues), team, asked.checkout);
    await checkpoint(work);
    const learned: Learned = { answers: asked.answers, conversations: clues.map(describe) };
    await noteNews(learned.conversations);
    saveMined(project, [...lessons, ...fromHistory], suppressed, { imported: learning.imported });
    learnFromAnswers(project, clues);
    await reviseSkills(project, clues, work);
    store.writeCache('learned', key, learned);
  }
  await keepUpReflections(project, work);
  return !isKept || changed.length === 0;
}

function describe(clues: Clues): Learned['conversations'][number] {
  return [clues.conversation.id, clues.conversation.revision, troubleOf(clues)];
}
