import assert from 'node:assert/strict';
import test from 'node:test';
import { scan } from '../../../src/core/app/scan/scan';
import { readProposals } from '../../../src/core/formats/queue/records';
import { insightsState } from '../../../src/extension/insights/operations';
import { contextOf } from '../../support/context';
import { sampleProject } from '../../support/sample';
import { approve, undo } from '../proposals/support';

const NOW = '2026-06-01T12:00:00.000Z';

async function scanned() {
  const project = sampleProject({ now: Date.parse(NOW) }).open({ now: () => new Date(NOW) });
  await scan(project);
  return { project, state: (span = undefined) => insightsState(contextOf(project), span) };
}

test('the page gets the calls and frictions of each conversation, and the evidence of the open span alone', async () => {
  const { state } = await scanned();
  const { activities, opened } = await state();
  assert.deepEqual(
    [activities.length, activities[0].calls, activities[0].frictions, opened],
    [9, 5, ['failure'], undefined],
  );

  const { evidence } = (await state({ from: activities[0].startedAt, until: activities[1].startedAt })).opened;
  assert.equal(evidence.length, 1);
  assert.match(evidence[0].excerpt, /No module named 'sqlalchemy'/);
});

test('an approved rule has a mark until it is undone', async () => {
  const { project, state } = await scanned();
  assert.deepEqual((await state()).approvals, []);

  const proposal = readProposals(project).find(({ title }) => title.includes('pytest'));
  await approve(project, proposal);
  assert.deepEqual((await state()).approvals, [{ at: NOW, rule: proposal.rule.text, lessonId: proposal.lessonId }]);

  await undo(project, proposal);
  assert.deepEqual((await state()).approvals, []);
});
