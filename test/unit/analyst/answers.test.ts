// What an answer does to the lessons, and what becomes of it.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setGuard } from '../../../src/core/app/agents/guards';
import { dropAnswer, listAnswers, shareAnswered } from '../../../src/core/app/analyst/answers';
import { briefFor, searchLessons } from '../../../src/core/app/briefing/briefing';
import { forgetOneConversation, forgetProject } from '../../../src/core/app/forget/forget';
import { importFolder } from '../../../src/core/app/import/import';
import { decideOnLesson } from '../../../src/core/app/lessons';
import { confirmLine } from '../../../src/core/app/proposals/confirm';
import { editProposal, rejectProposal } from '../../../src/core/app/proposals/decide';
import { scan } from '../../../src/core/app/scan/scan';
import { readProposals } from '../../../src/core/formats/queue/records';
import { readLessons } from '../../../src/core/learn/catalogue';
import { MANIFEST } from '../../../src/core/store/manifest';
import { contentsOf } from '../../support/contents';
import { addSecretConversation } from '../../support/sample';
import { scratchFolder } from '../../support/scratch';
import { toldAtStart } from '../lessons/support';
import { approve } from '../proposals/support';
import { UV_RULE, answerable, groupOf, idOf, uvItem } from './support';

const pending = (project, words) =>
  readProposals(project.open()).find(({ status, rule }) => status === 'pending' && rule?.text.includes(words));

/** All that an agent can get to read. */
const toldAnywhere = (project) =>
  JSON.stringify([
    toldAtStart(project),
    briefFor(project.context(), { task: 'run pytest' }),
    searchLessons(project.context(), 'pytest sqlalchemy'),
    project.open().store.readText('cartographer/landmines.md'),
  ]);

const misbake = (chat, message) => chat.shell('oven bake', message, 1);

async function reworded(prepare = undefined) {
  const project = await answerable(prepare);
  const mined = project.lesson('through `uv run`');
  await project.answer({ mistakes: [uvItem(await project.dossier())] });
  return { project, mined };
}

test("a reworded lesson keeps its id and gets its proposal, and agents keep Forge's words until that is approved", async () => {
  const { project, mined } = await reworded();
  const lesson = project.lesson(UV_RULE);
  assert.deepEqual([lesson.id, lesson.occurrences, lesson.answered.seen], [mined.id, 6, false]);
  assert.match(pending(project, 'Run tests as').rationale, /6 conversations.*A model judged this/);
  assert.match(toldAtStart(project), /through `uv run`/);
  assert.doesNotMatch(toldAnywhere(project) + (await project.dossier({ again: true })), /Run tests as|A bare `pytest`/);

  await approve(project.open(), pending(project, 'Run tests as'));
  assert.match(project.read('AGENTS.md'), /Run tests as/);
  assert.equal(project.lesson(UV_RULE, 'agent').answered.seen, true);
});

test('sharing releases those words only, and dropping a later answer brings them back', async () => {
  const { project } = await reworded();
  await shareAnswered(project.context(), [project.lesson(UV_RULE).answered.itemId]);
  assert.match(toldAtStart(project), /Run tests as/);
  const rule = 'Always put `uv run` before `pytest`.';
  const { id } = await project.answer({ mistakes: [uvItem(await project.dossier({ again: true }), { rule })] });
  assert.deepEqual([project.lesson(UV_RULE), project.lesson(rule).answered.seen], [undefined, false]);
  assert.match(toldAtStart(project), /Run tests as/);
  assert.doesNotMatch(toldAnywhere(project), /Always put/);
  await dropAnswer(project.context(), id);
  assert.ok(project.lesson(UV_RULE) && pending(project, 'Run tests as'));
});

test('what was shared or approved releases no other words', async () => {
  const { project } = await reworded();
  const dossier = await project.dossier({ again: true });
  await project.answer({ mistakes: [uvItem(dossier)] });
  await shareAnswered(project.context(), [project.lesson(UV_RULE).answered.itemId]);
  await project.answer({ mistakes: [uvItem(dossier, { title: 'Zebras break pytest', rule: 'Mind the zebras.' })] });
  await project.answer({ mistakes: [uvItem(dossier, { title: 'Zebras break pytest' })] });
  assert.doesNotMatch(toldAnywhere(project), /zebras/i);
  await approve(
    project.open(),
    await editProposal(project.open(), pending(project, 'Run tests as').id, { rule: 'Mine.' }),
  );
  assert.equal(project.lesson(UV_RULE).answered.seen, false);
});

