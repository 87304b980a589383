import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import { nextStep, pendingProposals, rejectProposal } from '../../../src/core/app';
import { addCheckpoint, wrongScript } from '../../support/checkpoints';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { claude, claudeFile } from '../transcripts/support';

function started() {
  const project = scratchProject();
  project.commit('Start', { 'package.json': '{"scripts":{"test":"node --test"}}', 'CLAUDE.md': '# Shop\n' });
  return project;
}

function repeat(project, conversation) {
  for (const n of [1, 2, 3])
    claudeFile(project, project.root, `s${n}.jsonl`, conversation(`s${n}`, project.root, n * 86_400));
}

const suggested = (project, ...args) => /^Next: (.*)$/m.exec(project.cli(['scan', ...args]).stdout)[1];

function callHook(project) {
  const input = JSON.stringify({
    hook_event_name: 'SessionStart',
    session_id: 'now',
    cwd: project.root,
    source: 'startup',
  });
  assert.equal(project.cli(['hook'], { input }).status, 0);
}

test('with no transcripts the next step is the audit, or the checkpoints where there are some', () => {
  const project = started();
  assert.equal(nextStep(project.open()).kind, 'scan');
  assert.match(
    project.cli(['scan']).stdout,
    /^Forge knows .*\n\nNext: forge-reflect audit\n {2}Forge found no transcripts.*\n$/,
  );
  addCheckpoint(project, 'theirs', wrongScript('theirs', '/home/ana/shop'));
  assert.equal(suggested(project), 'forge-reflect scan --checkpoints');
  assert.match(
    suggested(project, '--repo', '.', '--store', '../my store'),
    /--checkpoints --repo \. --store \.\.\/"my store"$/,
  );
});

test('the best findings come last but for the next step, however many files were skipped', async () => {
  const project = started();
  repeat(project, wrongScript);
  for (let n = 0; n < 30; n++) writeFile(claudeFile(project, project.root, `bad-${n}.jsonl`, []), 'no record\n');
  const { stdout } = project.cli(['scan']);
  const [{ id, rule }] = project.json('lessons');
  assert.deepEqual(stdout.split('\n').slice(2), [
    'Skipped 29 more files, which "status" lists.',
    '',
    'Sure lessons:',
    `1. ${rule}`,
    `   3 conversations · ${id}`,
    '',
    'Next: forge-reflect review',
    '  1 proposal waits for your decision.',
    '',
  ]);
  const json = project.json('scan');
  assert.deepEqual(Object.keys(json), ['commits', 'conversations', 'skipped', 'notes', 'findings', 'next']);
  assert.deepEqual([json.skipped.length, json.findings.map((each) => each.id)], [30, [id]]);

  await rejectProposal(project.open(), pendingProposals(project.open())[0].id, 'Not in that file');
  assert.equal(suggested(project), 'forge-reflect connect');
  callHook(project);
  assert.equal(suggested(project), 'forge-reflect report');
});

test('with only candidates the next step confirms the best, or lists them when none says what to do', () => {
  const trouble = (cured) => (session, cwd, start) => {
    const c = claude(session, cwd, { start });
    return [
      c.user('Build it'),
      c.bash(`${session}-a`, 'make build', 'Exit code 127\nbash: protoc: command not found', { error: true }),
      cured ? c.bash(`${session}-b`, 'rm -rf gen && make build', 'Built') : [],
    ];
  };
  const project = started();
  repeat(project, trouble(true));
  const { findings, next } = project.json('scan');
  const [candidate] = project.json('lessons');
  assert.deepEqual([findings, candidate.confidence], [[], 'candidate']);
  assert.deepEqual(next.args, ['confirm', candidate.id]);
  assert.ok(next.reason.endsWith(candidate.rule));

  repeat(project, trouble(false));
  assert.equal(project.json('scan', '--store', join(scratchFolder(), 'store')).next.kind, 'lessons');
});
