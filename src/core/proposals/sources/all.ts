import { draftRuleLine } from '../rules';
import { draftEntryChange } from './connections/connections';
import { DELETIONS } from './deletions';
import { DRIFT } from './drift/drift';
import { draftExtraction } from './extraction';
import { MOVES, REPAIRS, draftFix } from './findings';
import { FRICTION } from './friction';
import { READY_GAPS, draftFromGap } from './gaps';
import { LARGE_SPRINT } from './large-sprint';
import { LESSON_RULES } from './lessons';
import { draftMutation } from './mutation/drafts';
import { PLACEHOLDERS } from './placeholders';
import { QUEUED } from './queue/queue';
import { draftAskedLevelUp, draftAskedSkill } from './requests';
import { RETIREMENTS, draftNewWording } from './rule-changes';
import { draftSharing } from './share';
import type { Drafter, ScanSource } from './source';

/**
 * The sources that a scan runs, in two rounds. The second sees what the first proposed, so a lesson that went into a
 * repair or a skill gets no rule as well. Within a round, of two drafts that say the same, the earlier gives the wording.
 */
export const IN_A_SCAN = {
  first: [REPAIRS, RETIREMENTS, FRICTION, READY_GAPS, LARGE_SPRINT, DELETIONS],
  second: [QUEUED, LESSON_RULES, PLACEHOLDERS, DRIFT, MOVES],
} satisfies Record<string, ScanSource[]>;

/** The sources that run when a person, an agent or a reflection asks. */
export const ON_REQUEST = {
  rule: draftRuleLine,
  rewording: draftNewWording,
  skill: draftAskedSkill,
  levelUp: draftAskedLevelUp,
  gap: draftFromGap,
  connection: draftEntryChange,
  extraction: draftExtraction,
  mutation: draftMutation,
  fix: draftFix,
  share: draftSharing,
} satisfies Record<string, Drafter<never>>;
