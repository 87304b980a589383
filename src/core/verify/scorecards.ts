import * as z from 'zod';
import { ForgeError, buildId, groupBy, shortHash } from '../base';
import { guardedAct, isGuarded, readDeliveries } from '../brief';
import { findLesson, isOpportunity, type Lesson } from '../learn';
import { listConversations, loadConversation, type ConversationSummary } from '../observe';
import {
  InstructionFiles,
  draftRuleChange,
  readProposals,
  targetOf,
  type Proposal,
  type ProposalDraft,
} from '../proposals';
import type { Project } from '../store';
import { scoreRule, type Score } from './scorecard';

export interface Scorecard extends Score {
  lessonId: string;
  title: string;
  /** The line as it stands in the instruction file. */
  rule: string;
  path: string;
  acceptedAt: string;
  /** False for a revert or a note, whose mistake cannot be seen in a conversation. */
  measurable: boolean;
  /** The mistake can be recognised before its call runs, and no guard does so yet. */
  canGuard: boolean;
}

interface Accepted {
  lesson: Lesson;
  /** The latest applied wording. */
  proposal: Proposal;
}

/** A scorecard for each of the lessons that stands as an approved rule. */
export function readScorecards(project: Project, lessons: readonly Lesson[]): Scorecard[] {
  const accepted = acceptedRules(project, lessons);
  if (accepted.length === 0) return [];
  const conversations = listConversations(project);
  const hadChance = chancesOf(
    project,
    accepted.map(({ lesson }) => lesson),
    conversations,
  );
  const files = new InstructionFiles(project);
  const deliveries = readDeliveries(project);

  return accepted.map(({ lesson, proposal }) => {
    const { path } = targetOf(proposal);
    const acceptedAt = proposal.decidedAt ?? proposal.createdAt;
    const measurable = lesson.source === 'transcript';
    const canGuard = guardedAct(lesson) !== undefined && !isGuarded(project, lesson);
    const ids = [lesson.id, ...lesson.aliases];
    const mistaken = new Set(lesson.sightings.map((sighting) => sighting.conversationId));
    const advised = new Set(
      deliveries.filter(({ lessonId }) => ids.includes(lessonId)).map((each) => each.conversationId),
    );
    const trials = conversations.map((conversation) => ({
      startedAt: conversation.startedAt,
      agent: conversation.agent,
      hadChance: hadChance(lesson, conversation),
      madeMistake: mistaken.has(conversation.id),
      wasTold: advised.has(conversation.id) || files.loads(conversation.agent, path),
    }));
    const score = scoreRule(trials, acceptedAt, lesson.status === 'active');
    const unseen = !measurable &&
      score.verdict !== 'disproved' && {
        verdict: 'observed' as const,
        summary: 'Conversations do not show whether this rule is kept.',
      };
    return {
      ...score,
      ...unseen,
      lessonId: lesson.id,
      title: lesson.title,
      rule: proposal.rule?.text ?? lesson.rule,
      path,
      acceptedAt,
      measurable,
      canGuard,
    };
  });
}

/** Proposals to take out the rules that were disproved or have been idle. */
export function draftRetirements(project: Project, lessons: readonly Lesson[]): ProposalDraft[] {
  const accepted = acceptedRules(project, lessons);
  return readScorecards(project, lessons).flatMap(({ lessonId, verdict, summary }) => {
    const rule = accepted.find(({ lesson }) => lesson.id === lessonId);
    const draft =
      rule && (verdict === 'disproved' || verdict === 'idle') && draftRuleChange(project, rule.proposal, null);
    return draft ? { ...draft, rationale: [summary, rule.lesson.statusReason].filter(Boolean).join(' ') } : [];
  });
}

export function draftRewording(project: Project, lesson: Lesson, text: string): ProposalDraft {
  const [rule] = acceptedRules(project, [lesson]);
  const draft = rule && draftRuleChange(project, rule.proposal, text);
  if (!draft) throw new ForgeError('not_found', 'The rule is no longer in its file as it was approved. Edit it there.');
  return { ...draft, author: 'person' };
}

function acceptedRules(project: Project, lessons: readonly Lesson[]): Accepted[] {
  // Snapshots are numbered in the order of their changes, which times alone can leave tied.
  const turnOf = ({ steps }: Proposal): number => steps.findLast((step) => step.snapshot)?.snapshot?.index ?? 0;
  const applied = readProposals(project)
    .filter((proposal) => proposal.status === 'applied' && proposal.category === 'rule')
    .sort((left, right) => turnOf(left) - turnOf(right));
  return [...groupBy(applied, ({ lessonId }) => findLesson(lessons, lessonId ?? ''))].flatMap(([lesson, proposals]) => {
    const proposal = proposals.at(-1);
    return lesson && proposal && proposal.rule?.text !== null ? { lesson, proposal } : [];
  });
}

/** Finding a chance means reading every call, so the answer for each lesson and conversation is cached. */
function chancesOf(
  project: Project,
  lessons: Lesson[],
  conversations: ConversationSummary[],
): (lesson: Lesson, conversation: ConversationSummary) => boolean {
  const keyOf = ({ id, revision }: ConversationSummary): string => `${id} ${revision}`;
  const tables = lessons.flatMap(({ id, trigger }) => {
    const cache = { name: `chances/${id}`, key: shortHash(buildId(), JSON.stringify(trigger) ?? '') };
    return trigger
      ? {
          id,
          trigger,
          ...cache,
          known: project.store.readCache(cache.name, cache.key, z.record(z.string(), z.boolean())) ?? {},
        }
      : [];
  });
  const grown = new Set<(typeof tables)[number]>();
  for (const conversation of conversations) {
    const missing = tables.filter(({ known }) => !(keyOf(conversation) in known));
    const events = missing.length > 0 ? (loadConversation(project, conversation.id)?.events ?? []) : [];
    for (const table of missing) {
      table.known[keyOf(conversation)] = events.some(
        (event) => event.type === 'call' && isOpportunity(table.trigger, event),
      );
      grown.add(table);
    }
  }
  for (const { name, key, known } of grown) {
    project.store.writeCache(
      name,
      key,
      Object.fromEntries(conversations.map((each) => [keyOf(each), known[keyOf(each)]])),
    );
  }
  // A correction has no trigger: any conversation could call for it.
  return (lesson, conversation) => tables.find(({ id }) => id === lesson.id)?.known[keyOf(conversation)] ?? true;
}
