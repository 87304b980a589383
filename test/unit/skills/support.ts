import { actOnApproval } from '../../../src/core/app/proposals/approve';
import { inputsOf } from '../../../src/core/app/proposals/inputs';
import { requireProposal } from '../../../src/core/formats/queue/records';
import { planApply } from '../../../src/core/proposals/review/plan';
import { planUndo } from '../../../src/core/proposals/review/plan-undo';
import { scratchProject } from '../../support/scratch';

export const NOW = '2026-06-01T12:00:00.000Z';
export const SEED = { seed: 20260601, numRuns: 150 };

/** A scratch project whose clock stands at NOW. */
export function skillProject(options = { git: false }) {
  const scratch = scratchProject(options);
  const open = (at = NOW) => scratch.open({ now: () => new Date(at) });
  return {
    ...scratch,
    open,
    store: open().store,
    addSkill: (name, body = undefined, folder = '.claude/skills') =>
      scratch.write(`${folder}/${name}/SKILL.md`, skillText(name, body)),
    /** The codes of the criteria that the first gap fails. */
    unmet: () => inputsOf(open()).assessedGaps[0].unmet.map(({ criterion }) => criterion),
  };
}

export function skillText(name, body = 'Read the request with care, then run `make check` and report what it says.\n') {
  const description = `Prepares the ${name} work. Use whenever the user asks for ${name}.`;
  return `---\nname: ${name}\ndescription: ${description}\n---\n\n# ${name}\n\n${body}`;
}

/** Does what the review page's Approve does. */
export function approve(project, ...ids) {
  const { hash } = planApply(
    inputsOf(project),
    ids.map((id) => requireProposal(project, id)),
  );
  return actOnApproval(project, { direction: 'apply', proposalIds: ids, shownHash: hash });
}

export function undo(project, id) {
  const { hash } = planUndo(inputsOf(project), requireProposal(project, id));
  return actOnApproval(project, { direction: 'undo', proposalIds: [id], shownHash: hash });
}

export const dayOf = (number) => new Date(Date.UTC(2026, 0, 1 + number)).toISOString();
