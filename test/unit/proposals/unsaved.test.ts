import assert from 'node:assert/strict';
import { linkSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { requireSaved } from '../../../src/core/proposals/review/unsaved';
import { scratchFolder, scratchProject } from '../../support/scratch';
import { NEEDS_LINKS } from '../../support/systems';

test('unsaved edits stop a change under every name of its file, and under no other', NEEDS_LINKS, () => {
  const { root, write, open } = scratchProject({ git: false });
  const at = (path) => join(root, path);
  const outside = join(scratchFolder(), 'linked');
  for (const path of ['AGENTS.md', 'copy.md', '.agents/skills/a/SKILL.md']) write(path, 'Same.\n');
  symlinkSync('AGENTS.md', at('CLAUDE.md'));
  linkSync(at('AGENTS.md'), at('GEMINI.md'));
  mkdirSync(at('.claude'));
  symlinkSync('../.agents/skills', at('.claude/skills'));
  symlinkSync(root, outside);
  symlinkSync('loop', at('loop'));
  const check = (path, file) => () =>
    requireSaved(open().root, [{ changes: [{ path }] }], [at('loop'), at('copy.md'), file]);

  assert.throws(check('AGENTS.md', at('CLAUDE.md')), {
    message:
      'CLAUDE.md, which is the same file as AGENTS.md, has unsaved changes in the editor. Save or revert them first.',
  });
  for (const [path, file] of [
    ['AGENTS.md', at('AGENTS.md')],
    ['CLAUDE.md', at('AGENTS.md')],
    ['CLAUDE.md', at('GEMINI.md')],
    ['AGENTS.md', join(outside, 'CLAUDE.md')],
    ['.agents/skills/a/SKILL.md', at('.claude/skills/a/SKILL.md')],
    ['.agents/skills/new/SKILL.md', at('.claude/skills/new/SKILL.md')],
  ]) {
    assert.throws(check(path, file), { code: 'unsaved' }, `${path} ${file}`);
  }
  assert.doesNotThrow(check('AGENTS.md', at('.claude/skills/a/SKILL.md')));
});
