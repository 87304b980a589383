import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { listAnswers, shareAnswered } from '../../../src/core/app/analyst/answers';
import { answerDossier, handOutDossier } from '../../../src/core/app/analyst/dossiers';
import { refineReflection } from '../../../src/core/app/analyst/kinds/reflection';
import { withdrawReflections } from '../../../src/core/app/forget/reflections';
import { beginReflection } from '../../../src/core/app/reflections/begin';
import { checkReflections } from '../../../src/core/app/reflections/check';
import { skipReflection, waitingEpisodes } from '../../../src/core/app/reflections/episodes';
import { finishReflection, inferReflection } from '../../../src/core/app/reflections/finish';
import { readPatterns, updatePatterns } from '../../../src/core/app/reflections/patterns';
import { readSession, saveDraft } from '../../../src/core/app/reflections/sessions';
import { readThemes } from '../../../src/core/app/reflections/themes';
import { readEvents } from '../../../src/core/formats/cycles/events';
import { readRetrospectives } from '../../../src/core/formats/memory/retrospectives';
import { readProposals, saveProposal } from '../../../src/core/formats/queue/records';
import { readLessons } from '../../../src/core/learn/catalogue';
import { readSignals } from '../../../src/core/observe/chronicle/signals';
import { readEpisodes } from '../../../src/core/observe/episodes/store';
import { contentsOf } from '../../support/contents';
import { contextOf, scriptedAnalyst } from '../../support/context';
import { sampleProject } from '../../support/sample';
import { CLI, ROOT, scratchProject } from '../../support/scratch';
import { WRITTEN, jobProject } from '../skills/job';
import { wasKilled } from '../../support/faults';
import { answer, episodeAbout, reflectAutomatically, scannedSample } from './support';

const LESSON = 'Round each discount before adding it to the basket total.';
let sample;

before(async () => {
  sample = await scannedSample(({ converse, transcripts }) => {
    const failure = 'FAILED tests/test_tax.py::test_vat - AssertionError: assert 19 == 20\n1 failed in 0.2s';
    converse('vat', Date.now() - 7_200_000)
      .prompt('Fix the VAT on receipts, and update docs/tax.md')
      .shell('uv run pytest tests/test_tax.py', failure, 1)
      .edit('bakery/orders/receipts.py')
      .shell('uv run pytest tests/test_tax.py', failure, 1)
      .call('Read', { file_path: 'bakery/pricing.py' }, 'code')
      .edit('bakery/pricing.py')
      .shell('uv run pytest tests/test_tax.py', '1 passed in 0.2s')
      .reply('I used Decimal instead of floats because cents must add up exactly.')
      .save(transcripts);
    converse('typo').prompt('Reword the greeting').edit('README.md').reply('Done.').save(transcripts);
  });
});

const log = (project, episode, file) => project.store.readText(`_logs/${episode.id}/${file}`);
const cli = (project, args, env = {}) => sample.cli(args, { env: { ...project.env, ...env } });

