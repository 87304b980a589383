import { shortHash } from '../../../base';
import { INSTRUCTIONS_FORM, InstructionsKey, checkPairs, instructionsEvidence } from '../../../guidance';
import { findingsOf } from '../../audit/audit';
import { inputsOf } from '../../proposals/inputs';
import type { Kind } from '../kind';

/** The repeats and contradictions in the instruction files. The audit reads the answers, so nothing follows from them here. */
export const INSTRUCTIONS: Kind<InstructionsKey> = {
  name: 'instructions',
  form: INSTRUCTIONS_FORM,
  key: InstructionsKey,

  async gather({ project }, { shown }, room) {
    const inputs = inputsOf(project);
    const rank = ({ path }: { path: string }): number =>
      inputs.instructions.readersOf(path).length > 0 ? 0 : path.split('/').length;
    const files = (await inputs.survey).files
      .filter(({ isStanding }) => isStanding)
      .sort((left, right) => rank(left) - rank(right));
    const mark = shortHash(...files.map(({ text }) => text));
    if (shown.has(mark)) return undefined;
    const gathered = instructionsEvidence(files, await findingsOf(project, inputs), room);
    return gathered.key.length > 1 ? { ...gathered, shown: [mark] } : undefined;
  },

  check: (_context, checking, key) => checkPairs(checking, key),

  apply: () => Promise.resolve(),
};
