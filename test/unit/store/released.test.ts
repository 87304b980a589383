// The fixture is the made-up sample's store as the first release wrote it. Change the code to suit it, never the fixture.
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { isGuarded } from '../../../src/core/app/agents/guard-log';
import { readThemes } from '../../../src/core/app/reflections/themes';
import { readRetrospectives } from '../../../src/core/formats/memory/retrospectives';
import { readGaps } from '../../../src/core/formats/skills/gap-file';
import { readLessons } from '../../../src/core/learn/catalogue';
import { readSignals } from '../../../src/core/observe/chronicle/signals';
import { loadConversation } from '../../../src/core/observe/transcripts/digests';
import { ROOT, scratchProject } from '../../support/scratch';
import { hook } from '../delivery/support';
import { undo } from '../proposals/support';

const FIXTURE = join(ROOT, 'test/fixtures/store-1');

function openFixture() {
  const project = scratchProject({ name: 'bakery' });
  cpSync(join(FIXTURE, 'store'), project.open().store.root, { recursive: true });
  project.write('AGENTS.md', readFileSync(join(FIXTURE, 'AGENTS.after.md')));
  return project;
}

const decisions = (project) =>
  project
    .json('proposals', '--all')
    .flatMap(({ id, status, reason }) => (status === 'applied' || status === 'rejected' ? [[id, status, reason]] : []));
const DECISIONS = [
  ['p-dc42ed521e24', 'applied', null],
  ['p-fb53d12f1c82', 'rejected', 'The build is moving to the root.'],
];

test('a store of format 1 opens whole', () => {
  const project = openFixture();
  const opened = project.open();
  const lessons = readLessons(opened);
  assert.deepEqual(Object.fromEntries(lessons.map(({ id, status, occurrences }) => [id, `${status} ${occurrences}`])), {
    'mine-f87fa4e53afa': 'active 5',
    'mine-aeda4ce6341f': 'active 3',
    'mine-9fc15538770c': 'active 3',
    'note-bc7531bb93b3': 'active 1',
    'correction-0a361a50aa64': 'active 2',
    'workflow-8c58a60142dc': 'active 3',
    'workflow-b81c2f0adc58': 'active 3',
    'git-d27f55249d4f': 'resolved 1',
    'git-346d2ec51a48': 'dismissed 1',
  });
  assert.equal(isGuarded(opened, { id: 'mine-f87fa4e53afa', aliases: [] }), true);
  for (const { conversationId, eventId } of lessons.flatMap(({ sightings }) => sightings)) {
    assert.ok(loadConversation(opened, conversationId).events.some(({ id }) => id === eventId));
  }
  assert.deepEqual(decisions(project), DECISIONS);
  const { conversations, episodes, pendingProposals } = project.json('status');
  assert.deepEqual([conversations, episodes, pendingProposals], [8, 15, 3]);
  assert.deepEqual(
    [readRetrospectives, readThemes, readGaps, readSignals].map((read) => read(opened).length),
    [2, 5, 2, 15],
  );
  assert.deepEqual(
    project.json('check').filter(({ level }) => level === 'error'),
    [],
  );
});

test('its conversations, ids and decisions outlast a scan, and its applied rule can be undone', async () => {
  const project = openFixture();
  assert.equal(project.json('scan').conversations, 8);
  const ids = project.json('lessons').map(({ id }) => id);
  assert.deepEqual(
    ['mine-f87fa4e53afa', 'mine-aeda4ce6341f', 'mine-9fc15538770c', 'note-bc7531bb93b3'].filter(
      (id) => !ids.includes(id),
    ),
    [],
  );
  assert.deepEqual(decisions(project), DECISIONS);
  const pytest = { tool_name: 'Bash', tool_input: { command: 'pytest tests' } };
  assert.equal(hook(project, 's', 'PreToolUse', pytest).permissionDecision, 'ask');

  await undo(project.open(), { id: 'p-dc42ed521e24' });
  assert.equal(project.read('AGENTS.md'), readFileSync(join(FIXTURE, 'store/archive/snap-1/AGENTS.md'), 'utf8'));
});
