import { ForgeError, clip, oneLine, sharedCount, terms } from '../../base';
import type { Evidence } from '../../learn';
import type { Inputs } from '../inputs';
import type { ProposalDraft } from '../proposal';
import { draftNewSkill, draftSkillUpdate } from '../skills/drafts';

export interface SkillRequest {
  name: string;
  purpose: string;
  steps: string[];
  phrases: string[];
  /** What prompted it. May be empty. */
  origin: string;
}

export interface LevelUpRequest {
  skill: string;
  capability: string;
  /** Markdown, as the person typed it. */
  guidance: string;
  phrases: string[];
  /** Asked for in those words, the agent still takes the skill's usual steps. */
  withUsualSteps?: boolean;
  origin: string;
}

const BY_HAND = 'asked for by hand';

const MAX_PIECES = 3;
const SHARED_WORDS = 0.6;

export function draftAskedSkill(inputs: Inputs, request: SkillRequest): ProposalDraft {
  const evidence = evidenceFor(inputs, request.steps.join(' '));
  return draftNewSkill(inputs, { ...request, origin: request.origin || BY_HAND, author: 'person', evidence });
}

export function draftAskedLevelUp(inputs: Inputs, request: LevelUpRequest): ProposalDraft {
  const { guidance, capability, origin } = request;
  if (!oneLine(capability) || !oneLine(guidance))
    throw new ForgeError('wrong_call', 'A level-up needs a name and some guidance.');
  return draftSkillUpdate(inputs, {
    ...request,
    addition: guidance,
    origin: origin || BY_HAND,
    rationale: origin ? `Prompted by: ${origin}` : `Adds this to the skill: ${clip(oneLine(guidance), 200)}`,
    author: 'person',
    evidence: evidenceFor(inputs, guidance),
  });
}

/** What the history has to show for something that a person asks for: the excerpts of the lesson nearest to it. */
function evidenceFor(inputs: Inputs, request: string): Evidence[] {
  const asked = terms(request);
  const lesson = inputs.lessons.find(({ rule, steps }) => {
    const said = terms(steps?.join(' ') ?? rule);
    return sharedCount(asked, said) >= Math.max(3, Math.min(asked.size, said.size) * SHARED_WORDS);
  });
  return lesson?.evidence.slice(0, MAX_PIECES) ?? [];
}
