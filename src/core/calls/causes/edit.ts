import type { Cases, Kind } from './kind';

const MISS =
  /(?:string|text|lines?|context)\b.{0,30}\bnot found|(?:failed to|could not) find (?:the )?(?:expected|string|context|match)/i;

/** An edit did not find the text to replace. */
export const edit: Kind = {
  name: 'edit',
  fault: 'call',
  scope: 'repository',
  isCommonplace: true,
  patterns: [],
  sees: ({ action, input }, [first = ''], failed) =>
    failed && (action === 'edit' || input.startsWith('apply_patch')) && MISS.test(first) && {},
  read: () => ({ key: '' }),
  problem: ({ cure }) =>
    cure?.kind === 'copy'
      ? `Edits keep missing on the ${cure.value} of this project's files`
      : 'Edits miss the text to replace',
  advice: ({ cure }) =>
    cure?.kind === 'copy' &&
    `Anchor an edit on one short line, or count and copy the ${cure.value.replace('leading ', '')} exactly`,
};

export const cases: Cases = [['apply_patch a', 'Failed to find expected lines in a.ts', 'edit:']];
