import { compareText, unique } from '../base';
import { kindOfTarget } from '../guidance';
import { conversationOf, type Lesson, type Sighting } from '../learn';
import type { Effect, FileChange, GateResult, Proposal, ProposalDraft } from './proposal';

/** The change that a proposal is about. Any others accompany it. */
export function targetOf({ changes: [target] }: Pick<ProposalDraft, 'changes'>): FileChange {
  return target ?? { path: '', before: null, after: null };
}

export function effectOf(draft: ProposalDraft): Effect {
  const { effect, rule, category } = draft;
  if (effect) return effect;
  if (rule) return rule.text === null ? 'remove' : rule.replaces === undefined ? 'add' : 'change';
  if (category !== 'connection' && category !== 'share')
    return category === 'new-skill' ? 'add' : category === 'deletion' ? 'remove' : 'change';
  const { before, after } = targetOf(draft);
  return before === null ? 'add' : after === null ? 'remove' : 'change';
}

/** It corrects lines that are there, and adds nothing of its own. */
export function isMending(category: ProposalDraft['category']): boolean {
  return category === 'drift' || category === 'repair';
}

/** It says what is stale and has no diff, because only a person can word the repair. */
export function isQuestion({ category, changes }: Pick<ProposalDraft, 'category' | 'changes'>): boolean {
  return isMending(category) && changes.every(({ before, after }) => before !== null && before === after);
}

/** It changes Forge's entry among an agent's settings. The other connection is Forge's skill, a file of its own. */
export function changesEntry(draft: ProposalDraft): boolean {
  return draft.category === 'connection' && kindOfTarget(targetOf(draft).path) === 'settings';
}

export function isEdited(proposal: Proposal): boolean {
  return proposal.steps.some((step) => step.action === 'edited');
}

/** A person wrote or edited the text, so gates advise and no source rewords it. */
export function isPersonal(proposal: Proposal): boolean {
  return proposal.author === 'person' || isEdited(proposal);
}

/** Forge drafted it, and no person has done anything with it. */
export function isUntouched({ author, steps, postponedIn }: Proposal): boolean {
  return author === 'forge' && steps.length === 0 && !postponedIn;
}

/** The distinct conversations, commits or files behind a proposal. */
export function originsOf({ frictions, evidence }: ProposalDraft): string[] {
  if (frictions.length > 0) return unique(frictions.map((friction) => friction.episodeId ?? friction.id));
  return unique(evidence.map(({ ref }) => ref.replace(/#.*|:\d+$/s, '')));
}

/** In how many episodes its friction came up, counted before duplicates are removed. Never under one. */
export function recurrenceOf({ frictions, queued }: ProposalDraft): { count: number; taskIds: string[] } {
  const observed = unique(frictions.flatMap((friction) => friction.episodeId ?? []));
  const taskIds = observed.length > 0 ? observed : (queued?.taskIds ?? []);
  return { count: Math.max(1, observed.length || (queued?.recurrence ?? 1)), taskIds };
}

/** Each time that a lesson came up, here or for a colleague, as the frictions that a draft cites. */
export function citedBy({ sightings, team }: Lesson): ProposalDraft['frictions'] {
  const theirs = team?.met.map((ref) => ({ id: ref, episodeId: conversationOf({ ref }) })) ?? [];
  return [...citedFrom(sightings), ...theirs];
}

/** A lesson's sightings, as the frictions that a draft cites. */
export function citedFrom(sightings: readonly Sighting[]): ProposalDraft['frictions'] {
  return sightings.map(({ eventId, conversationId }) => ({ id: eventId, episodeId: conversationId }));
}

export function frictionIdsOf({ frictions }: ProposalDraft): string[] {
  return unique(frictions.map((friction) => friction.id));
}

/** The gate that stops a proposal, if one does. */
export function failedGate({ gates }: Pick<Proposal, 'gates'>): GateResult | undefined {
  return gates.find((result) => result.outcome === 'failed');
}

/** It corrects guidance that is known to teach a mistake. */
export function isRepair({ category, lessonId }: ProposalDraft): boolean {
  return category === 'repair' && lessonId !== undefined;
}

/** What people asked for comes first, then repairs, then what would have helped most. */
export function bestFirst(proposals: readonly Proposal[]): Proposal[] {
  const worth = (proposal: Proposal): number => proposal.score ?? originsOf(proposal).length;
  return proposals.toSorted(
    (left, right) =>
      Number(right.author === 'person') - Number(left.author === 'person') ||
      Number(isRepair(right)) - Number(isRepair(left)) ||
      worth(right) - worth(left) ||
      compareText(left.id, right.id),
  );
}

export function dropped(proposal: Proposal, gate: GateResult['gate'], code: string, detail: string): Proposal {
  const gates = proposal.gates.filter((result) => result.outcome !== 'failed');
  return {
    ...proposal,
    status: 'dropped',
    reason: code,
    admitted: undefined,
    gates: [...gates, { gate, outcome: 'failed', code, detail }],
  };
}

/** The rule, repair or skill that was drafted from a lesson: one that waits, or else one that stands. */
export function draftedFrom(
  { id, aliases }: Pick<Lesson, 'id' | 'aliases'>,
  proposals: readonly Proposal[],
): Proposal | undefined {
  const own = proposals.filter(
    ({ lessonId = '', category }) => category !== 'share' && [id, ...aliases].includes(lessonId),
  );
  return own.find(({ status }) => status === 'pending') ?? own.find(({ status }) => status === 'applied');
}

/** A connection or a shared lesson is asked for by itself, and is no part of reviewing what Forge drafted. */
export function isErrand({ category }: Pick<Proposal, 'category'>): boolean {
  return category === 'connection' || category === 'share';
}