test('an automatic reflection writes every file, specific to its episode, and answers only what the evidence shows', async () => {
  const project = sample.fresh();
  const episode = episodeAbout(project, 'rounding of discounts');
  const result = await reflectAutomatically(project, episode);

  const [retrospective] = readRetrospectives(project);
  assert.match(
    retrospective.name,
    /^forge\/retrospectives\/\d{4}-\d\d-\d\d-\d{6}-fix-the-rounding-of-discounts[\w-]*\.md$/,
  );
  assert.deepEqual(
    [retrospective.outcome, retrospective.deviationType, retrospective.inferred, retrospective.actual],
    ['success', 'wrong-assumption', true, '1 commit changed `bakery/orders/checkout.py` (+1 −0).'],
  );
  assert.match(retrospective.wentWrong.join('\n'), /sqlalchemy.*Cleared by: .*uv run/);

  assert.match(retrospective.worked.join('\n'), /^When .*sqlalchemy.*uv run/m);

  const questions = JSON.parse(log(project, episode, 'user-questions.json'));
  assert.deepEqual(
    questions.map(({ header, inferred }) => [header, inferred]),
    [
      ['Size', undefined],
      ['Intent', undefined],
      ['Roadblocks', true],
      ['Notes', undefined],
    ],
  );
  assert.deepEqual(questions[3].options, []);
  assert.match(questions[1].question, /bakery\/orders\/checkout\.py/);
  assert.equal(log(project, episode, 'user-questions.md').match(/^\*\*Inferred answer:\*\* .+ — .+/gm).length, 1);
  assert.deepEqual(log(project, episode, 'retro.md').match(/^## .*/gm), [
    '## Self-reflection',
    '## User questions',
    '## User feedback',
  ]);
  assert.doesNotMatch(log(project, episode, 'brain-gaps.jsonl') ?? '', /sqlalchemy/);
  assert.deepEqual(
    [...new Set(readEvents(project.store, episode.id).map(({ message }) => message.replace('reflector.', '')))],
    [
      'start',
      'brain-query',
      'self-reflection-complete',
      'user-question-emitted',
      'user-feedback-captured',
      'lint-pass-clean',
      'end',
    ],
  );

  assert.deepEqual(result.themes, []);
  const signal = readSignals(project).find((each) => each.episode === episode.id);
  assert.deepEqual(
    [signal.skill, signal.metrics.roadblocks, signal.metrics.efficiency.est_output_tokens],
    ['debugging', 2, 1080],
  );
  assert.deepEqual([result.notes, checkReflections(project)], [[], []]);
});

test('a theme is a lesson that Forge does not hold yet, and a second episode extends it', async () => {
  const project = sample.fresh();
  const quiet = episodeAbout(project, 'Reword the greeting');
  assert.deepEqual((await reflectAutomatically(project, quiet)).themes, []);
  assert.match(project.store.readText(`brain/cycles/_raw/${quiet.id}.md`), /^retention: routine\ncited_by: \[\]$/m);

  const [first, second] = ['gift note', 'double charging'].map((words) => episodeAbout(project, words));
  const known = readLessons(project).find(({ title }) => title.includes('sqlalchemy'));
  assert.deepEqual((await answer(project, first, { lesson: `${known.rule} Always.` })).themes, []);
  assert.deepEqual(readPatterns(project).warnings, []);
  for (const episode of [first, second]) await answer(project, episode, { lesson: LESSON });
  assert.deepEqual(
    readThemes(project).map(({ description, episodeIds }) => [description, episodeIds]),
    [[LESSON, [first.id, second.id]]],
  );
  assert.ok(readEvents(project.store, second.id).some(({ message }) => message === 'reflector.theme-emitted'));
  assert.match(
    project.store.readText(`brain/cycles/_raw/${second.id}.md`),
    /^retention: load-bearing\ncited_by:\n {2}- brain\/.*themes\//m,
  );
  assert.deepEqual(
    readPatterns(project).warnings.map(({ count, lessonId }) => [count, lessonId]),
    [
      [2, undefined],
      [2, known.id],
    ],
  );
});

