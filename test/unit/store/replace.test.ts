import assert from 'node:assert/strict';
import { chmodSync, chownSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { replaceFile } from '../../../src/core/base/files/replace';
import { scratchFolder, writeFile } from '../../support/scratch';
import { NEEDS_MODES } from '../../support/systems';

test('a replaced file keeps its link, its mode and its owner', NEEDS_MODES, () => {
  const folder = scratchFolder();
  const [file, link] = [writeFile(join(folder, 'shared.md'), 'old'), join(folder, 'link.md')];
  symlinkSync(file, link);
  chmodSync(file, 0o666);
  const owner = process.getuid() || 1234;
  if (process.getuid() === 0) chownSync(file, owner, owner);

  replaceFile(link, 'new', { flush: false });
  const { mode, uid } = statSync(file);
  assert.deepEqual(
    [readFileSync(file, 'utf8'), lstatSync(link).isSymbolicLink(), mode & 0o777, uid],
    ['new', true, 0o666, owner],
  );
});