test('what a person decides on a merged lesson holds for its parts, which agents still have', async () => {
  for (const decide of [
    (project) => decideOnLesson(project.context(), { lessonId: project.lesson('Set up').id, decision: 'dismissed' }),
    (project) => rejectProposal(project.open(), pending(project, 'Set up').id, 'No.'),
  ]) {
    const project = await answerable();
    const dossier = await project.dossier();
    const from = ['port 5432', 'package.json'].map((words) => groupOf(dossier, words));
    await project.answer({ mistakes: [uvItem(dossier, { from, quote: 'Connection refused', rule: 'Set up first.' })] });
    assert.match(toldAtStart(project), /5432[^]*package\.json/);
    await decide(project);
    assert.doesNotMatch(toldAtStart(project), /5432|package\.json/);
  }
});

test('no answer dismisses a lesson that a person guards or has worded, also not an imported one', async () => {
  const project = await answerable();
  const other = project.open({ storePath: join(scratchFolder(), 'store') });
  await scan(other);
  const dossier = await project.dossier();
  const dismiss = ['sqlalchemy', 'port 5432'].map((words) => ({ id: groupOf(dossier, words), reason: 'Idle.' }));
  const touch = async (opened) => {
    await setGuard(opened, project.lesson('through `uv run`'), true);
    await editProposal(opened, readProposals(opened).find(({ rule }) => rule?.text.includes('5432')).id, {
      rule: 'Mine.',
    });
  };
  await touch(other);
  const { id } = await project.answer({ dismiss });
  await importFolder(other, project.open().store.root);
  assert.deepEqual(
    readLessons(other).filter(({ status }) => status === 'dismissed'),
    [],
  );
  await dropAnswer(project.context(), id);
  await touch(project.open());
  assert.equal((await project.answer({ dismiss })).refused.length, 2);
});

test('a wish that a person dismissed is not shown again in its other wordings', async () => {
  const endings = ['here', 'please', 'again', 'at all', 'ever', 'for me', 'you hear', 'I said', 'thanks'];
  const project = await answerable(({ talk }) =>
    endings.forEach((ending) => talk((chat) => chat.edit('README.md').prompt(`No, never amend commits, ${ending}.`))),
  );
  assert.match(await project.dossier(), /amend/);
  await decideOnLesson(project.context(), { lessonId: project.lesson('amend').id, decision: 'dismissed' });
  assert.doesNotMatch(await project.dossier(), /amend/);
});

test('a scan completes an answer, or the dropping of one, that a crash cut short', async () => {
  const { project } = await reworded();
  await project.scan();
  const { store } = project.open();
  const [name] = store.list('answers');
  const text = store.readText(name);
  store.remove(name);
  await project.scan();
  assert.equal(project.lesson(UV_RULE), undefined);
  store.writeText(name, text);
  await project.scan();
  assert.ok(pending(project, 'Run tests as'));
});

test('code that an item took from a conversation which it does not cite is forgotten with it', async () => {
  let secret;
  const project = await answerable((sample) => (secret = addSecretConversation(sample).secret));
  const dossier = await project.dossier();
  const item = {
    from: [groupOf(dossier, 'package.json')],
    quote: 'Could not read',
    title: 'No manifest',
    rule: 'Mind `Zanzibar contract`.',
  };
  assert.equal((await project.answer({ mistakes: [uvItem(dossier, item)] })).accepted, 1);
  await forgetOneConversation(project.open(), secret.id);
  assert.doesNotMatch(JSON.stringify(contentsOf(project.open().store.root)), /zanzibar/i);
});

test('an answer outlasts rescans and the derived files, and its counts follow new evidence', async () => {
  const { project, mined } = await reworded();
  addSecretConversation(project);
  await project.scan();
  const grown = project.lesson(UV_RULE);
  assert.deepEqual([grown.id, grown.occurrences], [mined.id, 7]);
  const { store } = project.open();
  for (const { names } of MANIFEST.filter((row) => row.class === 'derived' && typeof row.names === 'string'))
    rmSync(store.path(names), { force: true });
  rmSync(store.path('cache'), { recursive: true });
  await project.scan();
  assert.deepEqual(project.lesson(UV_RULE), grown);
});

