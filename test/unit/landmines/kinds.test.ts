import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { quotedDemand } from '../../../src/core/calls/causes/lint-rules';
import { pathToFileURL } from 'node:url';
import { annotate, explainedBy } from '../../../src/core/calls/annotate';
import { KINDS } from '../../../src/core/calls/causes/all';
import { FAILED_BUDGET, condense } from '../../../src/core/observe/transcripts/condense';
import { ROOT } from '../../support/scratch';
import { failed } from './fixtures';

const FOLDER = join(ROOT, 'src/core/calls/causes');
const filler = (from) => Array.from({ length: 600 }, (_, n) => `Compiling error-pages part ${from + n}, not cached`);

for (const { name, patterns } of KINDS) {
  test(`the cases of the kind "${name}" give their keys, also from the middle of a long output`, async () => {
    assert.ok(readdirSync(FOLDER).includes(`${name}.ts`));
    const { cases } = await import(pathToFileURL(join(FOLDER, `${name}.ts`)).href);
    assert.ok(cases.length > 0);
    for (const [command, output, key, said = ''] of cases) {
      assert.equal(explainedBy(said, annotate(failed(command, output)).causes[0]).key, key);
      // What a kind sees in a call as a whole has no line of its own to keep.
      if (!patterns.some((each) => [each].flat()[0].test(output))) continue;
      const digest = condense([...filler(0), output, ...filler(600)].join('\n'), FAILED_BUDGET);
      assert.ok(digest.length < 4000);
      assert.equal(annotate(failed(command, digest)).causes[0].key, key);
    }
  });
}

test("a linter's line that holds only a place and a rule gives the rule's name, and no quotation", () => {
  const rule = 'assist/source/useSortedKeys';
  const demand = (line) => quotedDemand(rule, line, (words) => `“${words}”`);
  assert.equal(demand(`web/cart.tsx:24:6 ${rule} FIXABLE`), `follow \`${rule}\``);
  assert.equal(demand(`web/cart.tsx:24:6 The keys are not sorted (${rule})`), 'heed “The keys are not sorted”');
});
