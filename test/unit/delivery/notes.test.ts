import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { claudeFolder } from '../../../scripts/sample/transcript.mjs';
import { writeFile } from '../../support/scratch';
import { audited, pending, skipsUv } from '../audit/support';

const NOTES = {
  '.learnings/LEARNINGS.md':
    '# Learnings\n\n## [L-1] Webhook retries arrive twice\n\nThe provider sends each webhook again after a timeout, so handlers must be idempotent.\n\n## [L-2] Fonts\n\nThe invoice fonts have to be embedded by hand.\n',
  'docs/solutions/imports.md':
    '---\ntitle: Missing modules in tests\n---\n\n## Problem\n\nThe tests could not import anything at all.\n\n## Solution\n\nRun `pytest` through `uv run`, which has the dependencies.\n',
  'uv.lock': 'uv pytest',
};
const brief = (project, task) => project.json('brief', task).markdown;

test('the team’s notes reach briefings, and what they say is not proposed', async () => {
  const project = audited(NOTES);
  project.talk(3, skipsUv);
  const proposals = await project.scan();
  assert.deepEqual([pending(proposals), proposals.map(({ reason }) => reason)], [[], ['already_said']]);
  assert.match(JSON.stringify(proposals[0].gates), /The note `docs\/solutions\/imports.md` already says this/);
  assert.match(
    brief(project, 'handle webhook retries'),
    /“Webhook retries arrive twice”\*\* \(the team's note\)\n.*`\.learnings\/LEARNINGS\.md`: The provider sends/,
  );
  assert.doesNotMatch(brief(project, 'rename the cart button'), /note\)/);
});

test('an agent’s memory is read only after the first scan, and with its secrets masked', async () => {
  const project = audited({ 'a.txt': '' });
  const note =
    '---\nname: staging\ndescription: The staging database resets every night\n---\nAPI_TOKEN=hunter2hunter2x9\n';
  writeFile(join(claudeFolder(project.home, project.root), 'memory/staging.md'), note);
  assert.doesNotMatch(brief(project, 'seed the staging database'), /resets/);
  await project.scan();
  const markdown = brief(project, 'seed the staging database');
  assert.match(markdown, /an agent's note[^]*resets every night/);
  assert.doesNotMatch(markdown, /hunter2/);
});