test('dropping an answer leaves the lessons and proposals as they were, and its evidence is new again', async () => {
  const project = await answerable();
  const state = () => [
    readLessons(project.open()),
    readProposals(project.open()).flatMap(({ status, rule }) => (status === 'pending' ? [rule] : [])),
  ];
  const [before, dossier] = [state(), await project.dossier()];
  const dismiss = [{ id: groupOf(dossier, 'port 5432'), reason: 'The database is always up now.' }];
  const { id } = await project.answer({ mistakes: [uvItem(dossier)], dismiss });
  assert.deepEqual([project.lesson('port 5432').status, pending(project, 'port 5432')], ['dismissed', undefined]);
  assert.doesNotMatch(toldAtStart(project), /5432|always up/);
  assert.match(await project.dossier(), /There are none: nothing has come up/);

  assert.equal(await dropAnswer(project.context(), listAnswers(project.context())[0].items[1].id), 1);
  assert.ok(pending(project, 'port 5432') && project.lesson(UV_RULE));
  await dropAnswer(project.context(), id);
  assert.deepEqual([state(), await project.dossier()], [before, dossier]);
});

test('a later dossier holds only what is new', async () => {
  const { project } = await reworded();
  for (let times = 0; times < 3; times += 1) project.talk((chat) => misbake(chat, 'Error: the oven is cold'));
  await project.scan();
  const dossier = await project.dossier();
  assert.match(dossier, /the oven is cold/);
  assert.doesNotMatch(dossier, /sqlalchemy|5432|gift note/);
});

test('groups are merged under one id, and failures that never recur alike become a lesson', async () => {
  const troubles = ['Error: tray 7 does not fit', 'Error: the timer rang too soon', 'Error: door was left open'];
  const project = await answerable(({ talk }) => troubles.forEach((line) => talk((chat) => misbake(chat, line))));
  const [database, build] = [project.lesson('port 5432'), project.lesson('package.json')];
  const dossier = await project.dossier();
  const { changes } = await project.answer({
    mistakes: [
      uvItem(dossier, {
        from: ['port 5432', 'package.json'].map((words) => groupOf(dossier, words)),
        quote: 'Connection refused',
        rule: 'Set up first.',
      }),
      uvItem(dossier, {
        from: [groupOf(dossier, 'tray 7')],
        quote: 'does not fit',
        title: 'Baking fails',
        rule: 'Look into the oven first.',
      }),
    ],
  });
  assert.deepEqual(
    changes.map(({ change }) => change),
    ['Merged', 'New landmine'],
  );
  const merged = project.lesson('Set up first');
  assert.deepEqual([merged.id, ...merged.aliases].sort(), [database.id, build.id].sort());
  assert.equal(merged.sightings.length, database.sightings.length + build.sightings.length);
  assert.deepEqual([project.lesson('package.json'), pending(project, 'package.json')], [undefined, undefined]);
  assert.deepEqual([project.lesson('Look into').occurrences, pending(project, 'Look into').status], [3, 'pending']);
  assert.equal(project.lesson('Look into', 'agent'), undefined);
});

test('a group is split by its parts, each with its own count', async () => {
  const project = await answerable(({ talk }) => {
    for (const name of ['yeast', 'yeast', 'yeast'])
      talk((chat) =>
        chat
          .shell('pytest tests -q', `E   ModuleNotFoundError: No module named '${name}'`, 4)
          .shell('uv run pytest tests -q', '2 passed'),
      );
  });
  const [mined, dossier] = [project.lesson('through `uv run`'), await project.dossier()];
  const part = (name, rule) =>
    uvItem(dossier, { from: [idOf(dossier, `named '${name}'`)], quote: `named '${name}'`, rule });
  const { changes } = await project.answer({
    mistakes: [part('sqlalchemy', UV_RULE), part('yeast', 'Install the yeast.')],
  });
  const [first, second] = [project.lesson(UV_RULE), project.lesson('the yeast')];
  assert.deepEqual([mined.occurrences, first.occurrences, second.occurrences], [9, 6, 3]);
  assert.deepEqual(
    [first.id, changes[1].change, project.lesson('through `uv run`')],
    [mined.id, 'Split off', undefined],
  );
});

