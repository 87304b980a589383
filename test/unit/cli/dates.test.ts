import assert from 'node:assert/strict';
import test from 'node:test';
import { Transcript, claudeFolder } from '../../../scripts/sample/transcript.mjs';
import { scratchProject } from '../../support/scratch';

/** Three conversations at half past seven in the evening in Los Angeles, the last on the third of March. */
function eveningProject() {
  const project = scratchProject();
  project.commit('Start', { 'AGENTS.md': '# Notes\n' });
  for (const day of [2, 3, 4]) {
    new Transcript({ name: `day ${day}`, cwd: project.root, startedAt: Date.UTC(2026, 2, day, 3, 30) })
      .prompt(`Run the tests of part ${day}`)
      .shell('pytest -q', "ModuleNotFoundError: No module named 'sqlalchemy'", 1)
      .shell('uv run pytest -q', '3 passed')
      .save(claudeFolder(project.home, project.root));
  }
  return project;
}

const inZone = (project, TZ, ...args) => project.cli(args, { env: { ...project.env, TZ } }).stdout;

test("people read days and times on their own calendar, and a team's report says that it does not", () => {
  const project = eveningProject();
  project.json('scan');
  assert.match(inZone(project, 'America/Los_Angeles', 'lessons'), /last seen 2026-03-03/);
  assert.match(inZone(project, 'Asia/Tokyo', 'lessons'), /last seen 2026-03-04/);
  assert.match(inZone(project, 'America/Los_Angeles', 'status'), /Conversation +2026-03-03 19:3\d\n/);
  assert.match(inZone(project, 'America/Los_Angeles', 'report'), /Days are in UTC/);
});

test('a day that was written without a time stays that day west of Greenwich', () => {
  const project = scratchProject();
  project.json('scan');
  project
    .open()
    .store.writeText(
      'cartographer/landmines.md',
      '## Active Landmines\n- **Ovens share a timer** — Mind it.\n\n## Last Updated\n2026-03-04\n',
    );
  assert.match(inZone(project, 'America/Los_Angeles', 'lessons'), /last seen 2026-03-04/);
});

test('what a scan finds and proposes does not depend on the time zone', () => {
  const project = eveningProject();
  const [west, east] = ['America/Los_Angeles', 'Asia/Tokyo'].map((zone) => {
    const store = ['--store', `${project.home}/${zone}`, '--json'];
    inZone(project, zone, 'scan', ...store);
    const proposals = JSON.parse(inZone(project, zone, 'proposals', ...store));
    return [
      JSON.parse(inZone(project, zone, 'lessons', ...store)),
      proposals.map((each) => [each.diff_body, each.rationale]),
    ];
  });
  assert.equal(west[1].length, 1);
  assert.deepEqual(west, east);
});
