import { headerOf, isOfSkill, lackOfRoom, lintSkill, lostLevels, nameFromPath, whyClosed } from '../../guidance';
import { deletesNamedSkill } from '../gates/input';
import { UNSAFE } from '../gates/quality';
import type { Inputs } from '../inputs';
import type { FileChange, Proposal } from '../proposal';
import { FORGED_TOPIC } from '../skills/drafts';
import { unprovenScripts } from '../skills/scripts';

/** Why a proposal whose diff is sound may still not be approved. Empty when nothing stands in its way. */
export function obstaclesTo(inputs: Inputs, proposal: Proposal): string[] {
  const changes = proposal.changes.filter(({ path }) => isOfSkill(path));
  const forged = proposal.topic.startsWith(FORGED_TOPIC);
  const gap = proposal.gapId ? inputs.gaps.find(({ id }) => id === proposal.gapId) : undefined;
  const unsafe = proposal.gates.find(({ code }) => code === UNSAFE);
  return [
    unsafe && `${unsafe.detail} Edit that out first.`,
    ...changes.flatMap(({ path, before, after }) => {
      const lost = before !== null && after !== null ? lostLevels(before, after) : [];
      return lost.length > 0
        ? `The level history only grows, but this changes Lv.${lost.join(', Lv.')} of ${nameFromPath(path)}.`
        : [];
    }),
    ...(changes.some(({ before }) => before === null) ? [lackOfRoom(inputs.skills)] : []),
    ...(forged ? changes.flatMap(flawsOfForged) : []),
    ...(forged ? [inputs.forgedFault] : []),
    ...(proposal.gapId ? [inputs.gapRegistry.fault] : []),
    gap && whyClosed(gap),
    deletesNamedSkill(inputs.tree, changes),
    ...unprovenScripts(inputs, proposal),
  ].filter((blocker) => blocker !== undefined);
}

function flawsOfForged({ path, after }: FileChange): string[] {
  if (after === null) return [];
  const flaws = lintSkill(after, path).filter(({ level, code }) => level === 'error' || code === 'forged-tag-missing');
  if (flaws.length > 0) return flaws.map(({ line, message }) => `${path}:${line}: ${message}`);
  return headerOf(after).forged === true ? [] : [`${path} must keep "forged: true" in its front matter.`];
}
