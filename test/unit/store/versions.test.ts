import assert from 'node:assert/strict';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { versionsOf } from '../../../scripts/versions.mjs';
import { ROOT, scratchFolder, writeFile } from '../../support/scratch';

test('an update rereads transcripts only when their reading changed', async () => {
  const root = scratchFolder();
  for (const name of ['src/core', 'package.json']) cpSync(join(ROOT, name), join(root, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'), 'junction');
  let before = await versionsOf(root);
  const changedBy = async (name, addition = 'console.log(1);') => {
    const file = join(root, 'src/core', name);
    writeFile(file, `${readFileSync(file, 'utf8')}${addition}\n`);
    const [earlier, after] = [before, (before = await versionsOf(root))];
    return Object.keys(after).filter((part) => after[part] !== earlier[part]);
  };
  assert.deepEqual(await changedBy('proposals/rules.ts'), ['core']);
  assert.deepEqual(await changedBy('learn/landmines/judge.ts'), ['core']);
  assert.deepEqual(await changedBy('observe/episodes/sprints.ts'), ['core']);
  assert.deepEqual(await changedBy('observe/transcripts/readers/codex.ts', '// A remark.'), ['core']);
  assert.deepEqual(await changedBy('learn/landmines/clues.ts'), ['core', 'clues', 'findings']);
  assert.deepEqual(await changedBy('observe/transcripts/readers/codex.ts'), ['core', 'reading']);
  assert.ok((await changedBy('store/secrets/tokens.ts')).includes('reading'));
});