test('a preference is named in a language that the miner does not know, and one conversation gives a candidate', async () => {
  const said = [
    'Kirjoita muutosloki aina suomeksi',
    'Miksi muutosloki on englanniksi eikä suomeksi?',
    'Värit kuntoon huomenna',
  ];
  const project = await answerable(({ talk }) =>
    said.forEach((words) => talk((chat) => chat.edit('CHANGES.md').prompt(words))),
  );
  const dossier = await project.dossier();
  const item = (words, rule) => ({
    from: words.map((each) => idOf(dossier, each)),
    quote: words[0],
    title: rule,
    rule,
    worth: 'rule',
  });
  await project.answer({
    preferences: [item(said.slice(0, 2), 'Write the changelog in Finnish.'), item(said.slice(2), 'Fix the colours.')],
  });
  const { kind, occurrences, evidence } = project.lesson('Finnish');
  assert.deepEqual([kind, occurrences, evidence.map(({ excerpt }) => excerpt)], ['correction', 2, said.slice(0, 2)]);
  assert.ok(pending(project, 'Finnish'));
  assert.deepEqual([project.lesson('colours').confidence, pending(project, 'colours')], ['candidate', undefined]);
});

test('confirming makes a candidate sure, and what the model finds slight or doubtful is not proposed', async () => {
  const project = await answerable(({ talk }) => {
    for (let times = 0; times < 2; times += 1)
      talk((chat) => chat.shell('ls *.loaf', 'zsh: no matches found: *.loaf', 1));
    for (let more = 0; more < 12; more += 1) talk((chat) => chat.edit('README.md'));
  });
  const dossier = await project.dossier();
  assert.equal(project.lesson('Quote globs').confidence, 'candidate');
  const build = {
    from: [groupOf(dossier, 'package.json')],
    quote: 'Could not read',
    rule: 'Build in `web`.',
    worth: 'unsure',
  };
  await project.answer({
    confirm: [groupOf(dossier, 'no matches')],
    mistakes: [uvItem(dossier, { worth: 'tip' }), uvItem(dossier, build)],
  });
  assert.deepEqual(
    ['Quote globs', UV_RULE, 'Build in'].map((words) => project.lesson(words).confidence),
    ['sure', 'sure', 'candidate'],
  );
  assert.deepEqual(
    [project.lesson('Quote globs', 'agent').confidence, pending(project, 'pytest'), pending(project, 'web`')],
    ['candidate', undefined, undefined],
  );
});

test('what a person has decided is not asked about, and an answer that comes too late does not overrule it', async () => {
  const project = await answerable();
  const dossier = await project.dossier();
  await confirmLine(project.context(), { id: project.lesson('through `uv run`').id, typed: 'My own words.' });
  await decideOnLesson(project.context(), { lessonId: project.lesson('port 5432').id, decision: 'dismissed' });
  const { accepted, refused } = await project.answer({
    mistakes: [uvItem(dossier)],
    confirm: [groupOf(dossier, 'port 5432')],
  });
  assert.deepEqual([accepted, refused.map(({ reason }) => /has been decided on/.test(reason))], [0, [true, true]]);
  assert.doesNotMatch(await project.dossier(), /sqlalchemy|5432/);
});

test('forgetting a conversation takes the items that were made from it, and forgetting all takes the answers', async () => {
  let secret;
  const { project } = await reworded((sample) => (secret = addSecretConversation(sample).secret));
  const dossier = await project.dossier({ again: true });
  const build = {
    from: [groupOf(dossier, 'package.json')],
    quote: 'Could not read',
    title: 'No manifest',
    rule: 'Build in `web`.',
  };
  await project.answer({
    mistakes: [uvItem(dossier, { rule: 'Run `uv run pytest tests/zanzibar`.' }), uvItem(dossier, build)],
  });
  const { left } = await forgetOneConversation(project.open(), secret.id);
  assert.doesNotMatch(JSON.stringify(contentsOf(project.open().store.root)), /zanzibar/i);
  assert.deepEqual([left, project.lesson('Build in').occurrences], [[], 3]);
  await assert.rejects(project.answer({ mistakes: [] }), /has given out no dossier/);
  assert.deepEqual([(await forgetProject(project.open())).left, listAnswers(project.context())], [[], []]);
});

test("an answer comes along when its store is imported, as somebody else's words", async () => {
  const { project } = await reworded();
  await shareAnswered(project.context(), [project.lesson(UV_RULE).answered.itemId]);
  const other = project.open({ storePath: join(scratchFolder(), 'store') });
  await importFolder(other, project.open().store.root);
  const { imported, occurrences, answered } = readLessons(other).find(({ rule }) => rule === UV_RULE);
  assert.deepEqual([imported, occurrences, answered.seen], [true, 6, false]);
});
