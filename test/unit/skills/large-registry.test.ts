import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { forgetProject } from '../../../src/core/app/forget/forget';
import { recordGap } from '../../../src/core/app/skills/gaps';
import { readGaps } from '../../../src/core/formats/skills/gap-file';
import { filesHolding } from '../../support/contents';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';

test('a gap registry near the size limit is read, edited and forgotten in seconds, with its lines right', async () => {
  const scratch = scratchProject();
  const storePath = scratchFolder();
  const amount = 18_000;
  const gap = (_, index) =>
    `  - id: gap-${index + 1}\n    procedure_name: job-${index + 1}\n    status: dismissed\n    description: Done by hand, again and again\n`;
  const file = writeFile(
    join(storePath, 'meta/skill-gaps.yaml'),
    `gaps:\n${Array.from({ length: amount }, gap).join('')}`,
  );
  assert.ok(readFileSync(file).length > 1.9e6);

  const started = process.cpuUsage();
  const project = scratch.open({ storePath });
  const added = await recordGap(project, { name: 'zanzibar', description: 'Price it', by: 'agent' });
  assert.deepEqual([added.id, added.line, readGaps(project)[9].line], [`gap-${amount + 1}`, 4 * amount + 2, 38]);
  // Counting each record's line from the top of the file takes minutes.
  assert.ok(process.cpuUsage(started).user < 20e6);
  assert.deepEqual(filesHolding(storePath, 'zanzibar'), [
    'cache/registries/meta-skill-gaps-yaml.json',
    'meta/skill-gaps.yaml',
  ]);

  await forgetProject(project);
  assert.deepEqual(
    [filesHolding(storePath, 'job-1'), filesHolding(storePath, 'zanzibar')],
    [['meta/skill-gaps.yaml'], []],
  );
});
