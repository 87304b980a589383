import { ForgeError, day } from '../../base';
import { changeGap, recordGaps, requireGap, requireProposal } from '../../formats';
import { cleanSteps, cleanText, scriptableChecks, type Gap, type GapSighting, type Unmet } from '../../guidance';
import { ON_REQUEST, READY_GAPS, type Proposal } from '../../proposals';
import type { Project } from '../../store';
import { SKILL, scoreProposals } from '../analyst/kinds/skill';
import { consult, whyUnused } from '../analyst/send';
import type { Context } from '../context';
import { inputsOf } from '../proposals/inputs';
import { updateBatch, withdrawFor } from '../proposals/submit';
import { change } from '../publish';
import { submitAsked } from './requests';
import { gapsToWrite } from './writing';

export interface ForgeRequest {
  gapId: string;
  /** For a gap that was recorded without them. */
  steps?: string[];
  scriptChecks?: boolean;
  /** For a gap that nobody has written, when no analyst does. */
  named?: { name: string; purpose: string };
}

export interface GapStanding {
  id: string;
  name: string;
  description: string;
  /** One way in which people ask for it. */
  example?: string;
  unmet: Unmet[];
  /** The checks that could be written as one script. */
  scriptable: string[];
}

export function gapStanding({ project }: Context, id: string): GapStanding {
  const { name, description, phrases } = requireGap(project.store, id);
  const { unmet = [], steps = [], levelsUp } = inputsOf(project).assessedGaps.find(({ gap }) => gap.id === id) ?? {};
  const scriptable = levelsUp ? [] : scriptableChecks(steps).map(({ text }) => text);
  return { id, name, description: description ?? name, example: phrases[0], unmet, scriptable };
}

export async function recordSkillGap(context: Context, sighting: Omit<GapSighting, 'by'>): Promise<GapStanding> {
  const { id } = await recordGap(context.project, { ...sighting, by: 'person' });
  return gapStanding(context, id);
}

/** Registers a gap, or counts one more encounter of the gap with that name. */
export function recordGap(project: Project, sighting: GapSighting): Promise<Gap> {
  const { store, now } = project;
  return change(project, () => requireGap(store, recordGaps(store, [sighting], now().toISOString())[0] ?? ''));
}

/** The gap stays in the registry and is never forged, and its proposal leaves the review. */
export function dismissSkillGap({ project }: Context, { id, reason }: { id: string; reason?: string }): Promise<void> {
  return change(project, () => {
    const { name, status } = requireGap(project.store, id);
    if (status !== 'registered' && status !== 'deferred-to-goal') {
      throw new ForgeError('refused', `${name} is already ${status.replaceAll('-', ' ')}.`);
    }
    const now = project.now().toISOString();
    const dismissed_reason = cleanText(reason) ?? 'dismissed by hand';
    changeGap(project.store, id, { status: 'dismissed', dismissed_reason, dismissed_date: day(now) }, now);
    withdrawFor(project, [READY_GAPS], inputsOf(project));
    updateBatch(project);
  });
}

/** Has the analyst, if there is one, write a gap's skill. The `note` says why it did not. */
export async function writeGap(context: Context, gapId: string): Promise<GapStanding & { note?: string }> {
  const isAsked = gapsToWrite(context.project, new Set()).some(({ id }) => id === gapId);
  const result = isAsked ? await consult(context, SKILL, { subject: gapId }) : undefined;
  return { ...gapStanding(context, gapId), note: result && whyUnused(result) };
}

/** Drafts the skill that closes a gap. Throws with every forge criterion that the gap fails. */
export async function forgeGap(context: Context, { gapId, steps, ...form }: ForgeRequest): Promise<Proposal> {
  const { project } = context;
  const { store } = project;
  const inputs = inputsOf(project);
  requireGap(store, gapId);
  if (steps) await change(project, () => changeGap(store, gapId, { steps: cleanSteps(steps) }, inputs.now));
  const assessed = inputs.assessedGaps.find(({ gap }) => gap.id === gapId);
  const draft = assessed && ON_REQUEST.gap(inputs, { ...assessed, ...form });
  const proposal = await submitAsked(project, draft);
  await scoreProposals(context, [proposal]);
  return requireProposal(project, proposal.id);
}