test('reflecting again replaces the retrospective, asks nothing that was answered, and keeps what was typed', async () => {
  const project = sample.fresh();
  const episode = episodeAbout(project, 'rounding of discounts');
  const notes = '## Not a heading\nThe key is API_TOKEN=abc123def456\n```';
  await answer(project, episode, {
    answers: { size: { choice: 'too-few', text: 'Two jobs' }, notes: { text: notes } },
    lesson: LESSON,
    outcome: 'partial',
  });
  assert.deepEqual(
    (await beginReflection(project, episode)).questions.map(({ id }) => id),
    ['intent', 'roadblock'],
  );
  await reflectAutomatically(project, episode);

  assert.deepEqual(
    readRetrospectives(project).map(({ lesson, outcome, inferred }) => [lesson, outcome, inferred]),
    [[LESSON, 'partial', false]],
  );
  assert.equal(readPatterns(project).total, 1);
  assert.equal(readThemes(project).filter(({ description }) => description === LESSON).length, 1);
  const again = await beginReflection(project, episode);
  assert.deepEqual(
    again.answered.map((each) => each.answer),
    ['too-few\n\nTwo jobs', notes.replace('abc123def456', '[REDACTED]')],
  );
  assert.equal(log(project, episode, 'retro.md').match(/^## /gm).length, 3);
  assert.doesNotMatch(Object.values(contentsOf(project.home.root)).join(), /abc123def456/);

  await finishReflection(project, episode, again, {
    answers: { intent: { choice: 'exact match' }, roadblock: { text: 'No' } },
    brain: 'shared',
    category: 'reference',
  });
  await beginReflection(project, episode);
  assert.equal(
    log(project, episode, 'user-questions.md'),
    '_(no open questions — prior feedback covers this cycle)_\n',
  );
  const moved = readThemes(project).filter(({ description }) => description === LESSON);
  assert.deepEqual(
    moved.map(({ brain, name }) => [brain, name.split('/themes/')[0]]),
    [['shared', 'brain/forge-dev']],
  );
  assert.deepEqual(checkReflections(project), []);
});

test('a roadblock that a person ruled on is not offered again for another episode', async () => {
  const project = sample.fresh();
  const offered = async (words) =>
    (await beginReflection(project, episodeAbout(project, words))).questions
      .find(({ id }) => id === 'roadblock')
      ?.options.map(({ label }) => label);
  const [choice] = await offered('gift note');
  await reflectAutomatically(project, episodeAbout(project, 'gift note'));
  assert.equal((await offered('double charging'))[0], choice);
  await answer(project, episodeAbout(project, 'gift note'), { answers: { roadblock: { choice } } });
  assert.equal(await offered('double charging'), undefined);
});

test('a debugging episode files its dead end and decision once, and shows the request that it left out', async () => {
  const project = sample.fresh();
  const episode = episodeAbout(project, 'VAT');
  const deadEnds = () => readLessons(project).filter(({ recordedBy }) => recordedBy === 'reflection');
  const { account } = await beginReflection(project, episode);
  assert.deepEqual(
    account.worked.map(({ text }) => text),
    ['`pytest` passed after the last edit.'],
  );
  assert.deepEqual(
    account.divergences.map(({ text }) => text),
    ['A change to `docs/tax.md` was called for, and none was seen.'],
  );
  await answer(project, episode, { leftOut: [account.diagnostics[0].title] });
  assert.deepEqual(deadEnds(), []);

  await answer(project, episode, { leftOut: [] });
  await reflectAutomatically(project, episode);
  assert.deepEqual(
    deadEnds().map((each) => [each.deadEnds, each.diagnosticPath, each.module]),
    [
      [
        ['changing `bakery/orders/receipts.py` — ruled out because the same error came back (source: debugging)'],
        'read `bakery/pricing.py`, then changed `bakery/pricing.py`, then `pytest` passed',
        'bakery',
      ],
    ],
  );
  const filed = () => project.store.readText('cartographer/decisions.md').match(/^- .*/gm);
  assert.equal(filed().length, 1);
  assert.match(
    filed()[0],
    /^- \*\*Used Decimal\*\* \([\d-]+, modules: bakery.*\): Cents must add up exactly\. Alternatives: floats/,
  );

  await withdrawReflections(project, [episode.id]);
  assert.deepEqual([deadEnds(), filed(), readRetrospectives(project)], [[], null, []]);
  assert.equal(project.store.exists(`_logs/${episode.id}`), false);
});

test('a run of commits with a revert is reflected on from git alone', async () => {
  const project = sample.fresh();
  const episode = readEpisodes(project).find(({ commits }) =>
    commits.some(({ subject }) => subject.startsWith('Revert "Cache')),
  );
  await reflectAutomatically(project, episode);
  const [{ deviationType, wentWrong }] = readRetrospectives(project);
  assert.equal(deviationType, 'wrong-assumption');
  assert.match(wentWrong[0], /^Reverted “Cache prices in memory”: “The cache is keyed by product alone/);
});

test('work that was reverted or discarded is reflected on as a failure, and its signal stays one', () => {
  const project = scratchProject();
  const commit = (day, message, text) =>
    project.commit(message, { 'pay.js': text }, { date: `2026-03-0${day}T09:00:00Z` });
  commit(1, 'Start', 'pay();\n');
  commit(2, 'Retry payments (#7)', 'retry(pay);\n');
  commit(3, 'fix: revert #7\n\nCustomers were charged twice.', 'pay();\n');
  commit(4, 'Queue payments', 'queue(pay);\n');
  project.json('scan');
  project.git(['reset', '--hard', 'HEAD~']);
  project.json('scan');
  const reflect = (words) => {
    const { id } = episodeAbout(project.open(), words);
    project.json('reflect', id, '--auto');
    const { outcome, wentWrong } = readRetrospectives(project.open()).find(({ episodeId }) => episodeId === id);
    assert.equal(readSignals(project.open()).find(({ episode }) => episode === id).outcome, outcome);
    return [outcome, ...wentWrong];
  };
  assert.deepEqual(reflect('Retry'), ['failure', 'Later reverted “Retry payments”: “Customers were charged twice”.']);
  assert.match(reflect('revert')[1], /^Reverted “Retry payments.*charged twice/);
  assert.deepEqual(reflect('Queue'), ['failure', 'Its commits were discarded.']);
});

test('a fix that only several conversations reveal is what cleared the roadblock', () => {
  const project = sampleProject();
  for (const name of ['Basket', 'Receipt']) {
    project
      .converse(name)
      .prompt(`${name} totals`)
      .shell('npm test', 'npm error Missing script: "test"', 1)
      .shell('npm run check', '12 passed')
      .save(project.transcripts);
  }
  project.json('scan');
  project.json('reflect', episodeAbout(project.open(), 'Receipt totals').id, '--auto');
  assert.match(readRetrospectives(project.open())[0].wentWrong[0], /Cleared by: Use `npm run check`/);
});

test('forgetting a conversation removes what its reflection told the chronicle', () => {
  const project = sampleProject();
  project.json('scan');
  const [gone, kept] = readEpisodes(project.open()).filter(({ conversationId }) => conversationId);
  for (const { id } of [gone, kept]) project.json('reflect', id, '--auto');
  project.json('forget', gone.conversationId);
  const chronicle = contentsOf(project.open().store.path('chronicle'));
  assert.doesNotMatch(Object.values(chronicle).join(), new RegExp(gone.id));
  assert.match(chronicle['facts.jsonl'], new RegExp(kept.id));
});

test('a hand-edited retrospective and a malformed draft are reported with their lines and left as they are', async () => {
  const project = sample.fresh();
  const episode = episodeAbout(project, 'gift note');
  await reflectAutomatically(project, episode);
  const [{ name }] = readRetrospectives(project);
  const edited = project.store.readText(name).replace('outcome: success', 'outcome: splendid');
  project.store.writeText(name, edited);

  const { notes } = await reflectAutomatically(project, episode);
  assert.match(notes.join(), /\.md:8: it was edited by hand/);
  assert.deepEqual([project.store.list('forge/retrospectives'), project.store.readText(name)], [[name], edited]);
  assert.deepEqual(
    checkReflections(project).map(({ code, line }) => [code, line]),
    [
      ['retrospective-malformed', 8],
      ['hand-edited', 8],
    ],
  );

  project.store.writeText(`_logs/${episode.id}/draft.json`, '{\n"lesson": oops}');
  await assert.rejects(reflectAutomatically(project, episode), /draft\.json:2: not valid JSON/);
  assert.equal(log(project, episode, 'draft.json'), '{\n"lesson": oops}');
});

test('only recent, costly work waits, until it is skipped or reflected on, and a draft makes older work wait', async () => {
  const project = sample.fresh();
  const waiting = () => waitingEpisodes(project).map(({ id }) => id);
  const [greeting, vat, old] = ['greeting', 'VAT', 'gift note'].map((words) => episodeAbout(project, words));
  const [first, skipped] = waitingEpisodes(project);
  assert.deepEqual([first.id, waiting().includes(greeting.id), waiting().includes(old.id)], [vat.id, false, false]);
  await skipReflection({ project }, skipped.id);
  await reflectAutomatically(project, vat);
  saveDraft(project, old.id, { lesson: LESSON });
  assert.deepEqual(
    [skipped, vat, old].map(({ id }) => waiting().includes(id)),
    [false, false, true],
  );
});

test('a job is pointed to its skill at its third reflection, once, and its status follows the review', async () => {
  const jobs = jobProject();
  [1, 2, 3].forEach(jobs.askForJob);
  await jobs.rescan();
  await jobs.answer({ skills: [WRITTEN] });
  const project = jobs.open();
  const results = [];
  for (const number of [1, 2, 3, 3])
    results.push(await reflectAutomatically(project, episodeAbout(project, `field ${number}`)));
  assert.deepEqual(
    results.map(({ proposal }) => proposal !== undefined),
    [false, false, true, false],
  );
  assert.match(
    readFileSync(results[2].proposal.file, 'utf8'),
    /^type: new-skill$[^]*^## Workflow Shape\n\n1\. `gh api [^]*Triggers: .*recurrence/m,
  );
  const statuses = () => readPatterns(project).skillWorthy.map(({ count, status }) => [count, status]);
  assert.deepEqual(statuses(), [[3, 'proposed']]);

  const [proposal, ...others] = readProposals(project);
  assert.deepEqual([proposal.id, others], [results[2].proposal.id, []]);
  saveProposal(project, { ...proposal, status: 'rejected' });
  updatePatterns(project);
  assert.deepEqual(statuses(), [[3, 'rejected']]);
});

test('the analyst refines a reflection only with quotations from the evidence', async () => {
  const project = sample.fresh();
  const episode = episodeAbout(project, 'VAT');
  const session = await beginReflection(project, episode);
  const refineWith = async (quote) => {
    const analyst = scriptedAnalyst({
      judgement: { outcome: 'partial', deviationType: 'under-scoping', deviation: 'No docs.', lesson: LESSON, quote },
      questions: [{ id: 'intent', question: 'The tax page was not touched. Was that meant?', quote }],
      deadEnds: [
        {
          id: 'D1',
          title: 'VAT is rounded in the price lookup',
          deadEnds: ['patching the receipt'],
          path: 'read the lookup',
          quote,
        },
      ],
    });
    await refineReflection(contextOf(project, { analyst }), episode.id);
    return readSession(project, episode.id);
  };
  const { analyst, ...invented } = await refineWith('words that nobody said');
  assert.deepEqual([invented, analyst.refined], [JSON.parse(JSON.stringify(session)), false]);
  assert.match(analyst.note, /^The analyst was not used/);

  const { suggested, questions, account } = await refineWith('and update docs/tax.md');
  assert.deepEqual(
    [suggested.lesson, questions[1].question, account.diagnostics[0].title],
    [LESSON, 'The tax page was not touched. Was that meant?', 'VAT is rounded in the price lookup'],
  );

  const { text } = await handOutDossier(
    contextOf(project),
    { kind: 'reflection', subject: episode.id },
    'the command line',
  );
  assert.ok(!text.includes(LESSON) && !text.includes('patching the receipt'));
  const risky = {
    id: 'D1',
    title: 'The cache is stale',
    deadEnds: ['patching it'],
    path: 'Run `rm -rf cache`',
    quote: 'docs/tax.md',
  };
  const reply = { text: JSON.stringify({ deadEnds: [risky] }), file: 'reply' };
  assert.match((await answerDossier(contextOf(project), reply, 'the command line')).refused[0].reason, /destroys/);

  // Until a person has read them, the words are in the retrospective and in nothing that agents are given.
  const unread = await inferReflection(contextOf(project), episode.id);
  assert.match(
    readFileSync(unread.retrospective, 'utf8'),
    /^outcome: partial$[^]*^unread_model_text: true$[^]*Round each/m,
  );
  const told = cli(project, ['brief', 'round each discount for the VAT', '--file', 'bakery/pricing.py']).stdout;
  assert.deepEqual([unread.themes, /Round each discount before|price lookup/.test(told)], [[], false]);
  await shareAnswered(
    contextOf(project),
    listAnswers({ project }).flatMap(({ items }) => items.map(({ id }) => id)),
  );
  const { themes } = await inferReflection(contextOf(project), episode.id);
  assert.deepEqual(
    themes.map(({ title }) => `${title}.`),
    [LESSON],
  );
});

test('the command line lists episodes, and reflections that run at once keep the counts right', async () => {
  const project = sample.fresh();
  const ids = ['gift note', 'gift note', 'double charging', 'empty basket'].map(
    (words) => episodeAbout(project, words).id,
  );
  const children = ids.map((id) =>
    spawn(process.execPath, [CLI, 'reflect', id, '--auto'], { cwd: sample.root, env: project.env, stdio: 'ignore' }),
  );
  assert.deepEqual(
    (await Promise.all(children.map((child) => once(child, 'exit')))).map(([code]) => code),
    [0, 0, 0, 0],
  );
  assert.equal(readPatterns(project).total, 3);
  assert.equal(readPatterns(project).warnings.find(({ title }) => title.includes('sqlalchemy')).count, 3);
  assert.deepEqual(checkReflections(project), []);

  const listed = JSON.parse(cli(project, ['episodes', '--json']).stdout);
  assert.deepEqual(new Set(listed.filter(({ reflected }) => reflected).map(({ id }) => id)), new Set(ids));
  assert.deepEqual(
    [cli(project, ['reflect', ids[0]]).status, cli(project, ['reflect', 'nothing', '--auto']).status],
    [2, 1],
  );
});

test('a reflection killed at a write keeps what was typed, and running it again completes it', async () => {
  const run = (fault) => {
    const project = sample.fresh();
    const episode = episodeAbout(project, 'rounding of discounts');
    saveDraft(project, episode.id, { lesson: LESSON, answers: { notes: { text: 'Typed once' } } });
    const preload = `--require ${JSON.stringify(join(ROOT, 'test/support/at-write.cjs'))}`;
    return {
      project,
      episode,
      ...cli(project, ['reflect', episode.id, '--auto'], { FORGE_TEST_FAULT: fault, NODE_OPTIONS: preload }),
    };
  };
  const outcomeOf = ({ project, episode }) => ({
    retrospectives: readRetrospectives(project),
    patterns: project.store.readText('forge/patterns.md'),
    themes: readThemes(project).map(({ name, related, episodeIds }) => [name, related.toSorted(), episodeIds]),
    feedback: log(project, episode, 'user-feedback.md'),
    // A kill can tear the last line of a log, which costs only that line.
    findings: checkReflections(project).filter(({ code }) => code !== 'events-malformed'),
  });
  const whole = run('count Infinity');
  const changes = Number(/changes (\d+)/.exec(whole.stderr)[1]);
  const step = Math.ceil(changes / 6);
  for (let nth = 3; nth <= changes; nth += step) {
    const killed = run(`kill ${nth}`);
    assert.ok(wasKilled(killed));
    for (const store of [killed.project.store, killed.project.home].filter((each) => each.exists('locks'))) {
      for (const lock of readdirSync(store.path('locks'))) rmSync(store.path(`locks/${lock}`), { recursive: true });
    }
    await reflectAutomatically(killed.project, killed.episode);
    assert.deepEqual(outcomeOf(killed), outcomeOf(whole), `killed at write ${nth}`);
  }
});
