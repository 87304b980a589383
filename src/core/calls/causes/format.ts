import { inlineCode } from '../../base';
import { does, namesOf, type Cases, type Kind } from './kind';

/** A check found code that the formatter would change. */
export const format: Kind = {
  name: 'format',
  fault: 'source',
  scope: 'repository',
  isFinding: true,
  cue: /format|style|diff in|modified|sorted|error [A-Z]{6}/i,
  patterns: [
    [/files were modified by this hook/, 'rewritten'],
    /would (?:be )?reformat|\bformatter would|(?:not|n't|incorrectly|badly) (?:been )?(?:properly |correctly )?formatted|needs? (?:re)?formatting|format(?:ting)? (?:check failed|issues|errors|violations|differs)|style issues found|^diff in \S+|imports? (?:\w+ ){0,3}(?:un-?sorted|not sorted|incorrectly sorted)|error (?:WHITESPACE|IMPORTS|FINALNEWLINE):/i,
  ],
  read: ({ lines, index, noun }) => ({ key: '', name: noun && /hook id: (\S+)/.exec(lines[index - 1] ?? '')?.[1] }),
  problem: ({ who, noun }) => `${does(who, 'fails')} on ${noun ? 'files that a hook has changed' : 'unformatted code'}`,
  advice(story) {
    const { noun, cure, name } = story;
    if (cure?.kind === 'step')
      return `Run ${inlineCode(cure.text ?? cure.value)} after editing, before you check or commit`;
    const hooks = name ? `the fixes of ${namesOf(story, 'and')}` : "the hooks' fixes";
    return noun === 'rewritten' && `Apply ${hooks} before you commit, or stage them and commit again`;
  },
};

export const cases: Cases = [['black --check .', 'would reformat cart.py', 'format:']];
