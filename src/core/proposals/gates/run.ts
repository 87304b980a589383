import { count, namesHome } from '../../base';
import { effectOf, failedGate, frictionIdsOf, isPersonal, originsOf, recurrenceOf, targetOf } from '../facts';
import type { Inputs } from '../inputs';
import { LOCAL_FILE } from '../placement/home';
import type { GateResult, Proposal, ProposalDraft } from '../proposal';
import { compressionGate } from './compression';
import { inputGate } from './input';
import { judgeGate } from './judge';
import { qualityGate } from './quality';
import { repeatGate } from './repeats';

/** One conversation is an incident; a rule needs it to have happened again. */
export const MIN_RULE_OCCURRENCES = 2;
/** Every conversation pays for a rule, and agents follow short ones better. */
const MAX_RULE_CHARACTERS = 300;

export type GateContext = Pick<Inputs, 'tree' | 'proposals' | 'instructions'>;

/** Runs the gates that apply to a proposal's category, and gives it their trace and the status that follows. */
export function runGates(proposal: Proposal, { tree, proposals, instructions }: GateContext): Proposal {
  const { category } = proposal;
  const others = proposals.filter((other) => other.id !== proposal.id);
  const input = inputGate(tree, proposal);
  const checks = [
    () => repeatGate(proposal, others, instructions),
    () => evidenceGate(proposal),
    ...(isMinedRule(proposal)
      ? [() => wordingGate(proposal.rule?.text ?? '', targetOf(proposal).path === LOCAL_FILE)]
      : []),
    ...(category === 'skill-update' && effectOf(proposal) !== 'add' ? [() => compressionGate(proposal)] : []),
    ...(isJudged(proposal) ? [() => judgeGate(proposal), () => qualityGate(proposal)] : []),
  ];
  const gates = [input];
  // Every gate reports even after one has failed, so that one edit can mend all that is wrong.
  for (const check of input.outcome === 'failed' || category === 'connection' ? [] : checks) {
    const result = check();
    gates.push(result.outcome === 'failed' && isPersonal(proposal) ? { ...result, outcome: 'advice' } : result);
  }
  const failure = failedGate({ gates });
  return { ...proposal, gates, status: failure ? 'dropped' : 'pending', reason: failure?.code ?? null };
}

export function isJudged({ category }: ProposalDraft): boolean {
  return category === 'new-skill' || category === 'skill-update';
}

function evidenceGate(proposal: Proposal): GateResult {
  const [frictions, excerpts] = [frictionIdsOf(proposal).length, proposal.evidence.length];
  const detail =
    frictions > 0
      ? `It cites ${count(frictions, 'friction')} from ${count(recurrenceOf(proposal).count, 'episode')}.`
      : excerpts > 0
        ? `It cites ${count(excerpts, 'piece')} of evidence.`
        : 'It cites no evidence. Only a mined rule has a minimum here.';
  if (!isMinedRule(proposal) || originsOf(proposal).length >= MIN_RULE_OCCURRENCES) {
    return { gate: 'evidence', outcome: 'passed', detail };
  }
  const demand = `A mined rule needs ${MIN_RULE_OCCURRENCES} conversations or commits.`;
  return { gate: 'evidence', outcome: 'failed', code: 'insufficient_evidence', detail: `${detail} ${demand}` };
}

/** An instruction file is shared with everyone on the project, so a mined line must be whole, short and portable. */
function wordingGate(text: string, isOwn: boolean): GateResult {
  const fault =
    (text.length > MAX_RULE_CHARACTERS && `is longer than ${MAX_RULE_CHARACTERS} characters`) ||
    (!isOwn && namesHome(text) && "names a path in one person's home folder") ||
    (/\[REDACTED/.test(text) && 'depends on a value that was masked');
  if (!fault)
    return {
      gate: 'wording',
      outcome: 'passed',
      detail: `The line is short${isOwn ? '' : ' and tied to no machine'}.`,
    };
  return { gate: 'wording', outcome: 'failed', code: 'unfit_wording', detail: `The line ${fault}.` };
}

function isMinedRule({ author, source, category }: Proposal): boolean {
  return author === 'forge' && source === 'lesson' && category === 'rule';
}
