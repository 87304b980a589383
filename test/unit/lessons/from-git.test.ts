import assert from 'node:assert/strict';
import test from 'node:test';
import { listEpisodes } from '../../../src/core/app';
import { conversationState } from '../../../src/extension/lessons/states';
import { addCheckpoint, wrongScript } from '../../support/checkpoints';
import { scratchProject } from '../../support/scratch';
import { claude, claudeFile } from '../transcripts/support';

const CHECKOUTS = ['/Users/ana/code/shop', '/home/ben/shop', '/home/cy/src/shop'];
const DAY = 86_400;

function withColleagues(conversation) {
  const project = scratchProject();
  project.commit('Start', { 'package.json': '{"scripts":{"test":"node --test"}}', 'CLAUDE.md': '# Shop\n' });
  CHECKOUTS.forEach((cwd, n) => addCheckpoint(project, `theirs-${n}`, conversation(`theirs-${n}`, cwd, n * DAY)));
  project.json('scan', '--checkpoints');
  return project;
}

function shellTrouble(session, cwd, start) {
  const c = claude(session, cwd, { start });
  return [
    c.user('Find the handler'),
    c.bash(
      `${session}-a`,
      'grep -rn handler --include=*.ts .',
      'Exit code 1\n(eval):1: no matches found: --include=*.ts',
      { error: true },
    ),
    c.bash(`${session}-b`, "grep -rn handler --include='*.ts' .", 'src/app.ts:1:handler'),
  ];
}

test("colleagues' mistakes in the repository are sure lessons, with no folder of theirs and with evidence that opens", async () => {
  const project = withColleagues(wrongScript);
  const [lesson] = project.json('lessons');
  assert.deepEqual([lesson.confidence, lesson.scope, lesson.occurrences], ['sure', 'repository', 3]);
  assert.match(lesson.rule, /npm run test`/);
  assert.doesNotMatch(lesson.rule + lesson.title + lesson.fix, /\/Users|\/home/);
  const { events, focusId, facts } = await conversationState(
    { project: project.open() } as never,
    lesson.evidence[0].ref,
  );
  assert.match(JSON.stringify(events.find(({ id }) => id === focusId)), /npm run tests/);
  assert.ok(facts.includes('from git'), facts.join());
});

test("a lesson of colleagues' machines is neither told nor proposed, until this machine shows it too", () => {
  const project = withColleagues(shellTrouble);
  const standing = () => project.json('lessons').map(({ scope, confidence }) => `${scope} ${confidence}`);
  const advice = () => project.open().store.readText('cartographer/landmines.md') ?? '';
  assert.deepEqual(standing(), ['machine candidate']);
  assert.match(project.json('lessons')[0].doubt, /only on the machines where they ran/);
  assert.deepEqual(project.json('proposals'), []);
  assert.doesNotMatch(advice(), /no matches found/);

  const meetHere = (n) => {
    claudeFile(project, project.root, `mine-${n}.jsonl`, shellTrouble(`mine-${n}`, project.root, n * DAY));
    project.json('scan');
  };
  meetHere(4);
  assert.deepEqual(standing(), ['machine candidate']);
  meetHere(5);
  assert.deepEqual(standing(), ['machine sure']);
  assert.match(advice(), /no matches found/);
});

test('what colleagues typed reaches agents as a quotation', () => {
  const project = withColleagues((session, cwd, start) => {
    const c = claude(session, cwd, { start });
    return [
      c.user('Add a date library'),
      c.bash(`${session}-a`, 'npm install dayjs', 'added 1 package'),
      c.user('No, always use pnpm, never npm.'),
    ];
  });
  const correction = project.json('lessons').find(({ kind }) => kind === 'correction');
  assert.deepEqual([correction.confidence, correction.imported], ['sure', true]);
  const input = JSON.stringify({
    hook_event_name: 'SessionStart',
    session_id: 'now',
    cwd: project.root,
    source: 'startup',
  });
  assert.match(
    JSON.parse(project.cli(['hook'], { input }).stdout).hookSpecificOutput.additionalContext,
    /“[^”]*always use pnpm[^”]*”/i,
  );
});

test("a colleague's conversation waits for no retrospective and takes none of this person's commits", () => {
  const project = scratchProject();
  const edits = (session, cwd) => {
    const c = claude(session, cwd);
    return [
      c.user('Change the app'),
      c.use(session, 'Edit', { file_path: `${cwd}/app.ts` }),
      c.result(session, 'Done'),
    ];
  };
  const hash = project.commit('Change the app by hand', { 'app.ts': 'mine' }, { date: '2026-03-01T09:05:00Z' });
  addCheckpoint(project, 'theirs', edits('theirs', CHECKOUTS[0]));
  project.json('scan', '--checkpoints');
  const episode = () =>
    listEpisodes({ project: project.open() }).find(({ conversationId }) => conversationId === 'theirs');
  assert.deepEqual([episode().own, episode().waiting, episode().commits], [false, false, []]);

  // It made a commit of this person's, so it is their work on another machine.
  const c = claude('theirs', CHECKOUTS[0], { start: 200 });
  const made = c.bash(
    'commit',
    'git commit -m "Change the app by hand"',
    `[main ${hash.slice(0, 7)}] Change the app by hand`,
  );
  addCheckpoint(project, 'theirs', [edits('theirs', CHECKOUTS[0]), made]);
  project.json('scan');
  assert.deepEqual([episode().own, episode().waiting, episode().commits.length], [true, true, 1]);
});

test('the checkpoint commits that an earlier release took for work leave no episode, and no lost work', () => {
  const project = scratchProject();
  project.commit('Start', { 'app.ts': '' }, { date: '2026-03-01T09:00:00Z' });
  project.git(['switch', '--quiet', '--orphan', 'mistaken']);
  project.commit(
    'Checkpoint: a1b2c3d4e5f6',
    { 'a1/b2c3d4e5f6/0/prompt.txt': 'Hello' },
    { date: '2026-03-02T09:00:00Z' },
  );
  project.git(['switch', '--quiet', 'main']);
  project.json('scan');
  assert.equal(project.json('episodes').length, 2);

  const { store } = project.open();
  const ledger = 'episodes/ledger.jsonl';
  store.writeText(ledger, store.readText(ledger).replaceAll('"mistaken"', '"entire/checkpoints/v1"'));
  project.git(['branch', '--move', 'mistaken', 'entire/checkpoints/v1']);
  project.json('scan');
  assert.deepEqual(
    project.json('episodes').map(({ title }) => title),
    ['Start'],
  );
});
