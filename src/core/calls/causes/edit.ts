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
    `Edits miss ${cure?.kind === 'copy' ? `when their ${cure.value} differ from the file's` : 'the text to replace'}`,
  advice: ({ cure }) =>
    cure?.kind === 'copy' &&
    `Copy ${cure.value} exactly from the file when you edit, or match one short line without them`,
};

export const cases: Cases = [['apply_patch a', 'Failed to find expected lines in a.ts', 'edit:']];
