import { MAX_DOSSIER_TOKENS, mentionsIn } from '../../../analyst';
import { ForgeError, checkpoint, remember } from '../../../base';
import {
  LESSONS_FORM,
  LessonsKey,
  Proofs,
  checkDismissals,
  checkWordings,
  claimsIn,
  findingsOf,
  hasMined,
  isAnswerable,
  lessonsEvidence,
  readLessons,
  requireAmong,
  type Lesson,
} from '../../../learn';
import { loadConversation } from '../../../observe';
import type { Project } from '../../../store';
import { readCheckout } from '../../checkout';
import { findProposals } from '../../proposals/find';
import { learnFromAnswers, touchedByPerson } from '../../scan/answers';
import { loadClues } from '../../scan/clues';
import { instructionsOf } from '../instructions';
import type { Kind } from '../kind';

/** Conversations that stay in memory while a dossier is made. */
const MOST_OPEN = 40;

/** Landmines and preferences: all that are open, or the one that is the subject. */
export const LESSONS: Kind<LessonsKey> = {
  name: 'lessons',
  form: LESSONS_FORM,
  key: LessonsKey,

  async gather({ project, work }, { subject, shown, tokens = MAX_DOSSIER_TOKENS }, room) {
    if (!hasMined(project))
      throw new ForgeError('refused', `Forge has not looked at ${project.name} yet. Scan it first.`);
    const { lessons, isSettled } = standingIn(project);
    const only = subject === undefined ? undefined : requireAmong(lessons, subject);
    if (only && !isAnswerable(only))
      throw new ForgeError('refused', 'A dossier is about the landmines and corrections that come from conversations.');
    if (only && isSettled(only))
      throw new ForgeError('refused', 'This lesson is closed, or a person has had their say on it.');
    work.progress?.('Making the dossier');
    const load = remember((id) => loadConversation(project, id), MOST_OPEN);
    const gathered = lessonsEvidence(
      {
        ...{ lessons, isSettled, only, shown, load, clues: await loadClues(project, work) },
        checkout: readCheckout(project),
        instructions: instructionsOf(project),
        isFull: tokens >= MAX_DOSSIER_TOKENS,
      },
      room,
    );
    return gathered && { ...gathered, subject: only?.id };
  },

  async check({ project, work }, checking, key) {
    const clues = await loadClues(project, work);
    const holding = {
      key,
      ...standingIn(project),
      checkout: readCheckout(project),
    };
    const claims = claimsIn(checking);
    const proofs = new Proofs(
      claims.flatMap(({ value }) => [value.rule, value.title].flatMap(mentionsIn).map(({ code }) => code)),
    );
    for (const { conversation } of claims.length > 0 ? clues.toReversed() : []) {
      const digest = loadConversation(project, conversation.id);
      if (digest) proofs.search(digest);
      await checkpoint(work);
    }
    const passed = checkWordings(checking, claims, holding, proofs);
    const open = holding.lessons.filter((lesson) => !holding.isSettled(lesson));
    const findings = findingsOf(passed, clues, open);
    const replaced = new Set(findings.flatMap(({ value }) => [value.id, ...value.aliases]));
    return [...findings, ...checkDismissals(checking, holding, replaced)];
  },

  async apply({ project, work }) {
    learnFromAnswers(project, await loadClues(project, work));
    work.progress?.('Drafting proposals');
    await findProposals(project, { asked: true });
  },
};

/** A model is not asked about what a person has decided, or what no longer holds. */
function standingIn(project: Project): { lessons: Lesson[]; isSettled: (lesson: Lesson) => boolean } {
  const lessons = readLessons(project);
  const isPersonal = touchedByPerson(project, lessons);
  return { lessons, isSettled: (lesson) => lesson.status !== 'active' || isPersonal(lesson) };
}
